package dev.sideduck.proxy.sql.query;

import java.util.function.Supplier;

/** A common table expression under its DuckDB name. */
final class CommonTable {
    private final String name;
    private final Supplier<QueryBlock> rows;
    private int references;
    private String latestAlias = "";

    /** The rows are asked for at each reference: those of a recursive one are not known before its first. */
    CommonTable(String name, Supplier<QueryBlock> rows) {
        this.name = name;
        this.rows = rows;
    }

    String name() {
        return name;
    }

    QueryBlock readAs(String alias) {
        references++;
        latestAlias = alias;
        return rows.get();
    }

    int references() {
        return references;
    }

    String latestAlias() {
        return latestAlias;
    }
}
