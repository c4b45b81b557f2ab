package dev.sideduck.proxy.lake;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sideduck.proxy.TestSidecar;
import dev.sideduck.proxy.config.Key;
import dev.sideduck.testkit.Await;
import dev.sideduck.testkit.FaultProxy;
import dev.sideduck.testkit.Http;
import dev.sideduck.testkit.MySqlServer;
import dev.sideduck.testkit.ScratchDirectory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Other writers, lost answers and outages lose and double nothing. */
class LakeFaultsTest {
    private final MySqlServer server = MySqlServer.shared();
    private final String database = server.createDatabase("lake_faults");

    @BeforeEach
    void fill() {
        LakeTest.fill(server, database);
    }

    private TestSidecar start(TestLake lake) {
        return new TestSidecar(server.sourceUrl(database), lake.settings());
    }

    private void change(int id) {
        server.executeIn(
                database,
                "BEGIN",
                "UPDATE t SET n = n + 1 WHERE id IN (1, " + id + ")",
                "DELETE FROM t WHERE id = 1 + " + id,
                "COMMIT");
    }

    private static JsonNode status(TestSidecar sidecar) {
        return Http.okJson(sidecar.http().get("/v1/status")).path("lake");
    }

    private void assertLastCommitWasSmall(TestLake lake) {
        assertThat(Integer.parseInt(
                        lake.table(database, "t").currentSnapshot().summary().get("added-records")))
                .isLessThan(100);
    }

    @Test
    void aCommitWhoseAnswerIsLostCountsOnce() throws Exception {
        try (TestLake lake = new TestLake(TestLake.Kind.REST);
                TestSidecar sidecar = start(lake)) {
            TestLake.awaitPublished(sidecar.http());
            lake.rest().answersToLose.set(Integer.MAX_VALUE);
            change(10);
            Await.until(
                    "the commit",
                    () -> lake.table(database, "t").currentSnapshot().parentId() != null);
            Await.until(
                    "the report", () -> status(sidecar).path("problem").asText().contains("The answer was lost"));
            lake.rest().answersToLose.set(0);
            change(20);
            lake.assertEqual(sidecar.http(), server, database);
            assertLastCommitWasSmall(lake);
        }
    }

    @Test
    @Tag("soak")
    void anOutageOfStorageHoldsUpNothingElse() throws Exception {
        try (FaultProxy storage = new FaultProxy(S3Server.PORT);
                TestLake lake = new TestLake(TestLake.Kind.JDBC).reachStorageAt(storage.port());
                TestSidecar sidecar = start(lake)) {
            TestLake.awaitPublished(sidecar.http());
            storage.refuse();
            change(10);
            Await.until("the report", () -> status(sidecar).hasNonNull("problem"));
            assertThat(status(sidecar).toString()).doesNotContain(S3Server.SECRET);
            change(20);
            assertThat(Http.okJson(sidecar.http()
                                    .post("/v1/query", Map.of("sql", "SELECT COUNT(*) FROM t", "fresh", true)))
                            .at("/rows/0/0")
                            .asInt())
                    .isEqualTo(9998);
            storage.heal();
            lake.assertEqual(sidecar.http(), server, database);
            assertLastCommitWasSmall(lake);
        }
    }

    @Test
    void aTableOfSomeoneElseIsLeftAlone() throws Exception {
        try (TestLake lake = new TestLake(TestLake.Kind.FOLDER)) {
            TableIdentifier name = TableIdentifier.of(database, "t");
            lake.catalog().createTable(name, new Schema(Types.NestedField.optional(1, "theirs", Types.LongType.get())));
            try (TestSidecar sidecar = start(lake)) {
                Await.untilPasses(() ->
                        assertThat(status(sidecar).findValuesAsText("state")).containsExactly("published", "failing"));
                assertThat(status(sidecar).path("problem").asText())
                        .contains("Sideduck did not create it", "lake_prefix");
                assertThat(lake.table(database, "t").schema().findField("theirs"))
                        .isNotNull();
                assertThat(lake.table(database, "t").snapshots()).isEmpty();

                lake.catalog().dropTable(name);
                lake.assertEqual(sidecar.http(), server, database);
            }
        }
    }

    @Test
    void anotherEnginesCompactionIsBuiltOnAndItsDeleteIsUndone() throws Exception {
        try (TestLake lake = new TestLake(TestLake.Kind.REST);
                TestSidecar sidecar = start(lake)) {
            TestLake.awaitPublished(sidecar.http());
            change(10);
            TestLake.awaitPublished(sidecar.http());
            // It comes between the sidecar's reading of the table and its commit, whose positions are then wrong.
            CountDownLatch compacted = new CountDownLatch(1);
            lake.rest().beforeCommit = () -> {
                if (compacted.getCount() > 0) {
                    change(20);
                    compact(lake.table(database, "t"));
                    compacted.countDown();
                }
            };
            change(30);
            compacted.await();
            lake.assertEqual(sidecar.http(), server, database);
            assertLastCommitWasSmall(lake);

            lake.table(database, "t")
                    .newDelete()
                    .deleteFromRowFilter(Expressions.alwaysTrue())
                    .commit();
            TestLake.awaitPublished(sidecar.http());
            lake.assertEqual(sidecar.http(), server, database);
        }
    }

    /** Writes the rows to one file in the opposite order, with parquet-java. */
    private static void compact(Table table, Consumer<List<Record>> edit) {
        List<Record> rows = new ArrayList<>();
        RewriteFiles rewrite =
                table.newRewrite().validateFromSnapshot(table.currentSnapshot().snapshotId());
        try (CloseableIterable<Record> records =
                        IcebergGenerics.read(table).project(table.schema()).build();
                CloseableIterable<FileScanTask> tasks = table.newScan().planFiles()) {
            records.forEach(row -> rows.add(row.copy()));
            Collections.reverse(rows);
            edit.accept(rows);
            DataWriter<Record> writer = Parquet.writeData(table.io()
                            .newOutputFile(table.locationProvider().newDataLocation(UUID.randomUUID() + ".parquet")))
                    .forTable(table)
                    .createWriterFunc(GenericParquetWriter::create)
                    .build();
            try (writer) {
                rows.forEach(writer::write);
            }
            tasks.forEach(task -> rewrite.deleteFile(task.file()));
            rewrite.addFile(writer.toDataFile()).commit();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void compact(Table table) {
        compact(table, rows -> {});
    }

    @Test
    @Tag("soak")
    void verifyFindsAWrongValueAndRepairsIt() throws Exception {
        try (TestLake lake = new TestLake(TestLake.Kind.JDBC);
                TestSidecar sidecar = start(lake)) {
            TestLake.awaitPublished(sidecar.http());
            compact(lake.table(database, "t"), rows -> rows.get(5).setField("note", "wrong"));
            assertThat(Http.okJson(sidecar.http().post("/v1/verify/lake", Map.of()))
                            .findValuesAsText("outcome"))
                    .containsExactly("equal", "different");
            assertThat(Http.okJson(sidecar.http().post("/v1/verify/lake", Map.of("repair", true)))
                            .findValuesAsText("outcome"))
                    .containsExactly("equal", "repaired");
            lake.assertEqual(sidecar.http(), server, database);
        }
    }

    @Test
    @Tag("soak")
    void changesMadeWhileTheLakeWasOffArrive() throws Exception {
        try (TestLake lake = new TestLake(TestLake.Kind.FOLDER);
                ScratchDirectory data = new ScratchDirectory("lake-data")) {
            lake.with(Key.DATA, data.path().toString());
            try (TestSidecar sidecar = start(lake)) {
                TestLake.awaitPublished(sidecar.http());
            }
            try (TestSidecar sidecar = new TestSidecar(
                    server.sourceUrl(database), Map.of(Key.DATA, data.path().toString()))) {
                server.executeIn(database, "UPDATE t SET n = 77 WHERE id = 5");
                Http.okJson(sidecar.http().post("/v1/query", Map.of("sql", "SELECT n FROM t LIMIT 1", "fresh", true)));
            }
            try (TestSidecar sidecar = start(lake)) {
                lake.assertEqual(sidecar.http(), server, database);
            }
        }
    }

    @Test
    @Tag("soak")
    void aSecondSidecarStandsByAndTakesOver() throws Exception {
        try (TestLake lake = new TestLake(TestLake.Kind.FOLDER);
                TestSidecar first = start(lake)) {
            TestLake.awaitPublished(first.http());
            try (TestSidecar second = start(lake)) {
                change(10);
                lake.assertEqual(second.http(), server, database);
                assertThat(status(second).findValuesAsText("state")).containsOnly("standby");
                first.sidecar().replica().lake().orElseThrow().close();
                change(20);
                lake.assertEqual(second.http(), server, database);
                assertThat(status(second).findValuesAsText("state")).containsOnly("published");
            }
        }
    }

    @Test
    @Tag("soak")
    void anotherSourceNeverTakesOver() throws Exception {
        try (TestLake lake = new TestLake(TestLake.Kind.FOLDER);
                MySqlServer shard = MySqlServer.start()) {
            try (TestSidecar sidecar = start(lake)) {
                TestLake.awaitPublished(sidecar.http());
            }
            shard.execute("CREATE DATABASE " + database, "CREATE TABLE " + database + ".t (n INT)");
            try (TestSidecar sidecar = new TestSidecar(shard.sourceUrl(database), lake.settings())) {
                Await.until(
                        "the refusal",
                        () -> status(sidecar).path("problem").asText().contains("another source"));
            }
            assertThat(lake.rows(TableIdentifier.of(database, "t"))).hasSize(10_000);
        }
    }
}
