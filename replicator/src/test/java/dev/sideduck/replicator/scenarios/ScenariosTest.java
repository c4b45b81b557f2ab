package dev.sideduck.replicator.scenarios;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.Sidecar;
import dev.sideduck.testkit.Flavor;
import dev.sideduck.testkit.MySqlServer;
import dev.sideduck.testkit.RunSql;
import dev.sideduck.testkit.Scenario;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Plays all scenarios side by side, each in a database of its own, and compares every value with the source's. */
class ScenariosTest {
    private final Flavor flavor = Flavor.selected();
    private final Map<Scenario, IllegalStateException> rejections = new HashMap<>();
    private MySqlServer mysql;
    private Sidecar sidecar;
    private List<Scenario> scenarios;

    @AfterEach
    void stop() {
        sidecar.close();
        mysql.close();
    }

    @TestFactory
    Stream<DynamicTest> live() throws Exception {
        setUp(flavor.gtidOptions());
        sidecar.start().awaitFresh();
        return playLiveParts();
    }

    /** Every event is then read with a definition that the source has since changed. */
    @TestFactory
    Stream<DynamicTest> behind() throws Exception {
        setUp(List.of());
        sidecar.start().awaitFresh().stop();
        return playLiveParts();
    }

    @TestFactory
    Stream<DynamicTest> copy() throws Exception {
        setUp(List.of());
        return playLiveParts();
    }

    /** MySQL 9 is made to leave cascades out of the binlog, as older servers do. */
    @TestFactory
    Stream<DynamicTest> liveWithOtherServerSettings() throws Exception {
        setUp(
                switch (flavor) {
                    case MYSQL_9 ->
                        List.of("--gtid-mode=OFF", "--innodb-native-foreign-keys=ON", "--binlog-row-metadata=FULL");
                    case MYSQL_8_4, MYSQL_8_0 -> List.of("--binlog-row-metadata=FULL", "--binlog-checksum=NONE");
                    case MYSQL_5_7 -> List.of("--binlog-checksum=NONE");
                    case MARIADB_11 ->
                        List.of("--binlog-row-metadata=FULL", "--log-bin-compress", "--log-bin-compress-min-len=10");
                });
        sidecar.start().awaitFresh();
        return playLiveParts();
    }

    private void setUp(List<String> options) throws Exception {
        List<String> all = new ArrayList<>(List.of("--max-allowed-packet=256M"));
        all.addAll(options);
        mysql = MySqlServer.start(flavor, all);
        sidecar = new Sidecar(mysql, null);
        boolean gtids = hasGtids(options);
        scenarios =
                Scenario.all(Path.of(ScenariosTest.class
                                        .getResource("savepoints.sql")
                                        .toURI())
                                .getParent())
                        .stream()
                        .filter(scenario -> scenario.runsOn(flavor)
                                && (gtids || !scenario.text().contains("gtid_next")))
                        .toList();
        for (Scenario scenario : scenarios) {
            mysql.execute("CREATE DATABASE " + RunSql.quote(scenario.database()) + " CHARACTER SET utf8mb4");
            play(scenario, scenario.setUp());
        }
    }

    private boolean hasGtids(List<String> options) {
        return options.contains("--gtid-mode=ON") || (flavor == Flavor.MYSQL_9 && options.isEmpty());
    }

    private Stream<DynamicTest> playLiveParts() {
        scenarios.forEach(scenario -> play(scenario, scenario.live()));
        if (sidecar.replicator() == null) {
            sidecar.start();
        }
        sidecar.awaitFresh();
        return scenarios.stream().map(scenario -> dynamicTest(scenario.name(), () -> check(scenario)));
    }

    /** A script that the server rejects fails only its own scenario. */
    private void play(Scenario scenario, String script) {
        try {
            mysql.runScript(scenario.database(), script);
        } catch (IllegalStateException e) {
            rejections.putIfAbsent(scenario, e);
        }
    }

    private void check(Scenario scenario) {
        if (rejections.containsKey(scenario)) {
            throw rejections.get(scenario);
        }
        sidecar.assertEqual(mysql, scenario.database());
        assertThat(sidecar.copiedAgain())
                .filteredOn(table -> table.database().equals(scenario.database()))
                .map(TableName::table)
                .as("tables copied again")
                .isSubsetOf(scenario.mayCopy());
    }
}
