package dev.sideduck.proxy.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sideduck.testkit.Await;
import dev.sideduck.testkit.MySqlServer;
import dev.sideduck.testkit.Programs;
import dev.sideduck.testkit.SideduckProcess;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Faults that need the sidecar in a process of its own. */
class ProcessFaultsIT {
    private final MySqlServer mysql = MySqlServer.shared();
    private final String database = mysql.createDatabase("process");
    private final SideduckProcess sideduck = new SideduckProcess(mysql.sourceUrl(database));

    @AfterEach
    void stop() {
        sideduck.close();
        mysql.execute("DROP DATABASE " + database);
    }

    @Test
    void ignoresTheJvmsEncodingLocaleAndZone() throws SQLException {
        String row = "'ıİ é 🦆', '€', 'İ', '2022-03-27 02:30:00', '2022-10-30 02:30:00', 1234.5)";
        mysql.runScript(database, """
                SET NAMES utf8mb4, time_zone = '-09:30';
                CREATE TABLE İtems (ID INT PRIMARY KEY, s TEXT, l CHAR(1) CHARSET latin1, e ENUM('İ'), ts TIMESTAMP NULL,
                  dt DATETIME, d DECIMAL(6,1)) CHARSET utf8mb4;
                INSERT INTO İtems VALUES (1,\s""" + row);
        sideduck.env("LANG", "C")
                .env("LC_ALL", "C")
                .jvmOptions(
                        "-Dfile.encoding=ISO-8859-1",
                        "-Duser.language=tr",
                        "-Duser.country=TR",
                        "-Duser.timezone=Europe/Berlin")
                .start();
        mysql.runScript(database, "SET NAMES utf8mb4; INSERT INTO İtems VALUES (2, " + row + """
                ; alter table İtems modify id bigint, add tıtle tinytext, add i varchar(3) not null default 'é';
                """);
        Copies.assertSame(mysql, sideduck, database);
        assertCopiedOnce();
    }

    @Test
    void appliesATransactionFiveTimesTheHeap() {
        mysql.executeIn(database, "CREATE TABLE scans (id INT AUTO_INCREMENT PRIMARY KEY, b LONGBLOB)");
        sideduck.jvmOptions("-Xmx96m").start();
        String insert = "INSERT INTO scans (b) VALUES (REPEAT(LEFT(SHA2(RAND(), 256), 32), 10 * 1024 * 32));";
        mysql.runScript(database, "BEGIN;" + String.join("", Collections.nCopies(48, insert)) + "COMMIT;");
        String query = "SELECT COUNT(*), SUM(OCTET_LENGTH(b)) FROM scans";
        assertThat(sideduck.query(Map.of("sql", query, "dialect", "duckdb", "fresh", true, "timeout", "120s"))
                        .at("/rows/0")
                        .toString())
                .isEqualTo("[48," + 48 * 10 * 1024 * 1024 + "]");
        assertCopiedOnce();
    }

    @Test
    void resumesAfterBeingFrozenDuringALargeWrite() throws SQLException, InterruptedException {
        try (MySqlServer impatient = MySqlServer.start("--net-write-timeout=1");
                SideduckProcess frozen = new SideduckProcess(impatient.sourceUrl("shop"))) {
            impatient.execute("CREATE DATABASE shop", "CREATE TABLE shop.notes (body LONGTEXT)");
            String pid = Long.toString(frozen.start().process().pid());
            Programs.output(List.of("sh", "-c", "kill -STOP " + pid), "");
            impatient.runScript("shop", "INSERT INTO notes VALUES (REPEAT('x', 1000000));".repeat(20));
            Thread.sleep(3000);
            Programs.output(List.of("sh", "-c", "kill -CONT " + pid), "");
            Copies.assertSame(impatient, frozen, "shop");
        }
    }

    /** A limit on the size of files fails writes as a full disk does, and takes no privilege. */
    @Test
    void saysThatTheDiskIsFullAndRecoversWhenThereIsRoom() throws SQLException {
        assumeTrue(Programs.onPath("prlimit").isPresent());
        mysql.executeIn(database, "CREATE TABLE notes (body LONGTEXT)", "INSERT INTO notes VALUES ('first')");
        sideduck.start();
        limitFileSize("1000000");
        mysql.runScript(database, "INSERT INTO notes VALUES (REPEAT(LEFT(SHA2(RAND(), 256), 32), 20000));".repeat(8));
        Await.untilPasses(
                () -> assertThat(sideduck.status().path("problem").asText()).containsPattern("(?i)disk|space"));
        assertThat(sideduck.query(Map.of("sql", "SELECT COUNT(*) FROM notes WHERE body = 'first'"))
                        .at("/rows/0/0")
                        .asInt())
                .isOne();
        limitFileSize("unlimited");
        Await.untilPasses(() -> Copies.assertSame(mysql, sideduck, database));
        assertCopiedOnce();
    }

    private void limitFileSize(String bytes) {
        Programs.output(
                List.of("prlimit", "--pid", Long.toString(sideduck.process().pid()), "--fsize=" + bytes + ":"), "");
    }

    private void assertCopiedOnce() {
        assertThat(sideduck.status().findValuesAsText("copies")).containsExactly("1");
    }
}
