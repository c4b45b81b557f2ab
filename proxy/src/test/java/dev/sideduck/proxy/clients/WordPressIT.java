package dev.sideduck.proxy.clients;

import static dev.sideduck.testkit.MySqlServer.PASSWORD;
import static dev.sideduck.testkit.MySqlServer.USER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.testkit.MySqlServer;
import dev.sideduck.testkit.SideduckProcess;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** WordPress lists the same posts, terms, comments and users from the copy as from MySQL. */
@Tag("clients")
class WordPressIT {
    @Test
    void readsItsContent() throws Exception {
        MySqlServer mysql = MySqlServer.shared();
        String database = mysql.createDatabase("wordpress");
        try (ClientPrograms programs = new ClientPrograms()) {
            programs.run("php", "wordpress.php", "install", mysql.port(), database, "root", "");
            String onMySql = programs.run("php", "wordpress.php", "read", mysql.port(), database, USER, PASSWORD);
            assertThat(onMySql).contains("抹茶", "Новости");

            try (SideduckProcess sideduck = new SideduckProcess(mysql.sourceUrl(database)).start()) {
                Outputs.assertSame(
                        onMySql,
                        programs.run("php", "wordpress.php", "read", sideduck.mysqlPort(), database, USER, PASSWORD));
            }
        }
    }

    @Test
    void runsWithSideduckAsItsOnlyEndpoint() throws Exception {
        MySqlServer mysql = MySqlServer.shared();
        String database = mysql.createDatabase("wordpress");
        try (ClientPrograms programs = new ClientPrograms();
                SideduckProcess sideduck = new SideduckProcess(mysql.sourceUrl(database))
                        .flag("--proxy-url", "mysql://root@" + MySqlServer.HOST + ":" + mysql.port())
                        .start()) {
            assertThat(programs.run("php", "wordpress.php", "install", sideduck.mysqlPort(), database, USER, PASSWORD))
                    .isEmpty();
            assertThat(sideduck.query("SELECT ID FROM wp_posts").path("rows")).hasSizeGreaterThan(60);

            Outputs.assertSame(
                    programs.run("php", "wordpress.php", "read", mysql.port(), database, USER, PASSWORD),
                    programs.run("php", "wordpress.php", "read", sideduck.mysqlPort(), database, USER, PASSWORD));
        }
    }
}
