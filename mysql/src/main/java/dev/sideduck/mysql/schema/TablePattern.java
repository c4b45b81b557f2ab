package dev.sideduck.mysql.schema;

/** Matches table names. In each part {@code *} stands for any text, and letter case counts. */
public record TablePattern(String database, String table) {
    public static final TablePattern ALL = new TablePattern("*", "*");

    /** Reads {@code database.table}, or {@code *} for all. */
    public static TablePattern parse(String text) {
        int dot = text.indexOf('.');
        if (text.equals("*")) {
            return ALL;
        }
        if (dot <= 0 || dot == text.length() - 1) {
            throw new IllegalArgumentException("'" + text + "' must be database.table, as in shop.orders or shop.*");
        }
        return new TablePattern(text.substring(0, dot), text.substring(dot + 1));
    }

    public boolean matches(TableName name) {
        return matchesDatabase(name.database()) && matches(table, name.table());
    }

    /** Whether it names one table. */
    public boolean isExact() {
        return !database.contains("*") && !table.contains("*");
    }

    public boolean matchesDatabase(String name) {
        return matches(database, name);
    }

    private static boolean matches(String pattern, String name) {
        String[] pieces = pattern.split("\\*", -1);
        if (pieces.length == 1 || !name.startsWith(pieces[0])) {
            return pattern.equals(name);
        }
        int at = pieces[0].length();
        for (int i = 1; i < pieces.length - 1; i++) {
            at = name.indexOf(pieces[i], at);
            if (at < 0) {
                return false;
            }
            at += pieces[i].length();
        }
        return name.substring(at).endsWith(pieces[pieces.length - 1]);
    }

    @Override
    public String toString() {
        return database + "." + table;
    }
}
