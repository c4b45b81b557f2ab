package dev.sideduck.mysql.error;

/** Why a statement failed, with MySQL's number and SQLSTATE for it. */
public enum ErrorCode {
    TOO_MANY_CONNECTIONS(1040, "08004", Category.UNAVAILABLE),
    DATABASE_DENIED(1044, "42000", Category.DENIED),
    UNKNOWN_COMMAND(1047, "08S01", Category.USER),
    EMPTY_QUERY(1065, "42000", Category.USER),
    UNKNOWN_CONNECTION(1094, "HY000", Category.USER),
    KILL_DENIED(1095, "HY000", Category.DENIED),
    PACKET_TOO_LARGE(1153, "08S01", Category.USER),
    WRONG_VALUE(1231, "42000", Category.USER),
    UNKNOWN_STATEMENT(1243, "HY000", Category.USER),
    UNKNOWN_TIME_ZONE(1298, "HY000", Category.USER),
    INVALID_CHARACTERS(1300, "HY000", Category.USER),
    UNKNOWN_SAVEPOINT(1305, "42000", Category.USER),
    NO_CURSOR(1421, "HY000", Category.USER),
    TOO_MANY_STATEMENTS(1461, "42000", Category.USER),
    TRANSACTION_IN_PROGRESS(1568, "25001", Category.USER),
    MYSQL_LOST(1152, "08S01", Category.UNAVAILABLE),
    MYSQL_UNREACHABLE(1429, "HY000", Category.UNAVAILABLE),
    MARIADB_TIMED_OUT(1969, "70100", Category.TIMEOUT),
    MALFORMED_PACKET(1835, "HY000", Category.USER),
    ACCESS_DENIED(1045, "28000", Category.DENIED),
    NO_DATABASE_SELECTED(1046, "3D000", Category.USER),
    UNKNOWN_DATABASE(1049, "42000", Category.USER),
    AMBIGUOUS_COLUMN(1052, "23000", Category.USER),
    UNKNOWN_COLUMN(1054, "42S22", Category.USER),
    SYNTAX(1064, "42000", Category.USER),
    TABLE_DENIED(1142, "42000", Category.DENIED),
    UNKNOWN_TABLE(1146, "42S02", Category.USER),
    WRONG_ARGUMENTS(1210, "HY000", Category.USER),
    NOT_GROUPED(1055, "42000", Category.USER),
    DUPLICATE_COLUMN(1060, "42S21", Category.USER),
    DUPLICATE_ALIAS(1066, "42000", Category.USER),
    MISPLACED_AGGREGATE(1111, "HY000", Category.USER),
    UNKNOWN_VARIABLE(1193, "HY000", Category.USER),
    UNEQUAL_SELECTS(1222, "21000", Category.USER),
    OPERAND_COLUMNS(1241, "21000", Category.USER),
    SUBQUERY_ROWS(1242, "21000", Category.USER),
    MIXED_COLLATIONS(1267, "HY000", Category.USER),
    ARGUMENT_COUNT(1582, "42000", Category.USER),
    OUT_OF_RANGE(1690, "22003", Category.USER),
    RECURSION_LIMIT(3636, "HY000", Category.USER),
    UNKNOWN_ALIAS(1051, "42S02", Category.USER),
    NO_TABLES_USED(1096, "HY000", Category.USER),
    MIXED_AGGREGATES(1140, "42000", Category.USER),
    BAD_NULL(1048, "23000", Category.USER),
    TABLE_EXISTS(1050, "42S01", Category.USER),
    DUPLICATE_KEY(1062, "23000", Category.USER),
    VALUE_COUNT(1136, "21S01", Category.USER),
    TABLE_FULL(1114, "HY000", Category.UNAVAILABLE),
    REPEATED_COLUMN(1110, "42000", Category.USER),
    NO_DEFAULT(1364, "HY000", Category.USER),
    TOO_MANY_ROWS(1172, "42000", Category.USER),
    UNKNOWN_LOCALE(1649, "HY000", Category.USER),
    NOT_PREPARABLE(1295, "HY000", Category.USER),
    NOT_SUPPORTED(1235, "42000", Category.USER),
    READ_ONLY(1290, "HY000", Category.DENIED),
    INTERRUPTED(1317, "70100", Category.USER),
    TIMED_OUT(3024, "HY000", Category.TIMEOUT),
    QUERY_FAILED(1105, "HY000", Category.USER),
    SNAPSHOT_LOST(1412, "HY000", Category.USER),
    OUT_OF_MEMORY(1037, "HY001", Category.UNAVAILABLE),
    BUSY(1041, "HY000", Category.UNAVAILABLE),
    SHUTTING_DOWN(1053, "08S01", Category.UNAVAILABLE),
    /** This and the next four are Sideduck's own, in the range that MySQL leaves to others. */
    TOO_STALE(50001, "HY000", Category.UNAVAILABLE),
    NOT_READY(50002, "HY000", Category.UNAVAILABLE),
    NOT_REPLICATED(50003, "HY000", Category.USER),
    MIXED_COMMITS(50004, "HY000", Category.UNAVAILABLE),
    WRITES_PENDING(50005, "HY000", Category.UNAVAILABLE),
    INTERNAL(1815, "HY000", Category.INTERNAL);

    /** Whose fault it is, which decides the HTTP status. */
    public enum Category {
        USER,
        DENIED,
        TIMEOUT,
        UNAVAILABLE,
        INTERNAL
    }

    private final int number;
    private final String sqlState;
    private final Category category;

    ErrorCode(int number, String sqlState, Category category) {
        this.number = number;
        this.sqlState = sqlState;
        this.category = category;
    }

    public int number() {
        return number;
    }

    public String sqlState() {
        return sqlState;
    }

    public Category category() {
        return category;
    }
}
