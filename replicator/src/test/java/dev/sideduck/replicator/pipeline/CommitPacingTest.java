package dev.sideduck.replicator.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.replicator.Sidecar;
import dev.sideduck.testkit.Await;
import dev.sideduck.testkit.MySqlServer;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CommitPacingTest {
    private static final long MILLISECOND = 1_000_000;

    @Test
    void restsNineTimesTheWorkUpToAFifthOfASecond() {
        CommitPacing pace = new CommitPacing(0);
        assertThat(pace.restLeft(0)).isZero();

        pace.worked(0, 2 * MILLISECOND);
        assertThat(pace.restLeft(2 * MILLISECOND)).isEqualTo(18 * MILLISECOND);

        pace.worked(5 * MILLISECOND, 5 * MILLISECOND);
        assertThat(pace.restLeft(5 * MILLISECOND)).isEqualTo(15 * MILLISECOND);

        pace.worked(20 * MILLISECOND, 900 * MILLISECOND);
        assertThat(pace.restLeft(900 * MILLISECOND)).isEqualTo(200 * MILLISECOND);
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
