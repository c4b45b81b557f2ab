package dev.sideduck.proxy.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.testkit.FaultProxy;
import dev.sideduck.testkit.MySqlServer;
import dev.sideduck.testkit.RunSql;
import dev.sideduck.testkit.SameAnswers;
import dev.sideduck.testkit.SideduckProcess;
import dev.sideduck.testkit.random.Background;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Transfers keep a sum constant in each of many groups of tables, of which readers see one at a time, so that most changes
 * wait in the log. {@code -Dseed} and {@code -Dkills} vary the long run.
 */
class ManyTablesIT {
    private static final int GROUPS = 20;
    private static final List<String> KEYS = List.of("PRIMARY KEY", "", "UNIQUE");
    private static final int ROWS = 5;

    private final MySqlServer mysql = MySqlServer.shared();
    private final String database = mysql.createDatabase("many");
    private SideduckProcess sideduck;

    @Test
    void everyAnswerIsOfOneCommitThroughAKill() throws Exception {
        run(1, 1);
    }

    @Test
    @Tag("soak")
    void everyAnswerIsOfOneCommitThroughManyKills() throws Exception {
        run(Long.getLong("seed", 2), Integer.getInteger("kills", 50));
    }

    private void run(long seed, int kills) throws Exception {
        createTables();
        Random random = new Random(seed);
        Random payments = new Random(seed);
        try (FaultProxy network = new FaultProxy(mysql.port());
                Connection source = mysql.connect(database);
                SideduckProcess process = new SideduckProcess(MySqlServer.sourceUrl(network.port(), database))) {
            sideduck = process.jvmOptions("-XX:TieredStopAtLevel=1").start();
            try (Background paying = new Background(() -> transfer(source, payments))) {
                for (int kill = 0; kill < kills; kill++) {
                    readSomeGroups(random);
                    sideduck.process().kill();
                    network.refuse();
                    sideduck.launch().awaitListening();
                    readSomeGroups(random);
                    network.heal();
                    sideduck.query(Map.of("sql", "SELECT 1 FROM t0_0", "fresh", true, "timeout", "100s"));
                }
                readSomeGroups(random);
                assertThat(paying.steps()).isPositive();
            }
            try (Connection copy = sideduck.connect(database)) {
                new SameAnswers(source, copy).assertSameDatabase(database);
            }
            assertThat(sideduck.status().findValuesAsText("copies")).containsOnly("1");
        }
        mysql.execute("DROP DATABASE " + database);
    }

    private void createTables() {
        List<String> statements = new ArrayList<>();
        for (int group = 0; group < GROUPS; group++) {
            for (int part = 0; part < KEYS.size(); part++) {
                statements.add("CREATE TABLE t%d_%d (id INT NOT NULL %s, cents BIGINT, note VARCHAR(20) CHARSET latin1)"
                        .formatted(group, part, KEYS.get(part)));
                statements.add("INSERT INTO t%d_%d (id, cents) VALUES (0, 0), (1, 0), (2, 0), (3, 0), (4, 0)"
                        .formatted(group, part));
            }
        }
        mysql.executeIn(database, statements.toArray(String[]::new));
    }

    private static void transfer(Connection source, Random random) {
        String update =
                "UPDATE t" + random.nextInt(GROUPS) + "_%d SET cents = cents + %d, note = 'Zürich' WHERE id = %d";
        int cents = 1 + random.nextInt(1000);
        RunSql.execute(
                source,
                "BEGIN",
                update.formatted(random.nextInt(KEYS.size()), cents, random.nextInt(ROWS)),
                update.formatted(random.nextInt(KEYS.size()), -cents, random.nextInt(ROWS)),
                "COMMIT");
        LockSupport.parkNanos(Duration.ofMillis(2).toNanos());
    }

    /** Each way of reading gets a group that no other has had applied. */
    private void readSomeGroups(Random random) throws SQLException {
        List<Integer> groups =
                new ArrayList<>(IntStream.range(0, GROUPS).boxed().toList());
        Collections.shuffle(groups, random);
        try (Connection connection = sideduck.connect(database)) {
            for (int i = 0; i < GROUPS / 2; i++) {
                String prefix = "t" + groups.get(i) + "_";
                List<String> sums = IntStream.range(0, KEYS.size())
                        .mapToObj(part -> "SELECT SUM(cents) FROM " + prefix + part)
                        .toList();
                RunSql.execute(connection, "SET sideduck_dialect = " + (i % 4 < 2 ? "'mysql'" : "'duckdb'"));
                if (i % 2 == 0) {
                    assertThat(RunSql.value(connection, "SELECT (" + String.join(") + (", sums) + ")"))
                            .isEqualTo("0");
                } else {
                    assertThat(sumInATransaction(connection, sums, random)).isZero();
                }
            }
        }
    }

    /** The pauses let the writer apply tables that the transaction has yet to read. */
    private static long sumInATransaction(Connection connection, List<String> sums, Random random) {
        RunSql.execute(connection, "START TRANSACTION");
        long total = 0;
        for (String sum : sums) {
            total += Long.parseLong(RunSql.value(connection, sum));
            LockSupport.parkNanos(Duration.ofMillis(random.nextInt(60)).toNanos());
        }
        RunSql.execute(connection, "COMMIT");
        return total;
    }
}
