package dev.sideduck.proxy.lake;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sideduck.proxy.TestSidecar;
import dev.sideduck.proxy.config.Key;
import dev.sideduck.testkit.Await;
import dev.sideduck.testkit.Http;
import dev.sideduck.testkit.MySqlServer;
import dev.sideduck.testkit.ScratchDirectory;
import dev.sideduck.testkit.random.Background;
import dev.sideduck.testkit.random.Transfers;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a lake holds besides the rows, and how it is kept small. */
class LakeTest {
    private final MySqlServer server = MySqlServer.shared();
    private final String database = server.createDatabase("lake");

    /** Rows 1 to 10,000 of a table {@code t}, of which a few can change without its being written anew. */
    static void fill(MySqlServer server, String database) {
        server.executeIn(
                database,
                "CREATE TABLE d (n INT PRIMARY KEY)",
                "INSERT INTO d VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9)",
                "CREATE TABLE t (id BIGINT UNSIGNED PRIMARY KEY, n INT, note VARCHAR(40) CHARACTER SET utf8mb4, day DATE, secret CHAR(9))",
                "INSERT INTO t SELECT 1 + a.n + 10 * b.n + 100 * c.n + 1000 * e.n, a.n, CONCAT('行', b.n), '2020-01-01', 'sesame' FROM d a, d b, d c, d e");
    }

    @BeforeEach
    void fill() {
        fill(server, database);
    }

    private TestSidecar start(TestLake lake) {
        TestSidecar sidecar = new TestSidecar(server.sourceUrl(database), lake.settings());
        TestLake.awaitPublished(sidecar.http());
        return sidecar;
    }

    @ParameterizedTest
    @CsvSource({"REST, vectors", "JDBC, positions"})
    void changesBecomeDeletesByPosition(TestLake.Kind kind, String deletes) throws Exception {
        try (TestLake lake = new TestLake(kind).with(Key.LAKE_DELETES, deletes);
                TestSidecar sidecar = start(lake)) {
            server.executeIn(database, "UPDATE t SET n = -1 WHERE id = 5");
            TestLake.awaitPublished(sidecar.http());
            server.executeIn(
                    database,
                    "SET sql_mode = ''",
                    "BEGIN",
                    "UPDATE t SET id = 18446744073709551615, day = '0000-00-00' WHERE id = 7",
                    "DELETE FROM t WHERE id = 9",
                    "COMMIT");
            lake.assertEqual(sidecar.http(), server, database);

            Table table = lake.table(database, "t");
            assertThat(table.currentSnapshot().summary())
                    .containsEntry("added-records", "1")
                    .containsEntry("total-position-deletes", "3")
                    .containsEntry("total-delete-files", "1")
                    .containsEntry("total-equality-deletes", "0")
                    .containsKey(deletes.equals("vectors") ? "added-dvs" : "added-position-delete-files")
                    .hasEntrySatisfying(
                            "sideduck.position",
                            position -> assertThat(position).isNotEmpty());
            assertThat(table.schema().findType("day")).isEqualTo(Types.DateType.get());
            if (kind == TestLake.Kind.REST) {
                assertThat(lake.rest().transactions).hasPositiveValue();
            }
        }
    }

    @Test
    @Tag("soak")
    void aFolderCanHaveACatalog() throws Exception {
        String jdbc = server.jdbcUrl(server.createDatabase("catalog")) + "&user=root";
        try (TestLake lake = new TestLake(TestLake.Kind.FOLDER).with(Key.LAKE_CATALOG, jdbc);
                TestSidecar sidecar = start(lake)) {
            server.executeIn(database, "DELETE FROM t WHERE id = 5");
            publishAndVerify(sidecar.http());
        }
    }

    @Test
    void aNewNullColumnOrIndexRewritesNothing() throws Exception {
        try (TestLake lake = new TestLake(TestLake.Kind.FOLDER);
                TestSidecar sidecar = start(lake)) {
            server.executeIn(
                    database,
                    "ALTER TABLE t ADD extra INT AFTER id, ADD INDEX (n), MODIFY note VARCHAR(50) CHARACTER SET utf8mb4");
            lake.assertEqual(sidecar.http(), server, database);
            assertThat(lake.table(database, "t").currentSnapshot().summary()).doesNotContainKey("added-records");

            server.executeIn(database, "UPDATE t SET extra = 1 WHERE id = 1");
            lake.assertEqual(sidecar.http(), server, database);
            assertThat(lake.table(database, "t").currentSnapshot().summary()).containsEntry("added-records", "1");

            server.executeIn(database, "ALTER TABLE t DROP extra, ADD extra INT AFTER id");
            lake.assertEqual(sidecar.http(), server, database);
        }
    }

    @Test
    void aTagShowsAllTablesAsOfOneCommit() throws Exception {
        try (Transfers transfers = new Transfers(server, database, 1);
                TestLake lake = new TestLake(TestLake.Kind.FOLDER);
                TestSidecar sidecar = start(lake);
                Background writes = new Background(transfers::step)) {
            for (int i = 0; i < 4; i++) {
                assertTotal(
                        lake,
                        database,
                        TestLake.awaitPublished(sidecar.http()).path("tag").asText());
            }
            assertThat(writes.steps()).isPositive();
        }
    }

    static void assertTotal(TestLake lake, String database, String tag) {
        long total = Stream.of("accounts", "ledger")
                .map(name -> lake.table(database, name))
                .flatMap(table ->
                        TestLake.rows(IcebergGenerics.read(table)
                                        .useSnapshot(table.snapshot(tag).snapshotId()))
                                .stream())
                .mapToLong(row -> (Long) row.get("cents"))
                .sum();
        assertThat(total).isEqualTo(Transfers.TOTAL);
    }

    @Test
    void rulesDecideWhatIsPublishedAndInWhatOrder() throws Exception {
        server.executeIn(
                database,
                "CREATE TABLE polled (id INT PRIMARY KEY, n INT)",
                "CREATE TABLE doomed (n INT)",
                "INSERT INTO polled VALUES (1, 1), (2, 1)");
        String rules = "[{name: %1$s.t, exclude_columns: [secret], order_by: [n]}, {name: %1$s.d, lake: false},"
                + " {name: %1$s.polled, mode: cursor, cursor: n, every: 200ms}, '%1$s.*']";
        try (TestLake lake = new TestLake(TestLake.Kind.FOLDER)
                        .with(Key.TABLES, rules.formatted(database))
                        .with(Key.LAKE_PREFIX, "Shard1_");
                TestSidecar sidecar = start(lake)) {
            String namespace = "shard1_" + database;
            assertThat(lake.rows(TableIdentifier.of(namespace, "t")))
                    .hasSize(10_000)
                    .allMatch(row -> !row.containsKey("secret"))
                    .isSortedAccordingTo(Comparator.comparing(row -> (Integer) row.get("n")));
            assertThat(lake.catalog().listTables(Namespace.of(namespace)))
                    .extracting(TableIdentifier::name)
                    .containsOnly("t", "polled", "doomed");

            server.executeIn(database, "DROP TABLE doomed", "UPDATE polled SET n = 5 WHERE id = 2");
            Await.untilPasses(() -> {
                assertThat(lake.rows(TableIdentifier.of(namespace, "polled")))
                        .extracting(row -> row.get("n"))
                        .containsExactlyInAnyOrder(1, 5);
                assertThat(files(lake.folder().resolve(namespace + "/doomed"))).isEmpty();
            });
            assertThat(sidecar.metric("sideduck_lake_lag_seconds")).isLessThan(60);
        }
    }

    private static List<String> files(Path folder) throws IOException {
        try (Stream<Path> all = Files.walk(folder)) {
            return all.filter(Files::isRegularFile)
                    .map(file -> file.toFile().getName())
                    .toList();
        }
    }

    @Test
    void boundsLetReadersSkipFilesButNoRows() throws Exception {
        server.executeIn(
                database,
                "CREATE TABLE b (id INT PRIMARY KEY, g POINT, f FLOAT, z DOUBLE, m DECIMAL(30,4), s VARCHAR(300), long_text TEXT, d DATE,"
                        + " dt DATETIME(6), ts TIMESTAMP(3) NULL, nothing INT) CHARACTER SET utf8mb4",
                "INSERT INTO b VALUES (-5, POINT(1, 2), 1.1, 0, -1.5, REPEAT('😀', 20), REPEAT('é', 300), '0001-01-01', '1000-01-01 00:00:00.000001', '1971-01-01', NULL),"
                        + " (7, NULL, -3.4e38, 1e-300, 12345678901234567890.0001, 'ｚ\\0', 'a', '9999-12-31', '9999-12-31 23:59:59.999999', '2037-01-01 00:00:00.5', NULL)");
        try (TestLake lake = new TestLake(TestLake.Kind.FOLDER);
                TestSidecar sidecar = start(lake)) {
            lake.assertEqual(sidecar.http(), server, database);
            Table table = lake.table(database, "b");
            InternalRecordWrapper internal =
                    new InternalRecordWrapper(table.schema().asStruct());
            try (CloseableIterable<Record> rows = IcebergGenerics.read(table).build()) {
                for (Record row : rows) {
                    for (int i = 0; i < row.size(); i++) {
                        Types.NestedField field = table.schema().columns().get(i);
                        Object value = internal.wrap(row).get(i, Object.class);
                        if (value == null || field.type().isPrimitiveType()) {
                            assertThat(table.newScan()
                                            .filter(
                                                    value == null
                                                            ? Expressions.isNull(field.name())
                                                            : Expressions.equal(field.name(), value))
                                            .planFiles())
                                    .as("%s", field)
                                    .hasSize(1);
                        }
                    }
                }
            }
            assertThat(List.of(
                            Expressions.greaterThan("id", 7),
                            Expressions.greaterThan("f", 1.1f),
                            Expressions.lessThan("m", new BigDecimal("-1.5000")),
                            Expressions.lessThan("s", "z"),
                            Expressions.lessThan("dt", "1000-01-01T00:00:00.000001"),
                            Expressions.greaterThan("ts", "2037-01-03T00:00:00+00:00"),
                            Expressions.notNull("nothing")))
                    .allSatisfy(
                            filter -> assertThat(table.newScan().filter(filter).planFiles())
                                    .isEmpty());
        }
    }

    @Test
    @Tag("soak")
    void compactionOfOneFileLeavesTheOthersAlone() throws Exception {
        try (TestLake lake = new TestLake(TestLake.Kind.FOLDER).with(Key.LAKE_EVERY, "1h");
                TestSidecar sidecar = new TestSidecar(server.sourceUrl(database), lake.settings())) {
            List<String> summaries = new ArrayList<>();
            for (String rows : List.of("false", "id <= 10", "id BETWEEN 6 AND 2505", "id = 1")) {
                server.executeIn(database, "UPDATE t SET n = n + 1 WHERE " + rows);
                publishAndVerify(sidecar.http());
                Map<String, String> summary =
                        lake.table(database, "t").currentSnapshot().summary();
                summaries.add(summary.get("added-records") + " " + summary.get("total-position-deletes"));
            }
            assertThat(summaries).containsExactly("10000 0", "10 10", "10000 0", "1 1");

            for (String rows : List.of("id = 20", "id > 7000")) {
                server.executeIn(database, "UPDATE t SET n = n + 1 WHERE " + rows);
                publishAndVerify(sidecar.http());
            }
            assertThat(lake.table(database, "t").currentSnapshot().summary())
                    .containsEntry("added-records", "9998")
                    .containsEntry("total-position-deletes", "0");
        }
    }

    /** Makes one round, with all that the source has committed. */
    static void publishAndVerify(Http sidecar) {
        Http.okJson(sidecar.post("/v1/query", Map.of("sql", "SELECT 1", "fresh", true)));
        JsonNode verified = Http.okJson(sidecar.post("/v1/verify/lake", Map.of()));
        assertThat(verified.path("state").asText()).as("%s", verified).isEqualTo("equal");
    }

    @Test
    @Tag("soak")
    void upkeepLeavesFewFilesAndTouchesOnlyItsOwn() throws Exception {
        try (TestLake lake = new TestLake(TestLake.Kind.FOLDER).with(Key.LAKE_EVERY, "50ms");
                ScratchDirectory data = new ScratchDirectory("lake-data")) {
            lake.with(Key.DATA, data.path().toString());
            try (TestSidecar sidecar = start(lake)) {
                for (int i = 1; i <= 10; i++) {
                    server.executeIn(database, "UPDATE t SET n = n + 1 WHERE id % 100 = " + i);
                    TestLake.awaitPublished(sidecar.http());
                }
            }
            Table table = lake.table(database, "t");
            assertThat(Integer.parseInt(table.currentSnapshot().summary().get("total-data-files")))
                    .isLessThan(6);
            assertThat(Integer.parseInt(table.currentSnapshot().summary().get("total-position-deletes")))
                    .isLessThanOrEqualTo(400);

            Path folder = lake.folder().resolve(database + "/t/data");
            String orphan = table.properties().get("sideduck.files") + "orphan.parquet";
            for (String name : List.of(orphan, "foreign.parquet")) {
                Files.setLastModifiedTime(Files.createFile(folder.resolve(name)), FileTime.fromMillis(0));
            }
            table.updateProperties()
                    .set(TableProperties.MAX_SNAPSHOT_AGE_MS, "200")
                    .commit();
            try (TestSidecar sidecar = start(lake)) {
                Await.untilPasses(() -> {
                    table.refresh();
                    assertThat(table.snapshots()).hasSize(1);
                    assertThat(table.refs()).hasSizeLessThan(8);
                    assertThat(files(folder))
                            .contains("foreign.parquet")
                            .doesNotContain(orphan)
                            .hasSizeLessThan(10);
                });
                lake.assertEqual(sidecar.http(), server, database);
            }
        }
    }
}
