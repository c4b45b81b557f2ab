package dev.sideduck.replicator.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.replicator.Sidecar;
import dev.sideduck.testkit.Await;
import dev.sideduck.testkit.MySqlServer;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommitPacingTest {
    private static final long MILLISECOND = 1_000_000;

    @ParameterizedTest
    @CsvSource({"1, 100", "20, 180", "50, 200", "100, 300", "900, 600"})
    void restsLongerAfterMoreWork(long work, long rest) {
        CommitPacing pace = new CommitPacing(0);
        assertThat(pace.restLeft(0)).isZero();

        pace.worked(0, work * MILLISECOND);
        assertThat(pace.restLeft(work * MILLISECOND)).isEqualTo(rest * MILLISECOND);
    }

    @Test
    void aTrickleThatNobodyWaitsForArrivesWhole() {
        MySqlServer server = MySqlServer.shared();
        String database = server.createDatabase("pace");
        server.executeIn(database, "CREATE TABLE t (id INT PRIMARY KEY)");
        try (Sidecar sidecar = new Sidecar(server, database).start().awaitFresh()) {
            server.executeIn(
                    database,
                    IntStream.range(0, 200)
                            .mapToObj(id -> "INSERT INTO t VALUES (" + id + ")")
                            .toArray(String[]::new));
            Await.untilPasses(() -> assertThat(sidecar.query("SELECT count(*) FROM " + database + ".t"))
                    .containsExactly(List.of("200")));
        }
    }
}
