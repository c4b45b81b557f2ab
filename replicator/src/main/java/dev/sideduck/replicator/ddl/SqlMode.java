package dev.sideduck.replicator.ddl;

/** The bits of {@code sql_mode} that change what a logged statement means. */
enum SqlMode {
    REAL_AS_FLOAT(0),
    PIPES_AS_CONCAT(1),
    ANSI_QUOTES(2),
    ORACLE(9),
    MAXDB(12),
    NO_BACKSLASH_ESCAPES(20),
    STRICT_TRANS_TABLES(21),
    STRICT_ALL_TABLES(22),
    PAD_CHAR_TO_FULL_LENGTH(31),
    /** MariaDB's; MySQL has given this bit another meaning. */
    EMPTY_STRING_IS_NULL(32);

    private final int bit;

    SqlMode(int bit) {
        this.bit = bit;
    }

    boolean isOn(LoggedStatement statement) {
        return (statement.sqlMode() & mask()) != 0;
    }

    long mask() {
        return 1L << bit;
    }
}
