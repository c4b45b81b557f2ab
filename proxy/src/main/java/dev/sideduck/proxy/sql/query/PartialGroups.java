package dev.sideduck.proxy.sql.query;

import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.Kind;
import dev.sideduck.proxy.sql.expr.Term;
import dev.sideduck.proxy.sql.expr.Term.ColumnRef;
import dev.sideduck.proxy.sql.function.AggregateCall;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A first step of grouping, which goes by what is cheap: the bytes of a text, the columns of an expression, the day of a
 * time. Expressions and collation keys are then computed once for each of these parts, and not for each row.
 */
final class PartialGroups {
    private static final long FEWEST_ROWS = 20_000;
    /** A part must stand for so many rows to pay for the second step. */
    private static final long ROWS_PER_PART = 4;
    /** The guess for a value of which there are no statistics. */
    private static final long SOME_VALUES = 200;

    private final String alias;
    private final Set<String> groupBy = new LinkedHashSet<>();
    private final List<String> keys = new ArrayList<>();
    private final Map<AggregateCall, String> calls = new LinkedHashMap<>();

    private PartialGroups(String alias) {
        this.alias = alias;
    }

    /**
     * Null if one step is quicker.
     *
     * @param collated whether some key is not compared by its bytes
     * @param input makes a value of the rows into a column of {@code alias}, whose first columns are the keys
     */
    static @Nullable PartialGroups worthwhile(
            List<Expr> keys, boolean collated, UnaryOperator<Expr> input, String alias, Progress progress) {
        if ((!collated && keys.stream().noneMatch(PartialGroups::isCostly)) || progress.mostRows() < FEWEST_ROWS) {
            return null;
        }
        double most = (double) progress.mostRows() / ROWS_PER_PART;
        double count = keys.stream().mapToDouble(key -> values(key, progress)).reduce(1, (a, b) -> a * b);
        PartialGroups parts = new PartialGroups(alias);
        boolean gains = collated && count <= most;
        for (Expr key : keys) {
            double own = values(key, progress);
            double deferred = isCostly(key) ? valuesOfLeaves(key, progress) : Double.POSITIVE_INFINITY;
            if (count / own * deferred <= most) {
                count = count / own * deferred;
                gains = true;
                parts.keys.add(parts.defer(key, input).carrier());
            } else {
                String column = alias + ".c" + parts.keys.size();
                parts.groupBy.add(column);
                parts.keys.add(column);
            }
        }
        return gains ? parts : null;
    }

    private static boolean isCostly(Expr key) {
        return key.isScalar()
                && !key.isColumn()
                && !key.columns().isEmpty()
                && key.kind() != Kind.NULL
                && !key.calls(Set.of("DATE"))
                && key.contains(part -> part.constant() == null
                        && (part.kind().isString() || part.kind().hasDate()));
    }

    private static double values(Expr value, Progress progress) {
        StoredScan scan = progress.scanOf(value);
        return Math.max(
                1,
                scan != null
                        ? scan.distinctValues((ColumnRef) value.term())
                        : value.constant() != null ? 1 : SOME_VALUES);
    }

    private static double valuesOfLeaves(Expr key, Progress progress) {
        Map<String, Double> leaves = new HashMap<>();
        countLeaves(key, leaves, progress);
        return leaves.values().stream().reduce(1.0, (a, b) -> a * b);
    }

    private static void countLeaves(Expr value, Map<String, Double> leaves, Progress progress) {
        TruncatedTime time = TruncatedTime.readBy(value);
        if (time != null) {
            leaves.put(time.truncated().carrier(), time.values(progress));
        } else if (value.isColumn()) {
            boolean known =
                    progress.scanOf(value) != null && value.kind() != Kind.OPAQUE && value.kind() != Kind.DOUBLE;
            leaves.put(value.carrier(), known ? values(value, progress) : Double.POSITIVE_INFINITY);
        }
        value.term().arguments().stream()
                .skip(time == null ? 0 : 1)
                .forEach(argument -> countLeaves(argument, leaves, progress));
    }

    /** The key, computed from the columns by which the parts are then told apart. */
    private Expr defer(Expr key, UnaryOperator<Expr> input) {
        return key.rewrite(value -> {
            TruncatedTime time = TruncatedTime.readBy(value);
            if (time != null) {
                List<Expr> arguments = new ArrayList<>(List.of(time.restored(leaf(time.truncated(), input))));
                value.term().arguments().stream().skip(1).forEach(argument -> arguments.add(defer(argument, input)));
                return ((Term.Application) value.term()).emit().apply(arguments);
            }
            return value.isColumn() ? leaf(value, input) : null;
        });
    }

    private Expr leaf(Expr value, UnaryOperator<Expr> input) {
        Expr column = input.apply(value);
        groupBy.add(column.carrier());
        return column.withTerm(new ColumnRef(alias, ((ColumnRef) column.term()).name(), value.isTableColumn()));
    }

    /** The column that holds a call's result for each part. */
    String column(AggregateCall call) {
        calls.putIfAbsent(call, "p" + calls.size());
        return alias + "." + calls.get(call);
    }

    /** The query with one row for each part, given the one that has the inputs. */
    String over(String inputs) {
        List<String> inner = new ArrayList<>(groupBy);
        List<String> outer = new ArrayList<>(List.of(QueryBlock.aliased(keys)));
        calls.forEach((call, name) -> {
            inner.add(call.sql() + " AS " + name);
            outer.add(alias + "." + name);
        });
        return "SELECT " + String.join(", ", outer) + " FROM (SELECT " + String.join(", ", inner) + " FROM (" + inputs
                + ") AS " + alias + " GROUP BY " + String.join(", ", groupBy) + ") AS " + alias;
    }
}
