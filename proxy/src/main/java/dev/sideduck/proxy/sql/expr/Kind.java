package dev.sideduck.proxy.sql.expr;

import dev.sideduck.mysql.schema.ColumnType;

/** How an expression's value is held in DuckDB. */
public enum Kind {
    /** The literal NULL, which fits any DuckDB type. */
    NULL,
    /** A BOOLEAN, which is an integer to MySQL. */
    BOOL,
    /** Any of DuckDB's integer types, so widen it before arithmetic. YEAR and BIT are of this kind too. */
    INT,
    /** A DECIMAL of any width, with exactly the type's scale. */
    DECIMAL,
    /** A DOUBLE, also where the type is FLOAT. */
    DOUBLE,
    /** A VARCHAR, whatever the character set. ENUM and SET are of this kind too. */
    TEXT,
    /** A BLOB. */
    BYTES,
    /** A DATE; the zero date is {@code -infinity}. */
    DATE,
    /** A TIMESTAMP in the session's time zone, also where the type is TIMESTAMP; zero is {@code -infinity}. */
    DATETIME,
    /** An INTERVAL of microseconds alone: {@code epoch_us} reads it and {@code to_microseconds} makes one. */
    TIME,
    /** JSON or VARCHAR, in the very text that MySQL shows. */
    JSON,
    /** A stored form that can be selected and tested for NULL, and no more. */
    OPAQUE;

    static Kind of(ColumnType type) {
        if (type instanceof ColumnType.Int || type instanceof ColumnType.Year || type instanceof ColumnType.Bit) {
            return INT;
        } else if (type instanceof ColumnType.Decimal) {
            return DECIMAL;
        } else if (type instanceof ColumnType.Floating) {
            return DOUBLE;
        } else if (type instanceof ColumnType.Text || type instanceof ColumnType.Labelled) {
            return TEXT;
        } else if (type instanceof ColumnType.Binary) {
            return BYTES;
        } else if (type instanceof ColumnType.Date) {
            return DATE;
        } else if (type instanceof ColumnType.DateTime || type instanceof ColumnType.Timestamp) {
            return DATETIME;
        } else if (type instanceof ColumnType.Time) {
            return TIME;
        }
        return type instanceof ColumnType.Json ? JSON : OPAQUE;
    }

    public boolean isInteger() {
        return this == BOOL || this == INT;
    }

    public boolean isNumber() {
        return isInteger() || this == DECIMAL || this == DOUBLE;
    }

    public boolean isString() {
        return this == TEXT || this == BYTES;
    }

    public boolean hasDate() {
        return this == DATE || this == DATETIME;
    }

    public boolean isTemporal() {
        return hasDate() || this == TIME;
    }
}
