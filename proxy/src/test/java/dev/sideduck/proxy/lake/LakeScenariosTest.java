package dev.sideduck.proxy.lake;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.proxy.TestSidecar;
import dev.sideduck.proxy.config.Key;
import dev.sideduck.testkit.Http;
import dev.sideduck.testkit.MySqlServer;
import dev.sideduck.testkit.RunSql;
import dev.sideduck.testkit.Scenario;
import dev.sideduck.testkit.random.RandomWorkload;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The replicator's scenarios and random workloads, read back from the lake. */
class LakeScenariosTest {
    static final Path SCENARIOS = Path.of("../replicator/src/test/resources/dev/sideduck/replicator/scenarios");
    private static final String QUICK =
            "zero-dates|keyless-duplicates|foreign-key-cascade|primary-key-update|truncate-table|unsigned-integers"
                    + "|wide-decimals|geometry-values|vector-column|negative-and-long-time|float-precision|rename-.*|identifier-case"
                    + "|quoted-identifiers|bit-columns|awkward-strings|ancient-and-far-dates|type-widening|drop-and-recreate";

    @Test
    void typesAndDefinitionsArrive() throws Exception {
        run(TestLake.Kind.FOLDER, scenario -> scenario.name().matches(QUICK));
    }

    @Test
    @Tag("soak")
    void allScenariosArrive() throws Exception {
        run(TestLake.Kind.REST, scenario -> true);
    }

    private static void run(TestLake.Kind kind, Predicate<Scenario> wanted) throws Exception {
        try (MySqlServer server = MySqlServer.start();
                TestLake lake = new TestLake(kind).with(Key.LAKE_EVERY, "1s")) {
            List<Scenario> scenarios = setUp(server, wanted);
            try (TestSidecar sidecar = new TestSidecar(server.sourceUrl(""), lake.settings())) {
                TestLake.awaitPublished(sidecar.http());
                scenarios.forEach(scenario -> server.runScript(scenario.database(), scenario.live()));
                LakeOracle oracle = new LakeOracle(server, TestLake.awaitPublished(sidecar.http()));
                Assertions.assertAll(
                        scenarios.stream().map(scenario -> () -> oracle.assertEqual(scenario.database(), lake::rows)));
                assertThat(Http.okJson(sidecar.http().post("/v1/verify/lake", Map.of()))
                                .path("tables"))
                        .isNotEmpty()
                        .allSatisfy(table -> assertThat(table.path("outcome").asText())
                                .as("%s", table)
                                .isEqualTo("equal"));
                assertNothingWasMissed(sidecar);
            }
        }
    }

    static List<Scenario> setUp(MySqlServer server, Predicate<Scenario> wanted) throws IOException {
        List<Scenario> scenarios = Scenario.all(SCENARIOS).stream()
                .filter(wanted)
                .filter(scenario -> scenario.runsOn(server.flavor()))
                .toList();
        for (Scenario scenario : scenarios) {
            server.execute("CREATE DATABASE " + RunSql.quote(scenario.database()) + " CHARACTER SET utf8mb4");
            server.runScript(scenario.database(), scenario.setUp());
        }
        return scenarios;
    }

    /** A table that fails is written anew, which would hide the fault. */
    private static void assertNothingWasMissed(TestSidecar sidecar) {
        assertThat(sidecar.metric("sideduck_lake_failures_total")).isZero();
    }

    @ParameterizedTest
    @CsvSource({"positions, 1", "vectors, 2"})
    void randomWritesAndDefinitionsArrive(String deletes, long seed) throws Exception {
        MySqlServer server = MySqlServer.shared();
        String database = server.createDatabase("lake_random");
        try (RandomWorkload workload = new RandomWorkload(server, database, Long.getLong("seed", 0) + seed);
                TestLake lake = new TestLake(TestLake.Kind.FOLDER)
                        .with(Key.LAKE_DELETES, deletes)
                        .with(Key.LAKE_EVERY, "100ms");
                TestSidecar sidecar = new TestSidecar(server.sourceUrl(database), lake.settings())) {
            for (int round = 0; round < Integer.getInteger("rounds", 2); round++) {
                for (int step = 0; step < 25; step++) {
                    workload.step();
                }
                lake.assertEqual(sidecar.http(), server, database);
            }
            assertNothingWasMissed(sidecar);
        }
    }
}
