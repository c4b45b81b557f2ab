package dev.sideduck.proxy.clients;

import static dev.sideduck.testkit.MySqlServer.PASSWORD;
import static dev.sideduck.testkit.MySqlServer.USER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.testkit.MySqlServer;
import dev.sideduck.testkit.SideduckProcess;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Matomo archives the same reports with Sideduck as its {@code [database_reader]} as on MySQL alone. */
@Tag("clients")
class MatomoIT {
    @Test
    void archivesSegmentedReports() throws Exception {
        MySqlServer mysql = MySqlServer.shared();
        String database = mysql.createDatabase("matomo");
        try (ClientPrograms programs = new ClientPrograms();
                SideduckProcess sideduck = new SideduckProcess(mysql.sourceUrl(database)).start()) {
            // Sideduck is already running, so the tables and the visits reach it through the binlog.
            programs.run("php", "matomo.php", "install", mysql.port(), database);
            assertThat(programs.run("php", "matomo.php", "track", mysql.port(), database))
                    .isEqualTo("120 visits\n");
            String alone = programs.run("php", "matomo.php", "report", mysql.port(), database);
            assertThat(alone).contains("抹茶", "東京");

            sideduck.query("SELECT COUNT(*) FROM " + database + ".matomo_log_visit");
            String withReader = programs.run(
                    "php", "matomo.php", "report", mysql.port(), database, sideduck.mysqlPort(), USER, PASSWORD);

            Outputs.assertSame(alone, withReader);
            assertThat(sideduck.metric("sideduck_queries_total")).isGreaterThan(200);
        }
    }
}
