package dev.sideduck.replicator.compact;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.Sidecar;
import dev.sideduck.replicator.StoredTable;
import dev.sideduck.replicator.store.DataDirectory;
import dev.sideduck.replicator.store.Database;
import dev.sideduck.replicator.store.StoreConnection;
import dev.sideduck.testkit.MySqlServer;
import org.junit.jupiter.api.Test;

class WearTest {
    private static final long ROWS = 20_000_000;

    @Test
    void tellsScatteredAndDeletedRows() {
        MySqlServer server = MySqlServer.shared();
        String name = server.createDatabase("worn");
        server.executeIn(name, "CREATE TABLE `it's.t` (id BIGINT UNSIGNED PRIMARY KEY)");
        try (Sidecar sidecar = new Sidecar(server, name).start().awaitFresh()) {
            StoredTable table = sidecar.replicator().latest().catalog().tables().get(new TableName(name, "it's.t"));
            sidecar.stop();
            try (DataDirectory directory = DataDirectory.lock(sidecar.dataDirectory());
                    Database database = new Database(directory, 512L << 20);
                    StoreConnection store = database.connect()) {
                store.execute("INSERT INTO " + table.sqlName() + " FROM range(" + ROWS + ")");
                assertThat(Wear.isScattered(store, table, ROWS)).isFalse();
                assertThat(Wear.isBloated(store.tables().storedRows().get(table.storedName()), ROWS))
                        .isFalse();

                try (StoreConnection reader = database.connect()) {
                    reader.beginReading();
                    store.execute("DELETE FROM " + table.sqlName() + " WHERE id % 4 > 0");
                    store.execute("INSERT INTO " + table.sqlName() + " FROM range(" + ROWS
                            + ") WHERE range % 4 > 0 ORDER BY hash(range)");
                    assertThat(Wear.isScattered(store, table, ROWS)).isTrue();
                    assertThat(Wear.isBloated(store.tables().storedRows().get(table.storedName()), ROWS))
                            .isTrue();
                }
            }
        }
    }
}
