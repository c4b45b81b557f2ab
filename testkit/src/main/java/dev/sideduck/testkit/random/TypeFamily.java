package dev.sideduck.testkit.random;

import java.util.List;
import java.util.Locale;

/** A group of column types, roughly from narrow to wide, with the values that are hard for them. */
enum TypeFamily {
    INTEGER(
            "TINYINT",
            "TINYINT UNSIGNED",
            "SMALLINT",
            "MEDIUMINT UNSIGNED",
            "INT",
            "INT UNSIGNED",
            "BIGINT",
            "BIGINT UNSIGNED"),
    DECIMAL("DECIMAL(5,2)", "DECIMAL(18,2)", "DECIMAL(30,6)", "DECIMAL(38,10)", "DECIMAL(50,0)", "DECIMAL(65,30)"),
    FLOATING("FLOAT(9,3)", "FLOAT", "DOUBLE(12,2)", "DOUBLE"),
    BIT("BIT(1)", "BIT(9)", "BIT(33)", "BIT(64)"),
    TEXT(
            "CHAR(4)",
            "CHAR(70)",
            "VARCHAR(9) CHARSET latin1",
            "VARCHAR(12) CHARSET utf8",
            "VARCHAR(20) COLLATE utf8mb4_bin",
            "VARCHAR(30) CHARSET utf16",
            "VARCHAR(90)"),
    LARGE_TEXT("TINYTEXT", "TEXT", "LONGTEXT"),
    BINARY("BINARY(2)", "BINARY(5)", "VARBINARY(6)", "VARBINARY(300)"),
    BLOB("BLOB", "LONGBLOB"),
    ENUM("ENUM('a','b')", "ENUM('a','b','é,c')", "ENUM('é,c','1','b','a')"),
    SET("SET('a','b')", "SET('a','b','1')", "SET('1','b','a')"),
    DATE("DATE", "DATETIME", "DATETIME(3)", "TIMESTAMP(3)", "TIMESTAMP(6)", "DATETIME(6)"),
    TIME("TIME", "TIME(2)", "TIME(6)"),
    YEAR("YEAR"),
    JSON("JSON"),
    GEOMETRY("GEOMETRY");

    private final String types;

    TypeFamily(String... types) {
        this.types = String.join(";", types);
    }

    /** The family of a {@code data_type} in {@code information_schema}. */
    static TypeFamily of(String dataType) {
        return switch (dataType.toLowerCase(Locale.ROOT)) {
            case "tinyint", "smallint", "mediumint", "int", "bigint" -> INTEGER;
            case "float", "double" -> FLOATING;
            case "char", "varchar" -> TEXT;
            case "tinytext", "text", "mediumtext", "longtext" -> LARGE_TEXT;
            case "varbinary" -> BINARY;
            case "tinyblob", "mediumblob", "longblob" -> BLOB;
            case "datetime", "timestamp" -> DATE;
            default -> valueOf(dataType.toUpperCase(Locale.ROOT));
        };
    }

    String type(Dice dice) {
        return dice.pick(List.of(types.split(";", -1)));
    }

    /** Whether its columns can be keys and have constant defaults. */
    boolean isSmall() {
        return this != LARGE_TEXT && this != BLOB && this != JSON && this != GEOMETRY;
    }

    /** A literal or expression. Few distinct ones are likely, so that keys and whole rows collide. */
    String value(Dice dice) {
        return switch (this) {
            case INTEGER ->
                dice.oneIn(6)
                        ? dice.pick("-1", "-128", "255", "2147483648", "-9223372036854775808", "18446744073709551615")
                        : Integer.toString(dice.below(40));
            case DECIMAL ->
                dice.pick("0", "-0.01", "1.005", "'12.5'", "-999.99", "9".repeat(33) + ".000000000000000001");
            case FLOATING -> dice.pick("0", "0.1", "-0.1", "1.1", "16777217", "-1.17549435e-38", "0.30000000000000004");
            case BIT -> dice.pick("0", "1", "b'100000001'", "0x8000000000000001");
            case TEXT ->
                dice.pick(
                        "''",
                        "'a'",
                        "'A'",
                        "'a '",
                        "'é'",
                        "'it''s\\\\'",
                        "'x\\0y'",
                        "'🦆'",
                        "'k" + dice.below(30) + "'");
            case LARGE_TEXT -> dice.oneIn(9) ? "REPEAT('é ', " + dice.below(30_000) + ")" : TEXT.value(dice);
            case BINARY -> dice.pick("''", "0x00", "0xFF00", "'a'", "0x6120", "0x0A0" + dice.below(10));
            case BLOB -> dice.oneIn(9) ? "REPEAT(0xFF00, " + dice.below(30_000) + ")" : BINARY.value(dice);
            case ENUM -> dice.pick("'a'", "'B'", "'é,c'", "'1'", "'none'");
            case SET -> dice.pick("''", "'a'", "'b,a'", "'1,a'");
            case DATE ->
                dice.oneIn(40)
                        ? dice.pick("'2020-00-05'", "'2021-02-31'")
                        : dice.pick(
                                "'0000-00-00'",
                                "'1000-01-01'",
                                "'1970-01-02'",
                                "'2022-10-30 02:30:00'",
                                "'2024-02-29 23:59:59.999'",
                                "'9999-12-31'");
            case TIME -> dice.pick("0", "'-00:00:00.5'", "'838:59:59'", "'-25:10:09.99'", "'01:02:03'");
            case YEAR -> dice.pick("0", "1901", "2024", "2155");
            case JSON ->
                dice.pick(
                        "'null'",
                        "'{}'",
                        "'{\"a\": \"a rather long value\", \"b\": [1, 2.5, 4294967295]}'",
                        "JSON_OBJECT('a', REPEAT('x', " + dice.below(70_000) + "))");
            case GEOMETRY -> dice.pick("POINT(1, 2.5)", "LINESTRING(POINT(0, 0), POINT(-1, 1e30))");
        };
    }
}
