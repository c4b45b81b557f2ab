package dev.sideduck.proxy.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sideduck.testkit.Await;
import dev.sideduck.testkit.FaultProxy;
import dev.sideduck.testkit.Flavor;
import dev.sideduck.testkit.MySqlServer;
import dev.sideduck.testkit.RunSql;
import dev.sideduck.testkit.SideduckProcess;
import dev.sideduck.testkit.random.Background;
import dev.sideduck.testkit.random.RandomWorkload;
import dev.sideduck.testkit.random.Transfers;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Kills the sidecar and cuts its connections under random writes, schema changes and copies. Meanwhile a reader adds
 * up balances that transfers keep constant. {@code -Dseed} and {@code -Dfaults} vary the long run.
 */
class ChaosIT {
    private static final int FAULTS_PER_COMPARISON = 25;
    private static final int BULK_DOUBLINGS = 15;

    private final AtomicLong totalsRead = new AtomicLong();
    private int cutsDuringCopies;
    private int killsDuringCopies;

    @Test
    void staysExactThroughAFewFaults() throws Exception {
        run(1, 3);
    }

    @Test
    @Tag("soak")
    void staysExactThroughHundredsOfFaults() throws Exception {
        run(Long.getLong("seed", 2), Integer.getInteger("faults", 200));
    }

    private void run(long seed, int faults) throws Exception {
        Random random = new Random(seed);
        try (MySqlServer mysql =
                        MySqlServer.start(Flavor.selected(), Flavor.selected().gtidOptions());
                FaultProxy proxy = new FaultProxy(mysql.port());
                SideduckProcess sideduck = new SideduckProcess(MySqlServer.sourceUrl(proxy.port(), ""))) {
            mysql.execute("CREATE DATABASE bank", "CREATE DATABASE mixed CHARSET utf8mb4", "CREATE DATABASE bulk");
            fillBulk(mysql);
            try (Transfers transfers = new Transfers(mysql, "bank", seed);
                    RandomWorkload workload = new RandomWorkload(mysql, "mixed", seed)) {
                sideduck.jvmOptions("-XX:TieredStopAtLevel=1").start();
                for (int done = 0; done < faults; done += FAULTS_PER_COMPARISON) {
                    try (Background paying = paced(transfers::step);
                            Background changing = paced(workload::step);
                            Background reading = paced(() -> readTotal(sideduck, transfers))) {
                        for (int i = done; i < Math.min(faults, done + FAULTS_PER_COMPARISON); i++) {
                            cutAndKill(mysql, proxy, sideduck, random);
                            assertThat(paying.steps() + changing.steps() + reading.steps())
                                    .isPositive();
                        }
                    }
                    sideduck.query(Map.of(
                            "sql", "SELECT 1 FROM bulk.keyed, bulk.keyless LIMIT 1", "fresh", true, "timeout", "120s"));
                    Copies.assertSame(mysql, sideduck, "bank", "mixed", "bulk");
                    System.out.println(
                            "equal after " + Math.min(faults, done + FAULTS_PER_COMPARISON) + " of each fault");
                }
                assertThat(totalsRead.get()).isPositive();
                // New copies would hide that a kill had left the file unreadable.
                assertThat(sideduck.dataDirectory()).isDirectoryNotContaining("glob:**/damaged-*");
                System.out.printf(
                        "seed %d: %d kills (%d during copies), %d cuts (%d during copies), %d writes, %d schema changes, %d totals%n",
                        seed,
                        faults,
                        killsDuringCopies,
                        faults,
                        cutsDuringCopies,
                        workload.writes(),
                        workload.schemaChanges(),
                        totalsRead.get());
            }
        }
    }

    private void cutAndKill(MySqlServer mysql, FaultProxy proxy, SideduckProcess sideduck, Random random) {
        Await.until("a connection to cut", () -> isConnected(sideduck));
        // A write logged as a statement starts new copies of the bulk tables, which then supply the bytes.
        boolean copying = random.nextInt(3) == 0;
        int bytes = copying ? 100_000 + random.nextInt(600_000) : 1 + random.nextInt(10_000);
        long cutAt = proxy.bytesToClients() + bytes;
        proxy.cutAfter(bytes);
        mysql.executeIn(
                "bulk",
                "SET binlog_format = " + (copying ? "STATEMENT" : "ROW"),
                "UPDATE keyed SET n = n + 1 WHERE id % 97 = 0");
        Await.until("the cut", () -> proxy.bytesToClients() >= cutAt);
        cutsDuringCopies += isCopying(sideduck) ? 1 : 0;
        LockSupport.parkNanos(Duration.ofMillis(random.nextInt(500)).toNanos());
        killsDuringCopies += isCopying(sideduck) ? 1 : 0;
        sideduck.process().kill();
        proxy.heal();
        sideduck.launch().awaitListening();
    }

    private static boolean isConnected(SideduckProcess sideduck) {
        return sideduck.status().get("state").asText().matches("(?i)streaming|copying");
    }

    private static boolean isCopying(SideduckProcess sideduck) {
        return sideduck.status().get("tables").findValuesAsText("state").stream()
                .anyMatch(state -> !state.equalsIgnoreCase("live"));
    }

    private void readTotal(SideduckProcess sideduck, Transfers transfers) {
        JsonNode answer;
        try {
            answer = sideduck.query(Map.of("sql", transfers.totalQuery(), "dialect", "duckdb"));
        } catch (RuntimeException | AssertionError down) {
            return;
        }
        assertThat(answer.at("/rows/0/0").asLong()).isEqualTo(Transfers.TOTAL);
        totalsRead.incrementAndGet();
    }

    private static void fillBulk(MySqlServer mysql) throws SQLException {
        try (Connection connection = mysql.connect("bulk")) {
            RunSql.execute(
                    connection,
                    "CREATE TABLE keyed (id INT PRIMARY KEY, n INT, pad VARCHAR(40))",
                    "INSERT INTO keyed VALUES (0, 0, 'first')");
            for (int i = 0; i < BULK_DOUBLINGS; i++) {
                RunSql.execute(
                        connection, "INSERT INTO keyed SELECT id + " + (1 << i) + ", n, CONCAT('row ', id) FROM keyed");
            }
            RunSql.execute(connection, "CREATE TABLE keyless AS SELECT n, pad FROM keyed");
        }
    }

    /** Leaves the sidecar a share of a small machine. */
    private static Background paced(Runnable step) {
        return new Background(() -> {
            step.run();
            LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
        });
    }
}
