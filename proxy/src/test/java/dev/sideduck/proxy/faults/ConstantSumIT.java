package dev.sideduck.proxy.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.testkit.Await;
import dev.sideduck.testkit.Http;
import dev.sideduck.testkit.MySqlServer;
import dev.sideduck.testkit.Programs;
import dev.sideduck.testkit.RunSql;
import dev.sideduck.testkit.SameAnswers;
import dev.sideduck.testkit.SideduckProcess;
import dev.sideduck.testkit.random.Background;
import dev.sideduck.testkit.random.Transfers;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Transfers keep a sum across two tables constant, and every answer has to show it, whatever is done to the copy
 * meanwhile. {@code -Dseed} and {@code -Drounds} vary the long run.
 */
class ConstantSumIT {
    private static final String MEMORY = "922MiB";
    private static final long POD_KIBIBYTES = 1 << 20;
    private static final String[] TABLES = {"accounts", "ledger"};

    private final MySqlServer mysql = MySqlServer.shared();
    private final String database = mysql.createDatabase("sum");
    private final AtomicLong sums = new AtomicLong();
    private final AtomicLong refusals = new AtomicLong();
    private final Phase changingDefinition = new Phase();
    private final Phase restarting = new Phase();

    @TempDir
    Path directory;

    private Random random;
    private SideduckProcess sideduck;
    private Transfers transfers;
    private int serial;

    @Test
    void holdsThroughOneOfEachDisturbance() throws Exception {
        run(1, 1, 12, false);
    }

    @Test
    @Tag("soak")
    void holdsThroughHundredsOfDisturbances() throws Exception {
        run(Long.getLong("seed", 2), Integer.getInteger("rounds", 40), 17, true);
    }

    private void run(long seed, int rounds, int doublings, boolean thorough) throws Exception {
        random = new Random(seed);
        try (Transfers payments = new Transfers(mysql, database, seed);
                SideduckProcess process = new SideduckProcess(mysql.sourceUrl(database))) {
            transfers = payments;
            addEmptyAccounts(doublings);
            sideduck = process.flag("--memory", MEMORY)
                    .jvmOptions("-XX:TieredStopAtLevel=1")
                    .start();
            List<Await.Check> disturbances = new ArrayList<>(
                    List.of(this::resync, this::changeDefinition, this::repair, this::export, this::killWhileCopying));
            if (thorough) {
                disturbances.addAll(List.of(this::seedAnother, this::killAfterDdl, this::killWhileRepairing));
            }
            try (Background paying = paced(transfers::step, 10);
                    Background http = paced(this::readOverHttp, 15);
                    Background jdbc = paced(this::readInATransaction, 60)) {
                for (int round = 0; round < rounds; round++) {
                    Collections.shuffle(disturbances, random);
                    for (Await.Check disturbance : disturbances) {
                        disturbance.run();
                        awaitFresh(sideduck);
                        long seen = sums.get();
                        Await.until(
                                "more answers",
                                () -> paying.steps() + http.steps() + jdbc.steps() > 0 && sums.get() > seen + 3);
                    }
                }
            }
            assertWithinThePod();
            try (Connection source = mysql.connect(database);
                    Connection copy = sideduck.connect(database)) {
                new SameAnswers(source, copy).assertSameDatabase(database);
            }
            System.out.printf(
                    "seed %d: %d disturbances, %s sums, %s refusals%n",
                    seed, rounds * disturbances.size(), sums, refusals);
        }
        mysql.execute("DROP DATABASE " + database);
    }

    /** They make a copy last long enough to be seen. */
    private void addEmptyAccounts(int doublings) {
        execute(
                "ALTER TABLE accounts ADD note VARCHAR(200) CHARSET utf8mb4",
                "INSERT INTO accounts VALUES (1000, 0, '')");
        for (int i = 0; i < doublings; i++) {
            execute("INSERT INTO accounts SELECT id + " + (1 << i)
                    + ", 0, CONCAT('Счёт 口座 ', SHA2(id, 256)) FROM accounts WHERE id >= 1000");
        }
    }

    private void resync() {
        Object request = random.nextBoolean() ? Map.of() : Map.of("tables", List.of(database + "." + anyTable()));
        Http.okJson(sideduck.http().post("/v1/resync", request));
    }

    private void changeDefinition() throws Exception {
        changingDefinition.during(() -> {
            needCopy();
            awaitFresh(sideduck);
        });
    }

    private void needCopy() {
        if (random.nextInt(3) == 0) {
            execute(
                    "SET binlog_format = STATEMENT",
                    "UPDATE accounts SET note = 'by statement " + ++serial + "' WHERE id = 1001");
        } else {
            String alter = "ALTER TABLE " + anyTable() + " MODIFY cents ";
            execute(alter + "DECIMAL(30, 2) NOT NULL", alter + "BIGINT NOT NULL");
        }
    }

    private void repair() {
        startRepair();
        Await.until(
                "the repair",
                () -> Http.okJson(sideduck.http().get("/v1/verify")).findValuesAsText("state").stream()
                        .noneMatch(state -> state.matches("queued|running")));
    }

    /** Hides changes from the binlog that leave the sum alone. */
    private void startRepair() {
        execute(
                "SET sql_log_bin = 0",
                "UPDATE accounts SET note = 'unlogged " + ++serial + "' WHERE id >= 1000 AND id % 500 = 7",
                "INSERT INTO ledger VALUES (0)");
        assertThat(sideduck.http()
                        .post("/v1/verify", Map.of("repair", true, "throttled", false))
                        .statusCode())
                .isLessThan(300);
    }

    private void export() throws SQLException {
        Path folder = directory.resolve("export-" + ++serial);
        resync();
        backUp("--format", "parquet", folder.toString());
        try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:")) {
            String sum = "(SELECT COALESCE(SUM(cents), 0) FROM '" + folder.resolve(database) + "/%s/*.parquet')";
            assertTotal(RunSql.value(duckDb, "SELECT " + sum.formatted(TABLES[0]) + " + " + sum.formatted(TABLES[1])));
        }
    }

    private void seedAnother() {
        String file = directory.resolve("backup-" + ++serial + ".zip").toString();
        resync();
        backUp(file);
        try (SideduckProcess second = new SideduckProcess(mysql.sourceUrl(database))) {
            second.flag("--memory", MEMORY).flag("--seed-from", file).start();
            assertTotal(second.query(Map.of("sql", transfers.totalQuery()))
                    .at("/rows/0/0")
                    .asText());
            assertTotal(second.query(transfers.totalQuery()).at("/rows/0/0").asText());
            assertThat(second.log()).contains("Seeded from");
        }
    }

    private void backUp(String... arguments) {
        List<String> command = new ArrayList<>(List.of("backup"));
        command.addAll(List.of(arguments));
        Programs.Outcome outcome = sideduck.command(command.toArray(String[]::new));
        assertThat(outcome.exitCode()).as(outcome.output()).isZero();
    }

    private void killWhileCopying() throws Exception {
        resync();
        kill();
    }

    private void killAfterDdl() throws Exception {
        changingDefinition.during(() -> {
            needCopy();
            kill();
            awaitFresh(sideduck);
        });
    }

    private void killWhileRepairing() throws Exception {
        startRepair();
        kill();
        awaitFresh(sideduck);
        repair();
    }

    private void kill() throws Exception {
        LockSupport.parkNanos(Duration.ofMillis(random.nextInt(400)).toNanos());
        assertWithinThePod();
        restarting.during(() -> {
            sideduck.process().kill();
            sideduck.launch().awaitListening();
        });
    }

    private void readOverHttp() {
        long definition = changingDefinition.mark();
        long restart = restarting.mark();
        String dialect = sums.get() % 2 == 0 ? "mysql" : "duckdb";
        try {
            HttpResponse<String> response =
                    sideduck.http().post("/v1/query", Map.of("sql", transfers.totalQuery(), "dialect", dialect));
            if (response.statusCode() == 200) {
                assertTotal(Http.json(response.body()).at("/rows/0/0").asText());
            } else {
                assertRefusal(definition, response.body());
            }
        } catch (UncheckedIOException e) {
            assertThat(restarting.overlaps(restart)).as("%s", e).isTrue();
        }
    }

    /** Reads each table with a statement of its own. */
    private void readInATransaction() {
        long definition = changingDefinition.mark();
        long restart = restarting.mark();
        try (Connection connection = sideduck.connect(database)) {
            RunSql.execute(connection, "START TRANSACTION");
            BigDecimal total = BigDecimal.ZERO;
            for (String table : TABLES) {
                total = total.add(
                        new BigDecimal(RunSql.value(connection, "SELECT COALESCE(SUM(cents), 0) FROM " + table)));
            }
            assertTotal(total.toString());
        } catch (SQLException | IllegalStateException e) {
            if (!restarting.overlaps(restart)) {
                assertRefusal(definition, e.getMessage());
            }
        }
    }

    private void assertTotal(String total) {
        assertThat(new BigDecimal(total)).isEqualByComparingTo(BigDecimal.valueOf(Transfers.TOTAL));
        sums.incrementAndGet();
    }

    private void assertRefusal(long mark, String message) {
        assertThat(changingDefinition.overlaps(mark))
                .as("a refusal without DDL: %s", message)
                .isTrue();
        assertThat(message).containsAnyOf(database + ".accounts", database + ".ledger");
        refusals.incrementAndGet();
    }

    private void assertWithinThePod() throws IOException {
        Path status = Path.of("/proc", Long.toString(sideduck.process().pid()), "status");
        for (String line : Files.exists(status) ? Files.readAllLines(status) : List.<String>of()) {
            if (line.startsWith("VmHWM")) {
                assertThat(Long.parseLong(line.replaceAll("\\D", ""))).isLessThan(POD_KIBIBYTES);
            }
        }
    }

    private void awaitFresh(SideduckProcess process) {
        assertTotal(process.query(Map.of("sql", transfers.totalQuery(), "fresh", true, "timeout", "100s"))
                .at("/rows/0/0")
                .asText());
    }

    private String anyTable() {
        return TABLES[random.nextInt(TABLES.length)];
    }

    private void execute(String... statements) {
        mysql.executeIn(database, statements);
    }

    private static Background paced(Runnable step, int pauseMillis) {
        return new Background(() -> {
            step.run();
            LockSupport.parkNanos(Duration.ofMillis(pauseMillis).toNanos());
        });
    }

    /** Tells a reader whether its query ran, at least in part, during some work. The count is odd while that runs. */
    private static final class Phase {
        private final AtomicLong count = new AtomicLong();

        void during(Await.Check work) throws Exception {
            count.incrementAndGet();
            work.run();
            count.incrementAndGet();
        }

        long mark() {
            return count.get();
        }

        boolean overlaps(long mark) {
            return mark % 2 == 1 || count.get() != mark;
        }
    }
}
