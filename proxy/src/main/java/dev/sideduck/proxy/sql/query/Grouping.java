package dev.sideduck.proxy.sql.query;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.proxy.sql.Settings;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.Kind;
import dev.sideduck.proxy.sql.expr.Types;
import dev.sideduck.proxy.sql.parse.Node;
import dev.sideduck.proxy.sql.parse.Query;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What names and expressions mean after the GROUP BY of one SELECT. */
final class Grouping {
    /**
     * An entry of GROUP BY, and the scope in which it is written.
     *
     * @param item the entry of the select list that it names, if any
     */
    record Key(Node node, Scope scope, Expr value, Query.@Nullable Labelled item) {}

    private final List<Key> keys;
    private final boolean rollup;
    private final boolean correlated;
    private final Settings settings;
    private final GroupedRows rows;
    private final Set<String> determined;
    private int excused;

    Grouping(
            List<Key> keys,
            boolean rollup,
            boolean correlated,
            RowOrder order,
            List<Dependency> dependencies,
            Settings settings,
            Progress progress) {
        this.keys = keys;
        this.rollup = rollup;
        this.correlated = correlated;
        this.settings = settings;
        rows = new GroupedRows(keys.stream().map(key -> key.value().settled()).toList(), rollup, order, progress);
        Set<String> known = keys.stream().map(key -> key.value().carrier()).collect(Collectors.toSet());
        determined = rollup ? known : Dependency.closure(known, dependencies);
    }

    GroupedRows rows() {
        return rows;
    }

    List<Key> keys() {
        return keys;
    }

    /** Whether its rows depend on an outer query's, so that DuckDB makes the groups anew for each of those. */
    boolean isCorrelated() {
        return correlated;
    }

    boolean isRollup() {
        return rollup;
    }

    /** The column of this name that is grouped by, as GROUP BY spells it. */
    Node.@Nullable Name keyNamed(String column) {
        for (Key key : keys) {
            if (key.node() instanceof Node.Name name
                    && name.column().equalsIgnoreCase(column)
                    && key.scope().alias(name) == null) {
                return name;
            }
        }
        return null;
    }

    /** The group's value of an expression that is grouped by; null for any other. */
    @Nullable
    Expr find(Node node, Scope scope) {
        return value(indexOf(node, scope));
    }

    /** In a rollup, an entry that is grouped by under its own name has its own level, though another may be equal. */
    @Nullable
    Expr find(Query.Labelled item) {
        return value(IntStream.range(0, rollup ? keys.size() : 0)
                .filter(i -> item.equals(keys.get(i).item()))
                .findFirst()
                .orElse(-1));
    }

    private @Nullable Expr value(int index) {
        if (index < 0) {
            return null;
        }
        return rollup && !settings.isOlderOrMariaDb() ? Types.asFunctionResult(rows.key(index)) : rows.key(index);
    }

    private int indexOf(Node node, Scope scope) {
        for (int i = 0; i < keys.size(); i++) {
            if (scope.same(node, keys.get(i).scope(), keys.get(i).node())) {
                return i;
            }
        }
        return -1;
    }

    /** GROUPING(). */
    Expr rolledUp(List<Node> nodes, Scope scope) {
        if (!rollup
                || nodes.isEmpty()
                || nodes.size() > Integer.SIZE - 2
                || nodes.stream().anyMatch(node -> indexOf(node, scope) < 0)) {
            throw QueryException.notSupported("GROUPING of anything but the keys of WITH ROLLUP");
        }
        return Expr.applied(
                "GROUPING",
                nodes.stream().map(node -> rows.rolledUp(indexOf(node, scope))).toList(),
                bits -> Expr.of(
                        IntStream.range(0, bits.size())
                                .mapToObj(i -> bits.get(i).sql() + " * " + (1 << (bits.size() - 1 - i)))
                                .collect(Collectors.joining(" + ", "(", ")")),
                        Types.bigint(21),
                        false));
    }

    /** A column that is not a key has the value of the group's first row. ONLY_FULL_GROUP_BY wants the keys to determine it. */
    Expr firstOf(BoundFrom.Column column, BoundFrom tables) {
        boolean fixed = determined.contains(column.field().id());
        if (!fixed && excused == 0 && settings.sqlMode().has("ONLY_FULL_GROUP_BY")) {
            if (!tables.sources().stream().allMatch(BoundFrom.Source::described)) {
                throw QueryException.notSupported("the ungrouped column " + column.qualifiedName());
            }
            throw new QueryException(
                    keys.isEmpty() ? ErrorCode.MIXED_AGGREGATES : ErrorCode.NOT_GROUPED,
                    "The nonaggregated column '" + column.qualifiedName() + "' is not functionally dependent on"
                            + " columns in GROUP BY clause; this is incompatible with sql_mode=only_full_group_by");
        }
        Expr value = column.field().value();
        // A text that only equals another can still have several spellings.
        boolean oneValue = fixed && (value.kind() != Kind.TEXT || rows.position() == null);
        return rows.first(value, oneValue).withNullable(value.nullable() || keys.isEmpty());
    }

    /** Enters or leaves a place where any column may be read, such as ANY_VALUE. */
    void excuse(int step) {
        excused += step;
    }
}
