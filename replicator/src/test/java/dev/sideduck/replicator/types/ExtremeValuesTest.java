package dev.sideduck.replicator.types;

import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sideduck.replicator.types.BothPaths.Sample;
import dev.sideduck.testkit.Flavor;
import java.util.List;
import org.junit.jupiter.api.Test;

class ExtremeValuesTest {
    private static String nines(int count) {
        return "9".repeat(count);
    }

    @Test
    void numbers() {
        BothPaths.assertExact(List.of(
                new Sample("TINYINT", "-128", "127", "0"),
                new Sample("TINYINT(1)", "-128", "2", "0"),
                new Sample("TINYINT UNSIGNED", "255", "0"),
                new Sample("SMALLINT", "-32768", "32767", "0"),
                new Sample("SMALLINT UNSIGNED", "65535", "0"),
                new Sample("MEDIUMINT", "-8388608", "8388607", "-1", "0"),
                new Sample("MEDIUMINT UNSIGNED", "16777215", "0"),
                new Sample("INT", "-2147483648", "2147483647", "0"),
                new Sample("INT(12) ZEROFILL", "4294967295", "0"),
                new Sample("BIGINT", "-9223372036854775808", "9223372036854775807", "0"),
                new Sample("BIGINT UNSIGNED", "18446744073709551615", "9223372036854775808", "0"),
                new Sample("YEAR", "1901", "2155", "0"),
                new Sample("BIT(1)", "1", "0"),
                new Sample("BIT(17)", "131071", "256", "0"),
                new Sample("BIT(64)", "18446744073709551615", "1", "0"),
                new Sample("FLOAT", "-3.402823466e38", "3.402823466e38", "1e-45", "16777215", "0"),
                new Sample("DOUBLE", "-1.7976931348623157e308", "1.7976931348623157e308", "5e-324", "0"),
                new Sample("DECIMAL(8,3) ZEROFILL", "99999.999", "0.001", "0"),
                new Sample("DECIMAL(18,18)", "-0." + nines(18), "0." + nines(18), "0"),
                new Sample("DECIMAL(38,0)", "-" + nines(38), nines(38), "-18446744073709551616", "0"),
                new Sample("DECIMAL(65,0)", "-" + nines(65), nines(65), "0"),
                new Sample(
                        "DECIMAL(65,30)",
                        "-" + nines(35) + "." + nines(30),
                        nines(35) + "." + nines(30),
                        "-1e-30",
                        "0")));
    }

    @Test
    void strings() {
        BothPaths.assertExact(List.of(
                new Sample("CHAR(255) CHARACTER SET utf8mb4", "REPEAT('🦆', 255)", "' a '", "''"),
                new Sample("CHAR(64) CHARACTER SET utf32", "REPEAT('🦆', 64)", "_utf32 X'0000FEFF00000041'", "''"),
                new Sample("VARCHAR(255) CHARACTER SET latin1", "REPEAT('é', 255)", "' '", "''"),
                new Sample("VARCHAR(256) CHARACTER SET ascii", "REPEAT('x', 256)", "'\\0'", "''"),
                new Sample("TINYTEXT", "REPEAT('x', 255)", "''"),
                new Sample("TEXT CHARACTER SET utf16", "REPEAT('𝄞', 16383)", "''"),
                new Sample("MEDIUMTEXT", "REPEAT('水', 100000)", "''"),
                new Sample("LONGTEXT", "REPEAT('a', 300000)", "''"),
                new Sample("ENUM('', 'a', 'größe')", "1", "3", "'none of them'"),
                new Sample("SET('a', 'b', 'ü')", "7", "4", "''"),
                new Sample("BINARY(255)", "REPEAT(X'FF', 255)", "X'4100'", "''"),
                new Sample("VARBINARY(300)", "REPEAT(X'FF', 300)", "X'00'", "''"),
                new Sample("TINYBLOB", "REPEAT(X'80', 255)", "''"),
                new Sample("BLOB", "REPEAT(X'C3', 65535)", "''"),
                new Sample("LONGBLOB", "REPEAT(X'00FF', 200000)", "''")));
    }

    @Test
    void datesAndTimes() {
        BothPaths.assertExact(List.of(
                new Sample("DATE", "'0001-01-01'", "'9999-12-31'", "'1582-10-10'", "'0000-00-00'"),
                new Sample("DATE", "'0000-02-28'", "'2023-02-29'", "'2020-00-15'", "'0000-00-00'", "'2024-02-29'"),
                new Sample("DATETIME", "'0001-01-01 00:00:00'", "'9999-12-31 23:59:59'", "0"),
                new Sample("DATETIME(6)", "'1969-12-31 23:59:59.999999'", "'9999-12-31 23:59:59.999999'", "0"),
                new Sample("DATETIME(3)", "'0000-00-00 09:30:00.5'", "'2021-04-31 01:00:00'", "0"),
                new Sample("TIMESTAMP", "'1970-01-01 00:00:01'", "'2038-01-19 03:14:07'", "0"),
                new Sample("TIMESTAMP(6)", "'1970-01-01 00:00:01.000001'", "'2038-01-19 03:14:07.999999'", "0"),
                new Sample("TIME", "'-838:59:59'", "'838:59:59'", "0"),
                new Sample("TIME(6)", "'-838:59:58.999999'", "'-00:00:00.000001'", "'24:00:00'", "0")));
    }

    @Test
    void spatialValues() {
        BothPaths.assertExact(List.of(
                new Sample(
                        "POINT",
                        "POINT(-1.7976931348623157e308, 5e-324)",
                        "ST_GeomFromText('POINT(12.5 -30.25)', 4326)"),
                new Sample(
                        "GEOMETRY",
                        "ST_GeomFromText('LINESTRING(0 0, 1 1)', 3857)",
                        "ST_GeomFromText('MULTIPOLYGON(((0 0, 9 0, 9 9, 0 0), (5 1, 8 1, 8 4, 5 1)))')",
                        "ST_GeomFromText('MULTIPOINT(1 1, 2 2)')",
                        "ST_GeomFromText('GEOMETRYCOLLECTION(POINT(1 1), GEOMETRYCOLLECTION(POINT(2 2)))')",
                        "ST_GeomFromText('GEOMETRYCOLLECTION()')")));
    }

    @Test
    void json() {
        assumeFalse(Flavor.selected().isMariaDb());
        BothPaths.assertExact(List.of(new Sample(
                "JSON",
                "'null'",
                "'{}'",
                "'[]'",
                "'\"\"'",
                "'0'",
                "'-0.0'",
                "'[18446744073709551615, -9223372036854775808, 4000000000, 1e15, 1e16, 123456789012345678e0, 1e-15, 1e-16, 5e-324]'",
                "JSON_ARRAY(REPEAT('é', 40000), 4294967295, -70000, TRUE)",
                "JSON_ARRAY(CONVERT(X'00011F7F22' USING utf8mb4), '/', '\\\\', '\u2028')",
                "JSON_ARRAY(1.50, -0.001, 0.0, " + nines(65) + ")",
                "JSON_ARRAY(DATE '2015-01-15', TIMESTAMP '2015-01-15 23:24:25.5', TIME '-838:59:59', TIME '01:02:03.000004')",
                "JSON_ARRAY(X'CAFE', b'101', CAST(REPEAT('x', 57) AS BINARY), CAST(REPEAT('x', 200) AS BINARY))",
                "CONCAT(REPEAT('[', 99), REPEAT(']', 99))")));
    }

    @Test
    void vectors() {
        assumeTrue(Flavor.selected() == Flavor.MYSQL_9);
        BothPaths.assertExact(List.of(
                new Sample("VECTOR(3)", "STRING_TO_VECTOR('[-3.4e38, 1.2e-38, 0]')", "STRING_TO_VECTOR('[0]')")));
    }

    @Test
    void mariaDbTypes() {
        assumeTrue(Flavor.selected().isMariaDb());
        BothPaths.assertExact(List.of(
                new Sample(
                        "UUID",
                        "'123e4567-e89b-12d3-a456-426655440000'",
                        "'123e4567-e89b-42d3-a456-426655440001'",
                        "'00000000-0000-0000-0000-000000000000'"),
                new Sample("INET4", "'255.255.255.255'", "'10.0.0.0'", "'0.0.0.0'"),
                new Sample(
                        "INET6",
                        "'::'",
                        "'::1'",
                        "'1::'",
                        "'1:0:2:3:4:5:6:7'",
                        "'1:0:0:2:0:0:3:4'",
                        "'::ffff:1.2.3.4'",
                        "'::1.2.3.4'"),
                new Sample("VARCHAR(255) COMPRESSED", "REPEAT('é', 255)", "'short'", "''"),
                new Sample("BLOB COMPRESSED", "REPEAT(X'00FF', 5000)", "''"),
                new Sample("JSON", "'{\"b\":1,  \"a\":2}'")));
    }
}
