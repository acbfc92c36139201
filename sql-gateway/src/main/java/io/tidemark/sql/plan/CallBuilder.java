package io.tidemark.sql.plan;

import io.tidemark.processor.catalog.Names;
import io.tidemark.schemas.error.ErrorCode;
import io.tidemark.schemas.error.TidemarkException;
import io.tidemark.sql.function.FunctionKind;
import io.tidemark.sql.function.Functions;
import io.tidemark.sql.syntax.Trees;
import io.tidemark.sql.syntax.grammar.TidemarkParser.ArgumentsContext;
import io.tidemark.sql.syntax.grammar.TidemarkParser.CallContext;
import io.tidemark.sql.syntax.grammar.TidemarkParser.NullTreatmentContext;
import io.tidemark.sql.syntax.grammar.TidemarkParser.OrderByContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Builds a call, and checks that its clauses suit its kind of function. */
final class CallBuilder {
  /** These take a unit as a bare word: {@code timestampadd(DAY, 1, t)}. */
  private static final Set<String> UNIT_FIRST = Set.of("timestampadd", "timestampdiff");

  private final TermBuilder terms;
  private final WindowBuilder windows;

  CallBuilder(TermBuilder terms, WindowBuilder windows) {
    this.terms = terms;
    this.windows = windows;
  }

  Term build(CallContext tree) {
    String name = Names.fold(Trees.identifier(tree.functionName()).text());
    FunctionKind kind =
        name.equals(Aggregates.GROUPING)
            ? FunctionKind.AGGREGATE
            : Functions.kind(name).orElseThrow(() -> Functions.unknown(name));
    ArgumentsContext list = tree.arguments();
    List<Term> arguments = list == null ? List.of() : arguments(name, kind, list);
    boolean distinct =
        list != null && list.quantifier() != null && list.quantifier().DISTINCT() != null;
    OrderByContext order =
        tree.withinGroup() != null
            ? tree.withinGroup().orderBy()
            : list == null ? null : list.orderBy();
    NullTreatmentContext nulls =
        tree.nullTreatment() != null || list == null ? tree.nullTreatment() : list.nullTreatment();
    if (kind != FunctionKind.AGGREGATE && (distinct || order != null || tree.filter() != null)) {
      throw misuse(name, "is not an aggregate. Call it without DISTINCT, ORDER BY or FILTER.");
    } else if (kind != FunctionKind.WINDOW && nulls != null) {
      throw misuse(name, "does not take IGNORE NULLS or RESPECT NULLS. Leave that out.");
    } else if (kind == FunctionKind.WINDOW && tree.over() == null) {
      throw misuse(name, "needs a window. Add OVER (ORDER BY ...).");
    } else if (kind == FunctionKind.SCALAR || kind == FunctionKind.SNAPSHOT) {
      if (tree.over() != null) {
        throw misuse(name, "is neither an aggregate nor a window function. Leave out OVER.");
      }
      return new Term.Call(name, arguments, terms.at(tree));
    }
    Term.Aggregate call =
        new Term.Aggregate(
            name,
            arguments,
            distinct,
            tree.filter() == null ? Term.Literal.TRUE : terms.build(tree.filter().expression()),
            TermBuilder.order(order, terms::build),
            terms.at(tree));
    return tree.over() == null ? call : windows.over(call, nulls, tree.over());
  }

  private List<Term> arguments(String name, FunctionKind kind, ArgumentsContext tree) {
    if (tree.expression().isEmpty() && !name.equals("count")) {
      throw misuse(name, "does not take *. Name a column.");
    }
    List<Term> arguments = new ArrayList<>(terms.build(tree.expression()));
    if (kind == FunctionKind.SNAPSHOT) {
      arguments.set(0, terms.withoutNames().build(tree.expression(0)));
    } else if (UNIT_FIRST.contains(name)
        && arguments.get(0) instanceof Term.Column unit
        && unit.name().size() == 1) {
      arguments.set(0, Term.string(unit.name().get(0)));
    }
    if (tree.timeUnit() != null) {
      arguments.add(Term.string(tree.timeUnit().getText()));
    }
    arguments.addAll(terms.build(tree.value()));
    return arguments;
  }

  private static TidemarkException misuse(String name, String problem) {
    return ErrorCode.INVALID_STATEMENT.error("Function '" + name + "' " + problem);
  }
}
