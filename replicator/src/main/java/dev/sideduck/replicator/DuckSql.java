package dev.sideduck.replicator;

import dev.sideduck.mysql.schema.TableName;

/** Writes names and text into DuckDB statements. */
public final class DuckSql {
    /** DuckDB names the database after its file, and cannot tell it from a schema of the same name. */
    public static final String DATABASE = "sideduck_replica";

    private DuckSql() {}

    public static String identifier(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    public static String table(TableName name) {
        return DATABASE + "." + identifier(name.database()) + "." + identifier(name.table());
    }

    /** A VARCHAR expression for any text. A literal cannot hold NUL. */
    public static String string(String text) {
        String literal = "'" + text.replace("'", "''") + "'";
        return text.indexOf('\0') < 0 ? literal : "(" + literal.replace("\0", "' || chr(0) || '") + ")";
    }
}
