package dev.sideduck.proxy.sql.query;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.proxy.sql.Settings;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.Keys;
import dev.sideduck.proxy.sql.expr.Kind;
import dev.sideduck.proxy.sql.expr.Sql;
import dev.sideduck.proxy.sql.expr.Types;
import dev.sideduck.proxy.sql.parse.Node;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The groups of one SELECT, as a subquery with one column for each key and each aggregate. All that comes after
 * grouping reads those columns, so DuckDB never has to see that two expressions are the same.
 */
final class Grouping {
    /** An entry of GROUP BY, and the scope in which it is written. */
    record Key(Node node, Scope scope, Expr value) {}

    private final String alias;
    private final List<Key> keys;
    private final boolean rollup;
    private final Settings settings;
    private final String inputAlias;
    private final List<String> inputs = new ArrayList<>();
    private final Map<String, String> inputReferences = new HashMap<>();
    private final List<Expr> keyValues = new ArrayList<>();
    private final List<String> columns = new ArrayList<>();
    private final Map<String, String> references = new HashMap<>();
    private final List<Tables.Column> ungrouped = new ArrayList<>();
    private int excused;

    Grouping(String inputAlias, String alias, List<Key> keys, boolean rollup, Settings settings) {
        this.settings = settings;
        this.inputAlias = inputAlias;
        this.alias = alias;
        this.keys = keys;
        this.rollup = rollup;
        for (Key key : keys) {
            // Each key gets a column of its own, as a rollup tells equal keys apart.
            Expr value = key.value().settled();
            keyValues.add(value.carriedBy(newInput(value.carrier())).withLetters(value.letters()));
        }
        keyValues.forEach(value -> columns.add(value.kind() == Kind.NULL ? Rows.key(value) : Keys.distinction(value)));
    }

    /** A value of the rows as a plain column, which an aggregate may use as often as it needs. */
    Expr input(Expr value) {
        return value.constant() != null
                ? value
                : value.carriedBy(input(value.carrier()))
                        .withShown(value.shown() == null ? null : input(value.shown()))
                        .withLetters(value.letters());
    }

    private String input(String sql) {
        return inputReferences.computeIfAbsent(sql, this::newInput);
    }

    private String newInput(String sql) {
        inputs.add(sql);
        return inputAlias + ".c" + (inputs.size() - 1);
    }

    List<Key> keys() {
        return keys;
    }

    boolean isRollup() {
        return rollup;
    }

    /** The column that holds the result of an aggregate. */
    String column(String aggregate) {
        return references.computeIfAbsent(aggregate, sql -> {
            columns.add(sql);
            return alias + ".c" + (columns.size() - 1);
        });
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
        int index = indexOf(node, scope);
        if (index < 0) {
            return null;
        }
        return rollup && !settings.isOlderOrMariaDb() ? Types.asFunctionResult(value(index)) : value(index);
    }

    private int indexOf(Node node, Scope scope) {
        for (int i = 0; i < keys.size(); i++) {
            if (scope.same(node, keys.get(i).scope(), keys.get(i).node())) {
                return i;
            }
        }
        return -1;
    }

    /** Where the key is not the value itself, as under a collation, the group's first row gives the value. */
    Expr value(int index) {
        Expr value = keyValues.get(index);
        String reference = alias + ".c" + index;
        if (!columns.get(index).equals(value.carrier())) {
            reference = column(Sql.call("first", value.carrier()));
            reference = rollup ? Sql.when(rolledUp(index) + " = 0", reference) : reference;
        }
        return value.carriedBy(reference).withNullable(rollup || value.nullable());
    }

    /** 1 in the rows that sum up over a key, else 0. */
    String rolledUp(int index) {
        return column(Sql.call("grouping", columns.get(index)));
    }

    /** GROUPING(). */
    Expr rolledUp(List<Node> nodes, Scope scope) {
        if (!rollup
                || nodes.isEmpty()
                || nodes.size() > Integer.SIZE - 2
                || nodes.stream().anyMatch(node -> indexOf(node, scope) < 0)) {
            throw QueryException.notSupported("GROUPING of anything but the keys of WITH ROLLUP");
        }
        String bits = IntStream.range(0, nodes.size())
                .mapToObj(i -> rolledUp(indexOf(nodes.get(i), scope)) + " * " + (1 << (nodes.size() - 1 - i)))
                .collect(Collectors.joining(" + ", "(", ")"));
        return Expr.of(bits, Types.bigint(21), false);
    }

    /** A column that is not a key has the value of the group's first row. */
    Expr firstOf(Tables.Column column) {
        if (excused == 0) {
            ungrouped.add(column);
        }
        Expr value = input(column.field().value());
        return value.carriedBy(column(Sql.call("first", value.carrier())))
                .withNullable(value.nullable() || keys.isEmpty());
    }

    /** Enters or leaves a place where any column may be read, such as ANY_VALUE. */
    void excuse(int step) {
        excused += step;
    }

    /** ONLY_FULL_GROUP_BY: the keys must determine every other column that is read. */
    void checkDependence(Tables tables, List<Dependency> dependencies) {
        if (ungrouped.isEmpty()) {
            return;
        }
        Set<String> known =
                keys.stream().map(key -> key.value().carrier()).collect(Collectors.toCollection(HashSet::new));
        Set<String> determined = rollup ? known : Dependency.closure(known, dependencies);
        for (Tables.Column column : ungrouped) {
            if (determined.contains(column.field().id())) {
                continue;
            }
            if (!tables.sources().stream().allMatch(Tables.Source::described)) {
                throw QueryException.notSupported("the ungrouped column " + column.qualifiedName());
            }
            throw new QueryException(
                    keys.isEmpty() ? ErrorCode.MIXED_AGGREGATES : ErrorCode.NOT_GROUPED,
                    "The nonaggregated column '" + column.qualifiedName() + "' is not functionally dependent on"
                            + " columns in GROUP BY clause; this is incompatible with sql_mode=only_full_group_by");
        }
    }

    /** The FROM clause that reads the groups; call it once every column has been asked for. */
    String from(String rows) {
        if (columns.isEmpty()) {
            column("count(*)");
        }
        List<String> list = new ArrayList<>();
        for (int i = 0; i < columns.size(); i++) {
            list.add(columns.get(i) + " AS c" + i);
        }
        String values = Rows.of(List.of(), rows).select(inputs.isEmpty() ? List.of("1") : inputs);
        String positions = IntStream.rangeClosed(1, keys.size())
                .mapToObj(Integer::toString)
                .collect(Collectors.joining(", "));

        String groupBy = rollup
                ? " GROUP BY ROLLUP (" + positions + ")" + (settings.rollsUpNoRows() ? "" : " HAVING count(*) > 0")
                : keys.isEmpty() ? "" : " GROUP BY " + positions;
        return " FROM (SELECT " + String.join(", ", list) + " FROM (" + values + ") AS " + inputAlias + groupBy
                + ") AS " + alias;
    }
}
