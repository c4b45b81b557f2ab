package dev.sideduck.proxy.lake;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.proxy.config.Key;
import dev.sideduck.testkit.LakeEngine;
import dev.sideduck.testkit.MySqlServer;
import dev.sideduck.testkit.Scenario;
import dev.sideduck.testkit.SideduckProcess;
import dev.sideduck.testkit.random.Transfers;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.apache.iceberg.aws.s3.S3FileIO;
import org.apache.iceberg.catalog.TableIdentifier;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Real Trino and Spark read the lake from S3 and a REST catalog, and compact it. {@code .ci/engines} runs this. */
@Tag("engines")
class LakeEnginesIT {
    private static final String KILLED = "killed";

    @Test
    void bothEnginesReadWhatMySqlHolds() throws Exception {
        try (MySqlServer server = MySqlServer.start("--max-allowed-packet=256M");
                TestLake lake = new TestLake(TestLake.Kind.REST).with(Key.LAKE_EVERY, "1ms");
                SideduckProcess sideduck = lake.process(server.sourceUrl(""))) {
            server.execute("CREATE DATABASE " + KILLED);
            LakeTest.fill(server, KILLED);
            LakeIT.killRepeatedly(sideduck, lake, server, KILLED, Integer.getInteger("kills", 50));
            sideduck.process().kill();

            List<Scenario> scenarios = LakeScenariosTest.setUp(server, scenario -> true);
            TestLake.awaitPublished(sideduck.flag("--lake-every", "10s")
                    .launch()
                    .awaitReady(Duration.ofMinutes(10))
                    .http());
            scenarios.forEach(scenario -> server.runScript(scenario.database(), scenario.live()));
            LakeOracle oracle = new LakeOracle(server, TestLake.awaitPublished(sideduck.http()));
            List<String> databases = Stream.concat(
                            Stream.of(KILLED), scenarios.stream().map(Scenario::database))
                    .toList();
            sideduck.process().kill();

            try (LakeEngine trino = LakeEngine.trino(trinoCatalog(lake));
                    LakeEngine spark = LakeEngine.spark(sparkCatalog(lake))) {
                Map<String, Reader> readers = Map.of("Trino", new Reader(trino, "\""), "Spark", new Reader(spark, "`"));
                Assertions.assertAll(readers.entrySet().stream()
                        .flatMap(reader -> databases.stream()
                                .map(database -> () -> Assertions.assertAll(
                                        reader.getKey(),
                                        () -> oracle.assertEqual(database, reader.getValue()::rows)))));
                assertTagIsOneCommit(
                        readers.values(), oracle.status().path("tag").asText());

                for (String deletes : List.of("positions", "vectors")) {
                    sideduck.flag("--lake-deletes", deletes)
                            .flag("--tables", KILLED + ".*")
                            .flag("--lake-every", "1h");
                    assertCompactionsAreBuiltOn(
                            server,
                            sideduck,
                            lake,
                            readers.values(),
                            () -> trino.rows("ALTER TABLE killed.t EXECUTE optimize"));
                    assertCompactionsAreBuiltOn(
                            server,
                            sideduck,
                            lake,
                            readers.values(),
                            () -> spark.rows(
                                    "CALL lake.system.rewrite_data_files(table => 'killed.t', options => map('rewrite-all', 'true'))"));
                }
            }
        }
    }

    private record Reader(LakeEngine engine, String quote) {
        List<Map<String, Object>> rows(TableIdentifier table) {
            return engine.rows("SELECT * FROM lake." + quoted(table.namespace().level(0)) + "." + quoted(table.name()));
        }

        private String quoted(String name) {
            return quote + name.replace(quote, quote + quote) + quote;
        }
    }

    private static void assertTagIsOneCommit(Collection<Reader> readers, String tag) {
        String sql =
                "SELECT (SELECT sum(cents) FROM lake.killed.accounts FOR VERSION AS OF '%1$s') + (SELECT coalesce(sum(cents), 0) FROM lake.killed.ledger FOR VERSION AS OF '%1$s') AS total";
        readers.forEach(reader ->
                assertThat(reader.engine().rows(sql.formatted(tag))).containsExactly(Map.of("total", Transfers.TOTAL)));
    }

    /** Rounds run only when a verification asks for one, so that the engine's commit meets no other. */
    private static void assertCompactionsAreBuiltOn(
            MySqlServer server, SideduckProcess sideduck, TestLake lake, Collection<Reader> readers, Runnable compact) {
        sideduck.start();
        do {
            changeAndPublish(server, sideduck);
        } while (lake.table(KILLED, "t")
                .currentSnapshot()
                .summary()
                .get("total-data-files")
                .equals("1"));
        compact.run();
        changeAndPublish(server, sideduck);
        LakeOracle oracle = new LakeOracle(server, sideduck.status().path("lake"));
        sideduck.process().kill();
        readers.forEach(reader -> oracle.assertEqual(KILLED, reader::rows));
        Table table = lake.table(KILLED, "t");
        assertThat(table.currentSnapshot().summary()).containsEntry("added-records", "20");
        assertThat(table.snapshot(table.currentSnapshot().parentId()).operation())
                .isEqualTo("replace");
    }

    private static void changeAndPublish(MySqlServer server, SideduckProcess sideduck) {
        server.executeIn(KILLED, "UPDATE t SET n = n + 1 WHERE id % 500 = 0");
        LakeTest.publishAndVerify(sideduck.http());
    }

    private static Map<String, String> trinoCatalog(TestLake lake) {
        return Map.of(
                "iceberg.catalog.type",
                "rest",
                "iceberg.rest-catalog.uri",
                lake.rest().address(),
                "fs.s3.enabled",
                "true",
                "s3.endpoint",
                S3Server.endpoint(S3Server.PORT),
                "s3.path-style-access",
                "true",
                "s3.region",
                S3Server.REGION,
                "s3.aws-access-key",
                S3Server.KEY_ID,
                "s3.aws-secret-key",
                S3Server.SECRET);
    }

    private static Map<String, String> sparkCatalog(TestLake lake) {
        Map<String, String> catalog = new HashMap<>(S3Server.properties(S3Server.PORT));
        catalog.remove("http-client.type");
        catalog.putAll(Map.of("type", "rest", "uri", lake.rest().address(), "io-impl", S3FileIO.class.getName()));
        return catalog;
    }
}
