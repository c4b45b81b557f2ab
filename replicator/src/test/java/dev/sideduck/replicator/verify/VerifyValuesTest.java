package dev.sideduck.replicator.verify;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.testkit.Flavor;
import dev.sideduck.testkit.MySqlServer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** The smallest difference in a value of any type is found and repaired, whatever identifies the row. */
class VerifyValuesTest {
    private record Pair(String type, String copied, String hidden) {}

    private static List<Pair> nearTwins() {
        List<Pair> pairs = new ArrayList<>(List.of(
                new Pair("BIGINT UNSIGNED", "18446744073709551615", "18446744073709551614"),
                new Pair("INT", "0", "NULL"),
                new Pair("YEAR", "0", "2000"),
                new Pair("BIT(64)", "1", "0x8000000000000001"),
                new Pair("FLOAT", "1.0000001", "1.0000002"),
                new Pair("DOUBLE", "0.1e0", "0.10000000000000002e0"),
                new Pair("DOUBLE", "1e0", "-0e0"),
                new Pair("DECIMAL(10,2)", "0", "-0.01"),
                new Pair("DECIMAL(30,2)", "0", "-0.01"),
                new Pair("DECIMAL(65,0)", "1" + "0".repeat(63), "1" + "0".repeat(62) + "1"),
                new Pair("DECIMAL(65,30)", "0", "-0." + "0".repeat(29) + "1"),
                new Pair("VARCHAR(9)", "'a'", "'A'"),
                new Pair("VARCHAR(9)", "'a'", "'a '"),
                new Pair("VARCHAR(9)", "''", "NULL"),
                new Pair("TEXT CHARSET latin1", "'e'", "_utf8mb4 X'C3A9'"),
                new Pair("VARBINARY(9)", "X'61'", "X'6100'"),
                new Pair("BLOB", "REPEAT('x', 60000)", "CONCAT(REPEAT('x', 59999), 'y')"),
                new Pair("ENUM('a', 'b')", "'a'", "'b'"),
                new Pair("SET('a', 'b')", "''", "'a,b'"),
                new Pair("DATE", "'0000-00-00'", "NULL"),
                new Pair("DATE", "'2020-02-30'", "'2020-02-31'"),
                new Pair("DATETIME(6)", "'2020-01-01'", "'2020-01-01 00:00:00.000001'"),
                new Pair("TIMESTAMP(6) NULL", "'2020-01-01'", "'0000-00-00'"),
                new Pair("TIME(6)", "'24:00:00'", "'720:00:00'"),
                new Pair("TIME(6)", "'00:00:00.000001'", "'-00:00:00.000001'"),
                new Pair("JSON", "'{\"a\": 1}'", "'{\"a\": 1.5}'"),
                new Pair("JSON", "'null'", "NULL"),
                new Pair("GEOMETRY", "POINT(1, 0.1e0)", "POINT(1, 0.10000000000000002e0)"),
                new Pair("GEOMETRY", "POINT(1, 1)", "ST_GeomFromText('POINT(1 1)', 3857)")));
        if (Flavor.selected() == Flavor.MYSQL_9) {
            pairs.add(
                    new Pair("VECTOR(2)", "STRING_TO_VECTOR('[1, 1.0000001]')", "STRING_TO_VECTOR('[1, 1.0000002]')"));
        }
        return pairs;
    }

    @Test
    void findsAndRepairsEachType() {
        List<Pair> pairs = nearTwins();
        StringJoiner columns = new StringJoiner(", ");
        StringJoiner values = new StringJoiner(", ");
        List<String> hidden = new ArrayList<>();
        for (int i = 0; i < pairs.size(); i++) {
            columns.add("c" + i + " " + pairs.get(i).type());
            values.add(pairs.get(i).copied());
            for (String table : List.of("keyed", "keyless")) {
                hidden.add(
                        "UPDATE " + table + " SET c" + i + " = " + pairs.get(i).hidden() + " WHERE id = " + (i + 1));
            }
        }
        int count = pairs.size();
        try (Verifying it = new Verifying(MySqlServer.shared())) {
            it.logged(
                    "CREATE TABLE keyed (id INT PRIMARY KEY, " + columns + ")",
                    "CREATE TABLE keyless (id INT, " + columns + ")",
                    Verifying.fill("keyed", "n, " + values, 40),
                    "INSERT INTO keyless SELECT * FROM keyed");
            it.start();
            // Half of the rows come through the binlog.
            it.logged(
                    Verifying.fill("keyed", "n + 40, " + values, 40),
                    Verifying.fill("keyless", "n + 40, " + values, 40));
            assertThat(it.verify(false)).isEqualTo(Map.of("keyed", "EQUAL", "keyless", "EQUAL"));

            it.unlogged(hidden.toArray(String[]::new));
            String keyless = " " + count + "/" + count + "/0";
            assertThat(it.verify(false))
                    .isEqualTo(Map.of("keyed", "DIFFERENT 0/0/" + count, "keyless", "DIFFERENT" + keyless));
            assertThat(it.verify(true))
                    .isEqualTo(Map.of("keyed", "REPAIRED 0/0/" + count, "keyless", "REPAIRED" + keyless));
            it.sidecar.assertEqual();
            assertThat(it.sidecar.copiedAgain()).isEmpty();
        }
    }

    /** A key's definition and four values: one stays, one is changed, one deleted and one added. */
    private record Key(String columns, String index, String... values) {
        static Key of(String type, String... values) {
            return new Key("k " + type, "k", values);
        }
    }

    private static final List<Key> KEYS = List.of(
            Key.of("BIGINT UNSIGNED", "0", "18446744073709551615", "18446744073709551614", "9223372036854775808"),
            Key.of("DECIMAL(30,28)", "0", "-0.0000000000000000000000000001", "1.0000000000000000000000000001", "1"),
            Key.of("DECIMAL(65,30)", "0", "-1.5", "2", "3"),
            Key.of("VARCHAR(9) COLLATE utf8mb4_unicode_ci", "'B'", "_utf8mb4 X'C3A4'", "''", "'it''s \\\\ ?'"),
            Key.of("CHAR(9) CHARSET latin1", "'Z'", "_latin1 X'E9'", "_latin1 X'81'", "'a'"),
            Key.of("VARCHAR(9) CHARSET sjis", "'Z'", "_sjis X'82A0'", "'b'", "'a'"),
            Key.of("BINARY(3)", "X'00'", "X'FF'", "X'27'", "X'0001'"),
            Key.of("DATE", "'2020-01-01'", "'0000-00-00'", "'0001-01-01'", "'9999-12-31'"),
            Key.of("DATETIME(6)", "'2020-01-01'", "'0000-00-00'", "'2020-01-01 00:00:00.00001'", "'0999-01-01'"),
            Key.of(
                    "TIMESTAMP(3) DEFAULT 0",
                    "'2020-01-01'",
                    "'0000-00-00'",
                    "'2020-01-01 00:00:00.01'",
                    "'2030-01-01'"),
            Key.of("YEAR", "2000", "0", "1901", "2155"),
            Key.of("DOUBLE", "0.1e0", "0.2e0", "1e300", "-1e-300"),
            Key.of("ENUM('z', 'y', 'x', 'w')", "'z'", "'y'", "'x'", "'w'"),
            Key.of("TIME", "'-1:00'", "'24:00'", "'720:00'", "'0:00'"),
            new Key("k TEXT", "k(3)", "'aaaa'", "'bbbb'", "'cccc'", "'dddd'"),
            new Key("k INT, `k0 ``h\"` VARCHAR(5)", "k, `k0 ``h\"`", "1, 'a'", "2, 'a'", "3, 'B'", "1, 'b'"));

    @Test
    void narrowsToRowsUnderEveryKindOfKey() {
        try (Verifying it = new Verifying(MySqlServer.shared())) {
            List<String> hidden = new ArrayList<>();
            Map<String, String> expected = new TreeMap<>();
            for (int i = 0; i < KEYS.size(); i++) {
                Key key = KEYS.get(i);
                String[] values = key.values();
                it.logged(
                        "CREATE TABLE t" + i + " (v INT, " + key.columns() + ", PRIMARY KEY (" + key.index() + "))",
                        "INSERT INTO t%d VALUES (0, %s), (1, %s), (2, %s)"
                                .formatted(i, values[0], values[1], values[2]));
                hidden.add("UPDATE t" + i + " SET v = 9 WHERE v = 1");
                hidden.add("DELETE FROM t" + i + " WHERE v = 2");
                hidden.add("INSERT INTO t" + i + " VALUES (3, " + values[3] + ")");
                expected.put("t" + i, "REPAIRED 1/1/1");
            }
            it.start().unlogged(hidden.toArray(String[]::new));
            assertThat(it.verify(true)).isEqualTo(expected);
            it.sidecar.assertEqual();
            assertThat(it.sidecar.copiedAgain()).isEmpty();
        }
    }

    @Test
    void tellsApartKeysThatTheCollationDoesNot() {
        try (Verifying it = new Verifying(MySqlServer.shared())) {
            it.logged(
                    "CREATE TABLE t (k VARCHAR(9) COLLATE utf8mb4_general_ci PRIMARY KEY)",
                    Verifying.fill("t", "CONCAT('a', n)", 1500));
            it.start().unlogged("UPDATE t SET k = UPPER(k)");
            assertThat(it.verify(true)).containsEntry("t", "REPAIRED 1500/1500/0");
            it.sidecar.assertEqual();
        }
    }

    @Test
    void countsDuplicatesAndEmptyTables() {
        try (Verifying it = new Verifying(MySqlServer.shared())) {
            it.logged(
                    "CREATE TABLE bag (a INT, b INT) ENGINE = MyISAM",
                    "INSERT INTO bag VALUES (1, 1), (1, 1), (1, 1), (2, NULL), (3, 4), (4, 3)",
                    "CREATE TABLE emptied (id INT PRIMARY KEY)",
                    "INSERT INTO emptied VALUES (0), (1)",
                    "CREATE TABLE filled LIKE emptied",
                    "CREATE TABLE unused LIKE emptied");
            it.start()
                    .unlogged(
                            "DELETE FROM bag WHERE a = 1 LIMIT 2",
                            "INSERT INTO bag VALUES (2, NULL), (2, NULL), (2, NULL), (2, NULL)",
                            "TRUNCATE emptied",
                            "INSERT INTO filled VALUES (0)");
            assertThat(it.verify(true))
                    .isEqualTo(Map.of(
                            "bag", "REPAIRED 4/2/0",
                            "emptied", "REPAIRED 0/2/0",
                            "filled", "REPAIRED 1/0/0",
                            "unused", "EQUAL"));
            it.sidecar.assertEqual();
        }
    }
}
