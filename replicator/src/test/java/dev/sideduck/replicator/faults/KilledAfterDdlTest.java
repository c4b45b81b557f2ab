package dev.sideduck.replicator.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.replicator.Sidecar;
import dev.sideduck.replicator.TableRule;
import dev.sideduck.testkit.MySqlServer;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class KilledAfterDdlTest {
    private static final List<String> COLUMNS = List.of(
            "JSON",
            "JSON NOT NULL",
            "GEOMETRY",
            "INT DEFAULT -1",
            "BIT(9) DEFAULT 257",
            "FLOAT DEFAULT 0.1",
            "DECIMAL(9,2) DEFAULT 1.5",
            "DECIMAL(65,0) DEFAULT 7",
            "DECIMAL(65,30) DEFAULT -1.5",
            "VARCHAR(9) DEFAULT 'é\\0'",
            "ENUM('a') NOT NULL",
            "BINARY(2) DEFAULT 'a'",
            "DATE NOT NULL",
            "DATETIME DEFAULT '2020-01-01'",
            "TIMESTAMP NULL DEFAULT '2020-01-01'",
            "TIMESTAMP NOT NULL DEFAULT 0",
            "TIME DEFAULT '-30:00:00'");

    @Test
    void theLogOfAddedColumnsOfEveryTypeIsReplayed() throws IOException {
        MySqlServer server = MySqlServer.shared();
        String database = server.createDatabase("killed");
        server.executeIn(database, "CREATE TABLE t (id INT PRIMARY KEY)", "INSERT INTO t VALUES (1)");
        TableRule withHistory = new TableRule("*", TableRule.Mode.BINLOG, List.of(), null, null, null, true);
        try (Sidecar running =
                        new Sidecar(server, database).rules(withHistory).start().awaitFresh();
                Sidecar restarted = new Sidecar(server, database).rules(withHistory)) {
            for (int i = 0; i < COLUMNS.size(); i++) {
                server.executeIn(database, "SET sql_mode = ''", "ALTER TABLE t ADD c" + i + " " + COLUMNS.get(i));
            }
            server.executeIn(database, "SET sql_mode = ''", "INSERT INTO t (id) VALUES (2)");
            running.awaitFresh().replicator().pause();

            running.copyFilesTo(restarted);
            restarted.start().replicator().resume();

            assertThat(restarted.dataDirectory()).isDirectoryNotContaining("glob:**/damaged-*");
            restarted.assertEqual();
            assertThat(restarted.query("SELECT id FROM \"" + database + "\".t__history WHERE _operation = 'insert'"))
                    .containsExactly(List.of("2"));
        }
    }
}
