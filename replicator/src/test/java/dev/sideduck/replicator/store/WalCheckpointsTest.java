package dev.sideduck.replicator.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.testkit.Await;
import dev.sideduck.testkit.ScratchDirectory;
import org.junit.jupiter.api.Test;

class WalCheckpointsTest {
    private static final long ROWS = 1_500_000;
    private static final String FILL = "INSERT INTO t SELECT hash(range), hash(range + 1) FROM range(" + ROWS + ")";

    @Test
    void freesDeletedRowsBetweenOneLongReaderAndTheNext() {
        try (ScratchDirectory scratch = new ScratchDirectory("checkpoints");
                DataDirectory directory = DataDirectory.lock(scratch.resolve("data"));
                Database database = new Database(directory, 4L << 30);
                StoreConnection store = database.connect().transactional();
                StoreConnection reader = database.connect()) {
            WalCheckpoints checkpoints = new WalCheckpoints(store, database);
            Runnable look = () -> {
                store.execute("INSERT INTO other VALUES (1)");
                store.commit();
                checkpoints.committed();
                checkpoints.afterPublishing(false);
            };
            store.execute("CREATE TABLE t (a UBIGINT, b UBIGINT); CREATE TABLE other (n INT)");
            store.commit();
            reader.beginReading();
            Await.until("the file to outgrow its allowance", () -> {
                store.execute("DELETE FROM t");
                store.execute(FILL);
                look.run();
                return !checkpoints.heldUp().isZero();
            });

            look.run();
            checkpoints.beforeWriting();
            assertThat(storedRows(store)).isGreaterThan(ROWS);

            reader.rollback();
            reader.beginReading();
            checkpoints.beforeWriting();
            assertThat(storedRows(store)).isEqualTo(ROWS);
            assertThat(checkpoints.heldUp()).isZero();
            assertThat(reader.count("t")).isEqualTo(ROWS);
        }
    }

    private static long storedRows(StoreConnection store) {
        long rows = store.query(
                        "SELECT estimated_size FROM duckdb_tables() WHERE table_name = 't'", row -> row.getLong(1))
                .get(0);
        store.rollback();
        return rows;
    }
}
