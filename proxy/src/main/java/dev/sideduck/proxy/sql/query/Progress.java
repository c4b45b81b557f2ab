package dev.sideduck.proxy.sql.query;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.proxy.sql.Limits;
import dev.sideduck.proxy.sql.Statistics;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.Term.ColumnRef;
import dev.sideduck.proxy.sql.parse.Node;
import dev.sideduck.replicator.StoredTable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one translation has used so far. */
final class Progress {
    /** Up to here, it costs little to take rows in MySQL's order. */
    private static final long FEW_ROWS = 100_000;

    private final Map<String, Integer> aliases = new HashMap<>();
    private final Map<String, StoredScan> scans = new HashMap<>();
    private final List<ColumnRef> reads = new ArrayList<>();
    private final Set<TableName> readByFilters = new HashSet<>();
    private final Deque<Supplier<Set<ColumnRef>>> selects = new ArrayDeque<>();
    private int depth;
    private int steps;
    private long characters;

    String newAlias() {
        String alias = "t" + (aliases.size() + 1);
        aliases.put(alias, aliases.size());
        return alias;
    }

    StoredScan scan(StoredTable table, Statistics statistics) {
        StoredScan scan = new StoredScan(table, newAlias(), statistics);
        scans.put(scan.alias(), scan);
        return scan;
    }

    /** The stored table whose column this value is; null for any other value. */
    @Nullable
    StoredScan scanOf(Expr value) {
        return value.term() instanceof ColumnRef column && column.stored() ? scanOf(column) : null;
    }

    @Nullable
    StoredScan scanOf(ColumnRef column) {
        return scans.get(column.table());
    }

    Set<TableName> tables() {
        return Stream.concat(
                        scans.values().stream()
                                .map(scan -> scan.table().schema().name()),
                        readByFilters.stream())
                .collect(Collectors.toUnmodifiableSet());
    }

    void filterReads(Set<TableName> tables) {
        readByFilters.addAll(tables);
    }

    /** An estimate for the largest table so far. */
    long mostRows() {
        return scans.values().stream().mapToLong(StoredScan::rows).max().orElse(0);
    }

    boolean hasFewRows() {
        return mostRows() <= FEW_ROWS;
    }

    /** Notes that a name stands for this value. */
    Expr read(Expr value) {
        reads.addAll(value.columns());
        return value;
    }

    /** Gives the columns that are read from now on, of the tables that have their alias already. */
    Supplier<Set<ColumnRef>> outerColumns() {
        int known = aliases.size();
        int first = reads.size();
        return () -> reads.subList(first, reads.size()).stream()
                .filter(column -> aliases.getOrDefault(column.table(), 0) < known)
                .collect(Collectors.toSet());
    }

    /** Binds a SELECT. */
    QueryBlock select(Supplier<QueryBlock> binder) {
        selects.push(outerColumns());
        try {
            return binder.get();
        } finally {
            selects.pop();
        }
    }

    /** Whether the SELECT that is being bound has read a column of an outer query so far. */
    boolean readsOuterRows() {
        return !selects.isEmpty() && !selects.element().get().isEmpty();
    }

    /** Takes one step down into the query. */
    <T> T nested(Supplier<T> step) {
        if (Thread.currentThread().isInterrupted()) {
            throw new QueryException(ErrorCode.INTERRUPTED, "Query execution was interrupted");
        }
        Limits.checkNesting(++depth);
        try {
            return step.get();
        } finally {
            depth--;
        }
    }

    /** Accounts for one more piece of SQL. */
    void wrote(String sql) {
        characters += sql.length();
        Limits.checkExpansion(++steps, characters);
    }

    /** Accounts for a tree that shares its parts, before anything walks each of them as often as it occurs. */
    Node expanded(Node tree) {
        AggregateBinder.contains(tree, part -> {
            wrote("");
            return false;
        });
        return tree;
    }
}
