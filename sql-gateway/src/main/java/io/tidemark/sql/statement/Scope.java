package io.tidemark.sql.statement;

import io.tidemark.processor.catalog.Catalog;
import io.tidemark.sql.job.JobReports;
import io.tidemark.sql.plan.Bindings;
import io.tidemark.sql.plan.Expr;
import java.util.List;

/**
 * What a statement's text leaves open: the schema of its bare names, and its parameters.
 *
 * @param jobs what no snapshot holds, for {@code information_schema.jobs}
 */
public record Scope(
    String schema, List<Expr.Literal> parameters, Bindings bindings, JobReports jobs) {
  public Scope(String schema, List<Expr.Literal> parameters) {
    this(schema, parameters, Bindings.NONE);
  }

  public Scope(String schema, List<Expr.Literal> parameters, Bindings bindings) {
    this(schema, parameters, bindings, JobReports.NONE);
  }

  public Scope inSchema(String other) {
    return new Scope(other, parameters, Bindings.NONE, jobs);
  }

  public Scope seeing(JobReports reports) {
    return new Scope(schema, parameters, bindings, reports);
  }

  /** Where every name stands for the object that has it today. */
  Scope unbound() {
    return inSchema(schema);
  }

  public Lookup in(Catalog catalog) {
    return new Lookup(catalog, schema, bindings);
  }
}
