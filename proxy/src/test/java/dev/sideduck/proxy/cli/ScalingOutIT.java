package dev.sideduck.proxy.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sideduck.testkit.Await;
import dev.sideduck.testkit.Http;
import dev.sideduck.testkit.MySqlServer;
import dev.sideduck.testkit.Programs;
import dev.sideduck.testkit.RunSql;
import dev.sideduck.testkit.SameAnswers;
import dev.sideduck.testkit.SideduckProcess;
import dev.sideduck.testkit.random.Background;
import dev.sideduck.testkit.random.Transfers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScalingOutIT {
    @TempDir
    Path directory;

    @Test
    void threeSidecarsSeededFromOneUnderWritesEndEqualAndReadNoTable() throws Exception {
        try (MySqlServer server = MySqlServer.start()) {
            String database = server.createDatabase("scale");
            server.executeIn(database, "CREATE TABLE visits (at DATETIME(6))");
            String source = server.sourceUrl(database);
            try (Transfers transfers = new Transfers(server, database, 7);
                    Connection root = server.connect(database);
                    SideduckProcess peer = new SideduckProcess(source).start();
                    SideduckProcess first = new SideduckProcess(source);
                    SideduckProcess second = new SideduckProcess(source);
                    SideduckProcess fromFile = new SideduckProcess(source)) {
                List<SideduckProcess> seeded = List.of(first, second, fromFile);
                String address = "http://127.0.0.1:" + peer.httpPort();
                String file = directory.resolve("shop.zip").toString();
                assertThat(tableReads(server, root, database, () -> peer.command("resync"), List.of(peer)))
                        .as("what a copy from MySQL leaves in the log")
                        .isNotEmpty();

                List<String> reads = tableReads(
                        server,
                        root,
                        database,
                        () -> {
                            try (Background writes = new Background(() -> {
                                transfers.step();
                                RunSql.execute(root, "INSERT INTO visits VALUES (NOW(6))");
                            })) {
                                assertThat(peer.command("backup", file).output())
                                        .contains("Wrote " + file);
                                first.flag("--seed-from", address).launch();
                                second.flag("--seed-from", address).launch();
                                fromFile.flag("--seed-from", file).launch();
                                seeded.forEach(sidecar -> sidecar.awaitReady(Await.PATIENCE));
                                long steps = writes.steps();
                                Await.until("more writes", () -> writes.steps() > steps + 50);
                            }
                        },
                        seeded);

                assertThat(reads).isEmpty();
                for (SideduckProcess sidecar : seeded) {
                    try (Connection copy = sidecar.connect(database)) {
                        new SameAnswers(root, copy).assertSameDatabase(database);
                    }
                    assertThat(sidecar.log()).contains("Seeded from").doesNotContain(MySqlServer.PASSWORD);
                    assertThat(sidecar.metric("sideduck_source_reconnects_total"))
                            .isZero();
                }
                assertParquetExport(peer, database);
            }
        }
    }

    /** The statements with which the replication account read the database's tables, until the sidecars are fresh. */
    private static List<String> tableReads(
            MySqlServer server, Connection root, String database, Runnable action, List<SideduckProcess> sidecars) {
        server.execute("TRUNCATE mysql.general_log", "SET GLOBAL log_output = 'TABLE', GLOBAL general_log = ON");
        action.run();
        sidecars.forEach(sidecar -> sidecar.query("SELECT COUNT(*) FROM visits"));
        server.execute("SET GLOBAL general_log = OFF");
        return RunSql.column(
                root,
                "SELECT CONVERT(argument USING utf8mb4) FROM mysql.general_log WHERE user_host LIKE '%"
                        + MySqlServer.USER + "%' AND argument LIKE '%FROM `" + database
                        + "`.%' AND argument NOT LIKE '% LIMIT 0'");
    }

    private void assertParquetExport(SideduckProcess peer, String database) throws Exception {
        Path folder = directory.resolve("lake");
        String visits =
                peer.query("SELECT COUNT(*) FROM visits").at("/rows/0/0").asText();

        Programs.Outcome outcome = peer.command("backup", "--format", "parquet", folder.toString());

        assertThat(outcome.exitCode()).as(outcome.output()).isZero();
        JsonNode tables =
                Http.json(Files.readString(folder.resolve("manifest.json"))).path("tables");
        assertThat(tables).anySatisfy(table -> {
            assertThat(table.path("file").asText()).isEqualTo(database + "/visits/data.parquet");
            assertThat(table.path("rows").asText()).isEqualTo(visits);
            assertThat(folder.resolve(table.path("file").asText()))
                    .hasSize(table.path("bytes").asLong());
        });
    }
}
