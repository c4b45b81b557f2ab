package dev.sideduck.proxy.sql.query;

import dev.sideduck.proxy.sql.Settings;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.proxy.sql.expr.Comparison;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.Kind;
import dev.sideduck.proxy.sql.expr.Numbers;
import dev.sideduck.proxy.sql.expr.Sql;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns long lists of constants into hash joins, whether they are written with IN or as a chain of OR. DuckDB plans such a
 * chain in quadratic time, and may test each row against a list's values one by one.
 */
final class ValueLists {
    /** A shorter list is quicker as it is, and lets DuckDB skip blocks of rows. */
    private static final int SHORTEST = 64;

    private final ExpressionBinder expressions;
    private final Settings settings;

    ValueLists(ExpressionBinder expressions, Settings settings) {
        this.expressions = expressions;
        this.settings = settings;
    }

    /** Some values, and the rows of constants with which they are compared. */
    private record Membership(List<Expr> subjects, List<List<Expr>> rows) {
        /** Equal for values that compare alike. */
        List<Object> identity() {
            return subjects.stream()
                    .<Object>map(value -> List.of(value.sql(), value.type(), value.coercibility()))
                    .toList();
        }
    }

    /** Applies any function. */
    Expr apply(String function, List<Expr> arguments) {
        if (arguments.size() <= SHORTEST) {
            return expressions.apply(function, arguments);
        }
        return switch (function) {
            case "IN" ->
                isSubject(arguments.get(0))
                        ? in(
                                arguments.subList(0, 1),
                                arguments.stream().skip(1).map(List::of).toList())
                        : expressions.apply(function, arguments);
            case "OR" -> anyOf(arguments);
            case "AND" -> allOf(arguments);
            default -> expressions.apply(function, arguments);
        };
    }

    private static boolean isSubject(Expr value) {
        return value.kind() != Kind.NULL && !value.isVolatile();
    }

    /** Whether a list of so many rows is better joined than spelt out. */
    static boolean suits(List<Expr> subjects, int rows) {
        return rows * subjects.size() > SHORTEST / 2 && subjects.stream().allMatch(ValueLists::isSubject);
    }

    /** Whether the subjects equal one of the rows. Each row is compared in the domains that its own values call for. */
    Expr in(List<Expr> subjects, List<List<Expr>> rows) {
        Map<List<Comparison.Domain>, List<List<Expr>>> lists = new LinkedHashMap<>();
        List<Expr> tests = new ArrayList<>();
        for (List<Expr> row : rows) {
            List<Comparison.Domain> domains = IntStream.range(0, row.size())
                    .mapToObj(i -> Comparison.domain(subjects.get(i), row.get(i)))
                    .toList();
            if (row.stream().allMatch(ValueLists::isConstant)) {
                lists.computeIfAbsent(domains, absent -> new ArrayList<>()).add(row);
            } else {
                tests.add(expressions.apply(
                        "AND",
                        IntStream.range(0, row.size())
                                .mapToObj(i -> expressions.apply("=", List.of(subjects.get(i), row.get(i))))
                                .toList()));
            }
        }
        lists.forEach((domains, list) -> tests.add(joined(subjects, domains, list)));
        return chain("OR", tests);
    }

    private static boolean isConstant(Expr value) {
        return value.constant() != null || (value.isScalar() && value.columns().isEmpty());
    }

    private Expr joined(List<Expr> subjects, List<Comparison.Domain> domains, List<List<Expr>> rows) {
        List<String> left = new ArrayList<>();
        List<String> right = new ArrayList<>();
        for (Expr subject : subjects) {
            int index = left.size();
            List<Expr> values = rows.stream().map(row -> row.get(index)).toList();
            List<Expr> operands = BoundFrom.concat(List.of(subject), values);
            Function<Expr, String> key = Subqueries.joinKeys(domains.get(index), operands, false, settings);
            left.add(key.apply(subject));
            right.add(Sql.call(
                    "unnest",
                    subject.kind() == Kind.INT && values.stream().allMatch(ValueLists::isBigint)
                            ? integers(values)
                            : values.stream().map(key).collect(Collectors.joining(", ", "[", "]"))));
        }
        boolean nullable = Stream.concat(subjects.stream(), rows.stream().flatMap(List::stream))
                .anyMatch(Expr::nullable);
        return Expr.bool("((" + String.join(", ", left) + ") IN (SELECT " + String.join(", ", right) + "))", nullable)
                .withTerm(Subqueries.reading(Set.of(), subjects));
    }

    private static boolean isBigint(Expr value) {
        return value.constant() instanceof Value.Int number && number.value().bitLength() < Long.SIZE;
    }

    /** DuckDB reads one text twenty times faster than as many literals. */
    private static String integers(List<Expr> values) {
        return values.stream()
                .map(value -> ((Value.Int) Objects.requireNonNull(value.constant()))
                        .value()
                        .toString())
                .collect(Collectors.joining(",", "CAST('[", "]' AS BIGINT[])"));
    }

    private Expr anyOf(List<Expr> conditions) {
        return gathered("OR", conditions, ValueLists::membership, found -> found);
    }

    private Expr allOf(List<Expr> conditions) {
        return gathered("AND", conditions, ValueLists::exclusion, found -> expressions.apply("NOT", List.of(found)));
    }

    private Expr gathered(
            String junction,
            List<Expr> conditions,
            Function<Expr, @Nullable Membership> reader,
            UnaryOperator<Expr> sense) {
        Map<List<Object>, List<Expr>> alike = new LinkedHashMap<>();
        for (Expr condition : conditions) {
            Membership test = reader.apply(condition);
            alike.computeIfAbsent(test == null ? List.of() : test.identity(), absent -> new ArrayList<>())
                    .add(condition);
        }
        List<Expr> parts = new ArrayList<>();
        for (List<Expr> same : alike.values()) {
            List<Membership> tests = same.stream()
                    .flatMap(condition -> Stream.ofNullable(reader.apply(condition)))
                    .toList();
            if (!tests.isEmpty() && suits(tests.get(0).subjects(), tests.size())) {
                parts.add(sense.apply(in(
                        tests.get(0).subjects(),
                        tests.stream().flatMap(test -> test.rows().stream()).toList())));
            } else {
                parts.addAll(same);
            }
        }
        return chain(junction, parts);
    }

    /** Reads {@code a = 1}, {@code a IN (1, 2)} and {@code a = 1 AND b = 2}. */
    private static @Nullable Membership membership(Expr condition) {
        List<Expr> arguments = condition.term().arguments();
        if (condition.calls(Set.of("AND"))) {
            List<Expr> subjects = new ArrayList<>();
            List<Expr> row = new ArrayList<>();
            for (Expr argument : arguments) {
                Membership part = membership(argument);
                if (part == null || part.rows().size() > 1) {
                    return null;
                }
                subjects.addAll(part.subjects());
                row.addAll(part.rows().get(0));
            }
            return new Membership(subjects, List.of(row));
        }
        return condition.calls(Set.of("=", "IN")) ? compared(arguments) : null;
    }

    /** Reads {@code a <> 1}, and the negation of a membership. */
    private static @Nullable Membership exclusion(Expr condition) {
        List<Expr> arguments = condition.term().arguments();
        return condition.calls(Set.of("NOT"))
                ? membership(arguments.get(0))
                : condition.calls(Set.of("<>")) ? compared(arguments) : null;
    }

    /** Between floats with fixed decimals, {@code =} has a tolerance that IN has not. */
    private static @Nullable Membership compared(List<Expr> operands) {
        Expr subject = operands.get(0);
        List<Expr> values = operands.subList(1, operands.size());
        return subject.isScalar()
                        && !(subject.kind() == Kind.DOUBLE && subject.scale() >= 0)
                        && values.stream().allMatch(ValueLists::isConstant)
                ? new Membership(List.of(subject), values.stream().map(List::of).toList())
                : null;
    }

    /** What is left of a long OR goes behind casts, where DuckDB's optimizer does not compare its parts with each other. */
    private Expr chain(String junction, List<Expr> conditions) {
        Expr chain =
                conditions.size() == 1 ? Numbers.toBool(conditions.get(0)) : expressions.apply(junction, conditions);
        return conditions.size() <= SHORTEST || junction.equals("AND")
                ? chain
                : Expr.applied(
                        "opaque",
                        List.of(chain),
                        own -> own.get(0).withSql(Sql.cast(Sql.cast(own.get(0), "TINYINT"), "BOOLEAN")));
    }
}
