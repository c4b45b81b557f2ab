package dev.sideduck.proxy.error;

/** Why a statement failed, with MySQL's number and SQLSTATE for it. */
public enum ErrorCode {
    ACCESS_DENIED(1045, "28000", Category.DENIED),
    NO_DATABASE_SELECTED(1046, "3D000", Category.USER),
    UNKNOWN_DATABASE(1049, "42000", Category.USER),
    AMBIGUOUS_COLUMN(1052, "23000", Category.USER),
    UNKNOWN_COLUMN(1054, "42S22", Category.USER),
    SYNTAX(1064, "42000", Category.USER),
    TABLE_DENIED(1142, "42000", Category.DENIED),
    UNKNOWN_TABLE(1146, "42S02", Category.USER),
    WRONG_ARGUMENTS(1210, "HY000", Category.USER),
    NOT_SUPPORTED(1235, "42000", Category.USER),
    READ_ONLY(1290, "HY000", Category.DENIED),
    INTERRUPTED(1317, "70100", Category.USER),
    TIMED_OUT(3024, "HY000", Category.TIMEOUT),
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
