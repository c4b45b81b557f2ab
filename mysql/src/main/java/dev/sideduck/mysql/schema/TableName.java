package dev.sideduck.mysql.schema;

/** A table's name as the source stores it, so in lower case where {@code lower_case_table_names} is 1. */
public record TableName(String database, String table) implements Comparable<TableName> {

    /** The name quoted for MySQL. */
    public String quoted() {
        return quote(database) + "." + quote(table);
    }

    /** Quotes one identifier for MySQL. */
    public static String quote(String identifier) {
        return "`" + identifier.replace("`", "``") + "`";
    }

    @Override
    public int compareTo(TableName other) {
        int order = database.compareTo(other.database);
        return order != 0 ? order : table.compareTo(other.table);
    }

    @Override
    public String toString() {
        return database + "." + table;
    }
}
