package dev.sideduck.replicator.modes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.replicator.ReplicaStatus;
import dev.sideduck.replicator.Sidecar;
import dev.sideduck.replicator.TableRule;
import dev.sideduck.replicator.copy.Writers;
import dev.sideduck.testkit.MySqlServer;
import dev.sideduck.testkit.RunSql;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SelectionTest {
    private final MySqlServer server = MySqlServer.shared();
    private final String database = server.createDatabase("selection");
    private final Sidecar sidecar = new Sidecar(server, database);

    @AfterEach
    void close() {
        sidecar.close();
    }

    private TableRule rule(String table, String... excluded) {
        return new TableRule(database + "." + table, TableRule.Mode.BINLOG, List.of(excluded));
    }

    private List<String> copies() {
        sidecar.assertEqual();
        return sidecar.replicator().status().tables().stream()
                .map(table -> table.name().table() + table.copies())
                .toList();
    }

    @Test
    void changingTheSelectionCopiesOnlyWhatItMust() {
        server.executeIn(
                database,
                "CREATE TABLE a (id INT PRIMARY KEY, x INT)",
                "CREATE TABLE b (id INT PRIMARY KEY, x INT)",
                "CREATE TABLE c LIKE a",
                "CREATE TABLE d LIKE a",
                "INSERT INTO a VALUES (1, 1)",
                "INSERT INTO b VALUES (1, 1)");
        sidecar.rules(rule("a"), rule("b", "x"), rule("c")).start();
        assertThat(copies()).containsExactly("a1", "b1", "c1");

        sidecar.stop().rules(rule("a", "X"), rule("b"), rule("d")).start();
        assertThat(copies()).containsExactly("a1", "b2", "d1");
        assertThat(sidecar.query("SELECT table_name, column_count FROM duckdb_tables() WHERE schema_name = '" + database
                        + "' ORDER BY 1"))
                .containsExactly(List.of("a", "1"), List.of("b", "2"), List.of("d", "2"));
    }

    @Test
    void anExcludedValueNeverReachesTheDisk() throws IOException {
        server.executeIn(database, "CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, secret TEXT, kept TEXT)");
        try (Writers unused = new Writers(
                server, database, 1, random -> "INSERT INTO t VALUES (NULL, 'do-not-store', 'please-store')")) {
            sidecar.rules(rule("t", "secret")).start().awaitFresh();
        }
        server.executeIn(
                database,
                "XA START 'x'",
                "INSERT INTO t VALUES (NULL, 'do-not-store', 'prepared-row')",
                "XA END 'x'",
                "XA PREPARE 'x'",
                "XA COMMIT 'x'");
        sidecar.assertEqual();
        StringBuilder disk = new StringBuilder();
        try (Stream<Path> files = Files.list(sidecar.dataDirectory())) {
            for (Path file :
                    files.filter(path -> path.toString().contains("duckdb")).toList()) {
                disk.append(Files.readString(file, StandardCharsets.ISO_8859_1));
            }
        }
        assertThat(disk.indexOf("prepared-row")).isPositive();
        assertThat(disk.indexOf("do-not-store")).isNegative();
    }

    @Test
    void namesThatDuckDbWouldConfuseStayApartAndPlainDuckDbOpensTheFile() throws SQLException {
        server.executeIn(
                database,
                "CREATE TABLE Twin (id INT)",
                "CREATE TABLE twin (id INT)",
                "INSERT INTO Twin VALUES (1)",
                "INSERT INTO twin VALUES (2), (3)",
                "CREATE TABLE _sideduck_copy_1 (id INT)",
                "CREATE TABLE plain SELECT 5 AS n");
        sidecar.start().assertEqual();
        assertThat(sidecar.replicator().status().tables())
                .extracting(ReplicaStatus.Table::rows)
                .containsExactly(1L, 0L, 1L, 2L);
        sidecar.stop();
        try (Connection plain = DriverManager.getConnection(
                "jdbc:duckdb:" + sidecar.dataDirectory().resolve("sideduck_replica.duckdb"))) {
            assertThat(RunSql.value(plain, "FROM " + database + ".plain")).isEqualTo("5");
        }
    }
}
