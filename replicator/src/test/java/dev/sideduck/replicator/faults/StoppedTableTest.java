package dev.sideduck.replicator.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.ReplicaStatus;
import dev.sideduck.replicator.ReplicaView;
import dev.sideduck.replicator.Sidecar;
import dev.sideduck.replicator.TableRule;
import dev.sideduck.replicator.TableStoppedException;
import dev.sideduck.replicator.service.Replicator;
import dev.sideduck.testkit.Await;
import dev.sideduck.testkit.MySqlServer;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A table with a row that the budget cannot hold. */
class StoppedTableTest {
    private static final String LONG_ROW = "INSERT INTO docs VALUES (2, REPEAT('é', 9000000))";

    private final MySqlServer mysql = MySqlServer.shared();
    private final String database = mysql.createDatabase("stopped");
    private final Sidecar sidecar = new Sidecar(mysql, database).bufferBytes(1 << 20);
    private final TableName docs = new TableName(database, "docs");
    private final TableName small = new TableName(database, "small");

    @BeforeEach
    void createTables() {
        mysql.executeIn(
                database,
                "CREATE TABLE small (id INT PRIMARY KEY)",
                "CREATE TABLE docs (id INT PRIMARY KEY, body LONGTEXT) CHARSET utf8mb4",
                "INSERT INTO docs VALUES (1, 'a')");
    }

    @AfterEach
    void stop() {
        sidecar.close();
        mysql.execute("DROP DATABASE " + database);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void stopsAloneAndComesBackOnceTheRowIsGone(boolean beforeFirstCopy) throws Exception {
        if (!beforeFirstCopy) {
            sidecar.start().awaitFresh();
        }
        mysql.executeIn(database, LONG_ROW, "INSERT INTO small VALUES (1)");
        if (beforeFirstCopy) {
            sidecar.start();
        }
        Replicator replicator = sidecar.replicator();
        assertThatThrownBy(() -> replicator.awaitFresh(System.nanoTime(), table -> true, Await.PATIENCE))
                .isInstanceOf(TableStoppedException.class)
                .hasMessageContainingAll(docs.toString(), "raise memory");
        assertThat(sidecar.table("docs").state()).isEqualTo(ReplicaStatus.TableState.STOPPED);
        assertThat(replicator.status().problem()).contains(docs + " is stopped");
        assertThat(replicator.isReady()).isTrue();

        mysql.executeIn(database, "INSERT INTO small VALUES (2)");
        replicator.awaitFresh(System.nanoTime(), small::equals, Await.PATIENCE);
        assertThat(sidecar.table("small").rows()).isEqualTo(2);
        assertThat(replicator.latest().mismatch(List.of(docs, small)).isPresent())
                .isEqualTo(!beforeFirstCopy);

        mysql.executeIn(database, "DELETE FROM docs WHERE id = 2");
        replicator.resync(docs);
        sidecar.assertEqual();
        assertThat(replicator.status().problem()).isNull();
    }

    @Test
    void aPolledTableStopsAlone() throws Exception {
        mysql.executeIn(database, LONG_ROW, "INSERT INTO small VALUES (1)");
        Replicator replicator = sidecar.rules(
                        new TableRule(database + ".docs", TableRule.Mode.FULL, List.of()),
                        new TableRule("*", TableRule.Mode.BINLOG, List.of()))
                .start()
                .replicator();
        assertThatThrownBy(() -> replicator.awaitFresh(System.nanoTime(), table -> true, Await.PATIENCE))
                .isInstanceOf(TableStoppedException.class)
                .hasMessageContainingAll(docs.toString(), "raise memory");
        assertThat(sidecar.table("docs").state()).isEqualTo(ReplicaStatus.TableState.STOPPED);
        assertThat(replicator.isReady()).isTrue();

        mysql.executeIn(database, "DELETE FROM docs WHERE id = 2");
        Await.until("a poll that succeeds", () -> replicator.status().problem() == null);
        sidecar.assertEqual();
    }

    @Test
    void nothingLooksHealthyWhenNoOtherTableMoves() {
        mysql.executeIn(database, "DROP TABLE small");
        sidecar.start().awaitFresh();
        mysql.executeIn(database, LONG_ROW);
        Await.until("the stop", () -> sidecar.replicator().status().state() == ReplicaStatus.State.STOPPED);
        assertThat(sidecar.replicator().isReady()).isFalse();
    }

    @Test
    void aStaleTableKnowsAfterARestartWhichTablesItFits() throws Exception {
        mysql.executeIn(database, "CREATE TABLE quiet (id INT PRIMARY KEY)");
        sidecar.start().awaitFresh();
        mysql.executeIn(database, LONG_ROW, "INSERT INTO small VALUES (1)");
        sidecar.replicator().awaitFresh(System.nanoTime(), small::equals, Await.PATIENCE);
        ReplicaView view = sidecar.stop().start().replicator().latest();
        assertThat(view.mismatch(List.of(docs, small)))
                .hasValueSatisfying(reason -> assertThat(reason).contains(docs.toString(), small.toString()));
        assertThat(view.mismatch(List.of(docs, new TableName(database, "quiet"))))
                .isEmpty();
    }
}
