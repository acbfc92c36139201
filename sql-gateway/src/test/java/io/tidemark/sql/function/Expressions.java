package io.tidemark.sql.function;

import io.tidemark.schemas.type.Casts;
import io.tidemark.schemas.type.DataType;
import io.tidemark.sql.syntax.Literals;
import io.tidemark.sql.syntax.Query;
import io.tidemark.sql.syntax.Trees;
import io.tidemark.sql.syntax.TypeNames;
import io.tidemark.sql.syntax.grammar.TidemarkParser;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.antlr.v4.runtime.ParserRuleContext;

/** Evaluates an expression straight through {@link Functions}, with no planner and no database. */
final class Expressions {
  static final CallContext CONTEXT = () -> LocalDateTime.parse("2026-01-31T08:45:30.123456");

  /** The column x of the reference's table. */
  private static final List<Long> SAMPLES = List.of(1L, 2L, 2L, 7L);

  private final long x;

  private Expressions(long x) {
    this.x = x;
  }

  static Argument evaluate(String sql) {
    return new Expressions(0)
        .value(
            Trees.descendants(Query.parse("SELECT " + sql).tree()).stream()
                .filter(TidemarkParser.ExpressionContext.class::isInstance)
                .min(Comparator.comparingInt(ParserRuleContext::depth))
                .orElseThrow());
  }

  static Object[] convert(List<Argument> arguments, List<DataType> types) {
    return IntStream.range(0, types.size())
        .mapToObj(i -> Casts.assign(arguments.get(i).constant(), types.get(i)))
        .toArray();
  }

  private Argument value(ParserRuleContext tree) {
    if (tree instanceof TidemarkParser.PredicatedContext it) {
      return it.predicate().isEmpty() ? value(it.value()) : predicate(it.value(), it.predicate(0));
    } else if (tree instanceof TidemarkParser.LiteralContext it) {
      Literals.Literal literal = Literals.of(it.token);
      return new Argument(literal.type(), literal.value());
    } else if (tree instanceof TidemarkParser.TypedLiteralContext it) {
      return cast(Trees.string(it.STRING().getSymbol()), TypeNames.named(it.typeName.getText()));
    } else if (tree instanceof TidemarkParser.CastContext it) {
      return cast(value(it.expression()).constant(), TypeNames.of(it.type()));
    } else if (tree instanceof TidemarkParser.ColumnContext it) {
      return it.getText().equals("x") ? new Argument(DataType.INT, x) : word(it);
    } else if (tree instanceof TidemarkParser.ParenthesizedContext it) {
      return value(it.expression(0));
    } else if (tree instanceof TidemarkParser.UnaryContext it) {
      return scalar(it.operator.getText(), values(it.value()));
    } else if (tree instanceof TidemarkParser.BinaryContext it) {
      return scalar(it.operator.getText(), values(it.left, it.right));
    } else if (tree instanceof TidemarkParser.TrimContext it) {
      return scalar("trim", values(it.first, it.second));
    } else if (tree instanceof TidemarkParser.ExtractContext it) {
      return scalar("extract", List.of(word(it.identifier()), value(it.expression())));
    }
    return call((TidemarkParser.CallContext) tree);
  }

  private Argument predicate(ParserRuleContext left, TidemarkParser.PredicateContext tree) {
    if (tree instanceof TidemarkParser.LikeContext it) {
      return scalar(it.kind.getText(), values(left, it.pattern, it.escape));
    }
    TidemarkParser.ComparisonContext comparison = (TidemarkParser.ComparisonContext) tree;
    Argument a = value(left);
    Argument b = value(comparison.value());
    int order = CommonTypes.comparator(a.type(), b.type()).compare(a.constant(), b.constant());
    return new Argument(
        DataType.BOOLEAN,
        comparison.comparator().getText().contains(order < 0 ? "<" : order > 0 ? ">" : "="));
  }

  private Argument call(TidemarkParser.CallContext tree) {
    String name = tree.functionName().getText();
    if (Functions.kind(name).orElse(FunctionKind.SCALAR) != FunctionKind.AGGREGATE) {
      return scalar(name, arguments(tree.arguments()));
    }
    List<List<Argument>> rows =
        SAMPLES.stream()
            .map(sample -> new Expressions(sample).arguments(tree.arguments()))
            .toList();
    AggregateCall call =
        Functions.aggregate(name, rows.get(0).stream().map(it -> Argument.of(it.type())).toList());
    Accumulator accumulator = call.start();
    rows.forEach(row -> accumulator.add(convert(row, call.parameters())));
    return new Argument(call.type(), accumulator.result());
  }

  private List<Argument> arguments(TidemarkParser.ArgumentsContext tree) {
    List<Argument> arguments = new ArrayList<>();
    if (tree != null) {
      tree.expression().forEach(argument -> arguments.add(value(argument)));
      Stream.ofNullable(tree.timeUnit()).forEach(unit -> arguments.add(word(unit)));
    }
    return arguments;
  }

  private List<Argument> values(ParserRuleContext... trees) {
    return Stream.of(trees).filter(Objects::nonNull).map(this::value).toList();
  }

  private static Argument scalar(String name, List<Argument> arguments) {
    ScalarCall call = Functions.scalar(name, arguments);
    return new Argument(call.type(), call.apply(CONTEXT, convert(arguments, call.parameters())));
  }

  private static Argument cast(Object value, DataType type) {
    return new Argument(type, Casts.cast(value, type));
  }

  private static Argument word(ParserRuleContext tree) {
    return new Argument(DataType.STRING, tree.getText());
  }
}
