package dev.sideduck.proxy.sql.query;

import dev.sideduck.proxy.sql.expr.Decimals;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.Kind;
import dev.sideduck.proxy.sql.expr.Sql;
import dev.sideduck.proxy.sql.expr.StoredPaths;
import dev.sideduck.proxy.sql.expr.Term;
import dev.sideduck.proxy.sql.expr.Term.ColumnRef;
import dev.sideduck.proxy.sql.function.AggregateCall;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A first step of grouping, which goes by what is cheap: the bytes of a text, the columns of an expression, the day of a
 * time. Costly keys and arguments of aggregates are then computed once for each of these parts, and not for each row.
 */
final class PartialGroups {
    private static final long FEWEST_ROWS = 20_000;
    /** A part must stand for so many rows to pay for the second step. */
    private static final long ROWS_PER_PART = 4;

    private static final Set<String> IGNORE_REPEATS = Set.of("min", "max", "arg_min", "arg_max", "bit_and", "bit_or");

    private final GroupInputs inputs;
    private final Progress progress;
    private final double most;
    private final Set<String> groupBy = new LinkedHashSet<>();
    /** By their names, the inputs that are computed for each part. */
    private final Map<String, String> computed = new LinkedHashMap<>();

    private final Set<AggregateCall> deferred = new HashSet<>();
    private final Map<AggregateCall, String> partials = new LinkedHashMap<>();
    private DistinctEstimate parts;

    private PartialGroups(GroupInputs inputs, Progress progress) {
        this.inputs = inputs;
        this.progress = progress;
        most = (double) progress.mostRows() / ROWS_PER_PART;
        parts = new DistinctEstimate(progress);
    }

    /**
     * Null if one step is quicker.
     *
     * @param keys the first of the inputs
     * @param collated whether some key is not compared by its bytes
     */
    static @Nullable PartialGroups worthwhile(
            List<Expr> keys, boolean collated, Collection<AggregateCall> calls, GroupInputs inputs, Progress progress) {
        boolean costly = keys.stream().anyMatch(PartialGroups::isCostly)
                || calls.stream().anyMatch(call -> isCostly(call, inputs));
        if ((!collated && !costly) || progress.mostRows() < FEWEST_ROWS) {
            return null;
        }
        PartialGroups step = new PartialGroups(inputs, progress);
        boolean gains = step.place(keys);
        for (AggregateCall call : calls) {
            boolean merges = call.isMergeable()
                    || call.function().equals("grouping")
                    || (DistinctIntegers.MERGED_BY.containsKey(call.function())
                            && !call.distinct()
                            && call.clauses().isEmpty());
            if ((isCostly(call, inputs) || !merges) && step.defer(call)) {
                gains |= isCostly(call, inputs);
            } else if (!merges) {
                return null;
            }
        }
        return (gains || collated) && step.parts.count() <= step.most && !step.groupBy.isEmpty() ? step : null;
    }

    private static boolean isCostly(Expr key) {
        return key.isScalar()
                && !key.isColumn()
                && !key.columns().isEmpty()
                && key.kind() != Kind.NULL
                && !(key.calls(Set.of("DATE")) && !Costs.isHigh(key.carrier()))
                && key.contains(part -> part.constant() == null
                        && (part.kind().isString() || part.kind().hasDate() || part.kind() == Kind.JSON));
    }

    private static boolean isCostly(AggregateCall call, GroupInputs inputs) {
        return Costs.isHigh(call.sql())
                || inputs.readBy(call).values().stream().anyMatch(value -> Costs.isHigh(value.carrier()));
    }

    /** Tells whether a key is computed in the second step. */
    private boolean place(List<Expr> keys) {
        boolean gains = false;
        for (int i = 0; i < keys.size(); i++) {
            Expr key = keys.get(i);
            DistinctEstimate all = parts.withLeavesOf(List.of(key));
            for (Expr later : keys.subList(i + 1, keys.size())) {
                all = all.with(later);
            }
            // Multiplying the number of a bucket costs less than a second step.
            boolean arithmetic =
                    key.kind().isNumber() && key.contains(part -> TruncatedTime.buckets(part, progress) > 0);
            if (isCostly(key) && !arithmetic && all.count() <= most) {
                parts = parts.withLeavesOf(List.of(key));
                computed.put("c" + i, fromLeaves(key).carrier());
                gains = true;
            } else {
                parts = parts.with(key);
                String column = key.isColumn() ? inputs.column(key).carrier() : inputs.alias() + ".c" + i;
                groupBy.add(column);
                computed.put("c" + i, column);
            }
        }
        return gains;
    }

    /** Leaves a whole call to the second step, if the parts stay few. */
    private boolean defer(AggregateCall call) {
        Map<String, Expr> read = inputs.readBy(call);
        boolean weighted = call.function().equals("count")
                || (call.function().equals("sum")
                        && read.values().stream().noneMatch(value -> value.kind() == Kind.DOUBLE));
        boolean possible = call.clauses().isEmpty() && (weighted || IGNORE_REPEATS.contains(call.function()));
        if (!possible || parts.withLeavesOf(read.values()).count() > most) {
            return false;
        }
        parts = parts.withLeavesOf(read.values());
        read.forEach((name, value) -> computed.put(name, fromLeaves(value).carrier()));
        return deferred.add(call);
    }

    /** The value, computed from the columns by which the parts are then told apart. */
    private Expr fromLeaves(Expr whole) {
        return whole.rewrite(value -> {
            Expr path = StoredPaths.of(value);
            TruncatedTime time = TruncatedTime.readBy(value);
            if (path != null) {
                return leaf(path);
            } else if (time != null) {
                List<Expr> arguments = new ArrayList<>(List.of(time.restored(leaf(time.truncated()))));
                value.term().arguments().stream().skip(1).forEach(argument -> arguments.add(fromLeaves(argument)));
                return ((Term.Application) value.term()).emit().apply(arguments);
            }
            return value.isColumn() || TruncatedTime.buckets(value, progress) > 0 ? leaf(value) : null;
        });
    }

    private Expr leaf(Expr value) {
        Expr column = inputs.column(value);
        groupBy.add(column.carrier());
        return column.withTerm(
                new ColumnRef(inputs.alias(), ((ColumnRef) column.term()).name(), value.isTableColumn()));
    }

    /**
     * The aggregate over the parts.
     *
     * @param ofKey whether its first argument is a key. Each part still has those, so a spelling is picked among the parts
     */
    String merged(AggregateCall call, boolean ofKey) {
        String argument = call.arguments().get(0);
        if (call.function().equals("grouping") || (ofKey && call.function().equals("min"))) {
            return call.sql();
        } else if (!deferred.contains(call)) {
            String merging = DistinctIntegers.MERGED_BY.get(call.function());
            return merging != null
                    ? merging.formatted(partial(call))
                    : call.merged(part -> ofKey && part.equals(call) ? argument : partial(part));
        } else if (call.distinct() || IGNORE_REPEATS.contains(call.function())) {
            return call.sql();
        }
        String rows = partial(AggregateCall.of("count", "*"));
        return call.function().equals("sum")
                ? Sql.call("sum", Sql.infix(argument, "*", Sql.cast(rows, Decimals.widest(0))))
                : Sql.cast(
                        Sql.call("coalesce", Sql.call("sum", Sql.when(argument + " IS NOT NULL", rows)), 0), "BIGINT");
    }

    /** The column that holds a call's result for each part. */
    private String partial(AggregateCall call) {
        partials.putIfAbsent(call, "p" + partials.size());
        return inputs.alias() + "." + partials.get(call);
    }

    /** The query with one row for each part, given the one that has the inputs. */
    String over(String rows) {
        List<String> inner = new ArrayList<>(groupBy);
        List<String> outer = new ArrayList<>();
        computed.forEach((name, sql) -> outer.add(sql + " AS " + name));
        partials.forEach((call, name) -> {
            inner.add(call.sql() + " AS " + name);
            outer.add(inputs.alias() + "." + name);
        });
        return "SELECT " + String.join(", ", outer) + " FROM (SELECT " + String.join(", ", inner) + " FROM (" + rows
                + ") AS " + inputs.alias() + " GROUP BY " + String.join(", ", groupBy) + ") AS " + inputs.alias();
    }
}
