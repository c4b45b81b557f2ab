package dev.sideduck.replicator.scenarios;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.sideduck.replicator.Sidecar;
import dev.sideduck.testkit.Flavor;
import dev.sideduck.testkit.MySqlServer;
import dev.sideduck.testkit.random.Background;
import dev.sideduck.testkit.random.RandomWorkload;
import java.sql.SQLException;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Random schemas, writes and schema changes, with the source as the oracle. {@code -Dseed} and {@code -Dseeds} vary the long run. */
class RandomTrafficTest {
    private static final int STEPS = 300;
    private static final int STEPS_PER_ROUND = 50;
    private static MySqlServer mysql;

    @BeforeAll
    static void startServer() {
        // Cascades that the server leaves out of the binlog are the harder case.
        mysql = Flavor.selected() == Flavor.MYSQL_9
                ? MySqlServer.start("--innodb-native-foreign-keys=ON")
                : MySqlServer.start();
    }

    @AfterAll
    static void stopServer() {
        mysql.close();
    }

    @ParameterizedTest
    @ValueSource(longs = {0, 1, 2})
    void staysExact(long seed) throws SQLException {
        run(seed);
    }

    static LongStream manySeeds() {
        return LongStream.iterate(Long.getLong("seed", 100), seed -> seed + 1).limit(Long.getLong("seeds", 150));
    }

    @ParameterizedTest
    @MethodSource("manySeeds")
    @Tag("soak")
    void staysExactForManySeeds(long seed) throws SQLException {
        run(seed);
    }

    /**
     * A third of the seeds compare at each schema change, before a later copy can hide a mistake; a third fall behind; a
     * third have their tables rewritten all the time.
     */
    private static void run(long seed) throws SQLException {
        String database = mysql.createDatabase("random");
        try (RandomWorkload workload = new RandomWorkload(mysql, database, seed);
                Sidecar sidecar = new Sidecar(mysql, database).start()) {
            try (Background rewriting = seed % 3 == 2 ? new Background(sidecar::rewriteAll) : null) {
                for (int step = 1; step <= STEPS; step++) {
                    boolean redefined = workload.step();
                    boolean roundEnds = step % STEPS_PER_ROUND == 0;
                    if (roundEnds && sidecar.replicator() == null) {
                        sidecar.start();
                    }
                    if (roundEnds || (redefined && seed % 3 == 0)) {
                        sidecar.assertEqual();
                    }
                    if (roundEnds && seed % 3 == 1) {
                        sidecar.stop();
                    }
                }
                assertThat(rewriting == null || rewriting.steps() > 0).isTrue();
            } catch (AssertionError e) {
                assumeFalse(workload.lostForeignKey(), "the source no longer obeys its own foreign key");
                throw new AssertionError(e.getMessage() + "\nafter:\n" + workload.recentStatements(), e);
            }
            assertThat(workload.writes()).isPositive();
        } finally {
            mysql.execute("DROP DATABASE " + database);
        }
    }
}
