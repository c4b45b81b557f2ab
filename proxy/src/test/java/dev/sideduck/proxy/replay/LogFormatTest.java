package dev.sideduck.proxy.replay;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.mysql.syntax.SqlMode;
import dev.sideduck.mysql.syntax.Syntax;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Odd and broken input. {@link ReplayTest} has logs that a server wrote. */
class LogFormatTest {
    private static Workload read(byte[] log) throws IOException {
        Workload workload = new Workload(new Syntax(false, 80400, SqlMode.DEFAULT), "shop", 3);
        LogFormat.read(new ByteArrayInputStream(log), workload, bytes -> {});
        return workload;
    }

    private static Workload read(String log) throws IOException {
        return read(log.getBytes(UTF_8));
    }

    private static List<Sample> examples(Workload workload) {
        return workload.groups().stream()
                .flatMap(group -> group.examples().stream())
                .toList();
    }

    private static String slow(double seconds, String sql) {
        return "# User@Host: a[a] @ localhost []\n# Query_time: " + seconds + "  Lock_time: 0\nSET timestamp=1;\n" + sql
                + ";\n";
    }

    @Test
    void aFileIsSplitAsTheClientSplitsIt() throws IOException {
        Workload workload = read("""
                \uFEFF-- a comment; with a semicolon\r
                SELECT 'a;
                b' FROM t; USE other; SELECT 2 /* ; */;
                DELIMITER //
                CREATE PROCEDURE p() BEGIN SELECT 1; SELECT 3; END//
                DELIMITER ;
                not SQL at all;
                """);

        assertThat(workload.groups().stream().map(group -> group.shape().text()))
                .containsExactlyInAnyOrder(
                        "SELECT ? FROM t",
                        "USE other",
                        "SELECT ?",
                        "CREATE PROCEDURE p() BEGIN SELECT ?; SELECT ?; END");
        assertThat(examples(workload)).contains(new Sample("SELECT 2 /* ; */", "other", true));
        assertThat(workload.unreadableLines()).isEqualTo(1);
    }

    @Test
    void statementsWithoutSemicolonsHaveALineEach() throws IOException {
        assertThat(examples(read("SELECT a FROM t\nSELECT b FROM t\n"))).hasSize(2);
    }

    @Test
    void theSlowestCallIsTheFirstExample() throws IOException {
        StringBuilder log = new StringBuilder();
        for (int i = 0; i < 100; i++) {
            log.append(slow(i == 40 ? 9 : 1, "SELECT " + i));
        }

        Workload.Group group = read(log.toString()).groups().get(0);

        assertThat(group.seconds()).isEqualTo(108);
        assertThat(group.examples()).hasSize(3).first().extracting(Sample::sql).isEqualTo("SELECT 40;");
    }

    @Test
    void textThatWasCutOrIsNotUtf8IsNeverWhole() throws IOException {
        String log = slow(1, "SELECT 'é'") + slow(1, "SELECT 1 FROM t" + " ".repeat(3 << 20) + "FOR UPDATE");

        assertThat(examples(read(log.getBytes(ISO_8859_1)))).hasSize(2).noneMatch(Sample::whole);
    }

    @Test
    void endlessShapesKeepTheHeaviestAndTheTotals() throws IOException {
        StringBuilder log = new StringBuilder(slow(5, "SELECT heavy"));
        for (int i = 0; i < 10_000; i++) {
            log.append(slow(1, "SELECT c" + i + "x".repeat(1000)));
        }

        Workload workload = read(log.toString());

        assertThat(workload.groups().get(0).shape().text()).isEqualTo("SELECT heavy");
        assertThat(workload.unlistedCalls())
                .isPositive()
                .isEqualTo(10_001 - workload.groups().size());
    }

    @Test
    void aLogThatIsCutAnywhereGivesOnlyWholeStatements() throws IOException {
        String sql = "SELECT a\nFROM t\nFOR UPDATE";
        byte[] log = slow(1, sql).repeat(3).getBytes(UTF_8);
        for (int cut = 0; cut < log.length / 3; cut++) {
            assertThat(examples(read(Arrays.copyOfRange(log, cut, log.length - cut))))
                    .as("cut by %d", cut)
                    .containsExactly(new Sample(sql + ";", "shop", true));
        }
    }

    @Test
    void anUnfinishedGzipFileGivesWhatItHas() throws IOException {
        byte[] whole = ReplayTest.gzip((slow(1, "SELECT 1").repeat(50) + "SELECT").getBytes(UTF_8));

        Workload workload = read(Arrays.copyOf(whole, whole.length - 9));

        assertThat(workload.groups().get(0).calls()).isGreaterThan(40);
        assertThat(workload.unreadableLines()).isPositive();
    }

    @Test
    void strayLinesAreCountedAndCostNoStatement() throws IOException {
        Workload workload = read(slow(1, "SELECT a") + "stray\nlines\n" + slow(1, "SELECT b"));

        assertThat(examples(workload)).extracting(Sample::sql).containsExactly("SELECT a;", "SELECT b;");
        assertThat(workload.unreadableLines()).isEqualTo(2);
    }

    @Test
    void noiseIsCounted() throws IOException {
        Random random = new Random(1);
        for (String start : List.of("", slow(1, "SELECT 1"), "2027-01-01T00:00:00.000000Z\t    9 Quit\t\n")) {
            byte[] noise = new byte[100_000];
            random.nextBytes(noise);

            assertThat(read(start + new String(noise, UTF_8)).unreadableLines()).isPositive();
        }
    }
}
