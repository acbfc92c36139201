package io.tidemark.sql.statement;

import io.tidemark.processor.catalog.Catalog;
import io.tidemark.sql.plan.Bindings;
import io.tidemark.sql.plan.Expr;
import java.util.List;

/** What a statement's text leaves open: the schema of its bare names, and its parameters. */
public record Scope(String schema, List<Expr.Literal> parameters, Bindings bindings) {
  public Scope(String schema, List<Expr.Literal> parameters) {
    this(schema, parameters, Bindings.NONE);
  }

  public Scope inSchema(String other) {
    return new Scope(other, parameters);
  }

  public Lookup in(Catalog catalog) {
    return new Lookup(catalog, schema, bindings);
  }
}
