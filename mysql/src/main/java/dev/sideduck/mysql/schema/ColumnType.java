package dev.sideduck.mysql.schema;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A MySQL data type. Each record names the DuckDB type that stores it. */
public sealed interface ColumnType {
    /** Stands for a width, precision or scale that the definition leaves open. */
    int UNSPECIFIED = -1;

    /** The text type of this size, or its binary twin for the binary collation. */
    static ColumnType string(Size size, long length, Collation collation) {
        return collation.equals(Collation.BINARY) ? new Binary(size, length) : new Text(size, length, collation);
    }

    /**
     * TINYINT to BIGINT by {@code bytes} (1, 2, 3, 4 or 8), stored as the DuckDB integer of that size and sign; three
     * bytes take four.
     */
    record Int(int bytes, boolean unsigned, boolean zerofill, int displayWidth) implements ColumnType {}

    /** Stored as SMALLINT. */
    record Year() implements ColumnType {}

    /** Stored as the smallest unsigned integer that holds the bits. */
    record Bit(int bits) implements ColumnType {}

    /** FLOAT (4 bytes) or DOUBLE (8), stored as the same. Precision and scale are those of {@code FLOAT(M,D)}. */
    record Floating(int bytes, int precision, int scale, boolean unsigned, boolean zerofill) implements ColumnType {}

    /**
     * Stored as DECIMAL up to 38 digits. A wider one is a BIGNUM if its scale is 0, and otherwise a {@code
     * STRUCT(unscaled BIGNUM, scale UTINYINT)}, which cannot be mistaken for the number itself.
     */
    record Decimal(int precision, int scale, boolean unsigned, boolean zerofill) implements ColumnType {
        public static final int DUCKDB_MAX_PRECISION = 38;

        public boolean exceedsDuckDb() {
            return precision > DUCKDB_MAX_PRECISION;
        }
    }

    /** CHAR, VARCHAR or a TEXT, stored as VARCHAR. The length counts characters, or bytes for a TEXT. */
    record Text(Size size, long length, Collation collation) implements ColumnType {}

    /** BINARY, VARBINARY or a BLOB, stored as BLOB. */
    record Binary(Size size, long length) implements ColumnType {}

    /** ENUM or SET, stored as the VARCHAR that MySQL shows. */
    sealed interface Labelled extends ColumnType {
        List<String> labels();

        /** Indexes into the labels of those that the server's dictionary may have garbled to question marks. */
        Set<Integer> doubtful();

        Collation collation();
    }

    /** ENUM. The invalid value at index 0 is the empty string. */
    record Enumeration(List<String> labels, Set<Integer> doubtful, Collation collation) implements Labelled {}

    /** SET. */
    record LabelSet(List<String> labels, Set<Integer> doubtful, Collation collation) implements Labelled {}

    /**
     * Stored as DATE, the zero date as {@code -infinity}. A column that holds another impossible date, or one in year
     * 0, is stored as the VARCHAR that MySQL shows.
     */
    record Date() implements ColumnType {}

    /** Stored as TIMESTAMP, with the same exceptions as {@link Date}. */
    record DateTime(int fractionDigits) implements ColumnType {}

    /** Stored as TIMESTAMPTZ, the zero value as {@code -infinity}. */
    record Timestamp(int fractionDigits) implements ColumnType {}

    /** Stored as an INTERVAL of microseconds alone. */
    record Time(int fractionDigits) implements ColumnType {}

    /** Stored as JSON, in the very text that MySQL shows. */
    record Json() implements ColumnType {}

    /** A spatial type by its lower-case name, stored as {@code STRUCT(shape GEOMETRY, srid UINTEGER)}. */
    record Geometry(String kind, @Nullable Long srid) implements ColumnType {}

    /** Stored as a FLOAT list. */
    record Vector(int dimensions) implements ColumnType {}

    /** MariaDB's fixed-size types that show as text, stored as that VARCHAR. */
    record Address(AddressKind kind) implements ColumnType {}

    /** The kinds of {@link Address}. */
    enum AddressKind {
        UUID,
        INET4,
        INET6
    }

    /** How a string type is sized: CHAR, VARCHAR, then the four TEXTs, or their binary twins. */
    enum Size {
        FIXED,
        VARYING,
        TINY,
        REGULAR,
        MEDIUM,
        LONG;

        /** The most bytes that a value of this size can have. */
        public long maxBytes() {
            return switch (this) {
                case TINY -> 0xFFL;
                case FIXED -> 4 * 0xFFL;
                case VARYING, REGULAR -> 0xFFFFL;
                case MEDIUM -> 0xFF_FFFFL;
                case LONG -> 0xFFFF_FFFFL;
            };
        }
    }
}
