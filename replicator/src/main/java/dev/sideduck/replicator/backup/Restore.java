package dev.sideduck.replicator.backup;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.DuckSql;
import dev.sideduck.replicator.store.Database;
import dev.sideduck.replicator.store.Metadata;
import dev.sideduck.replicator.store.Spacers;
import dev.sideduck.replicator.store.StoreConnection;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Fills a new database from an unpacked backup, and deletes each file once it is loaded. */
record Restore(StoreConnection store, Manifest manifest, Path folder) {

    /** Opens the database again once it has its tables, as they decide its settings. */
    static void createTables(Database database, Manifest manifest) {
        try (StoreConnection store = database.connect().transactional()) {
            for (Manifest.Table table : manifest.tables()) {
                TableName name = new TableName(table.database(), table.table());
                store.tables().createSchema(name);
                store.execute(String.valueOf(table.definition()));
                store.tables()
                        .created(
                                Spacers.visibleName(name),
                                !Spacers.visibleName(name).equals(name));
            }
            store.commit();
        }
        database.reopen(null);
    }

    /** Sideduck's own tables, which are enough to tell whether the backup fits the source. */
    void state() throws IOException {
        load(true);
    }

    void rows() throws IOException {
        load(false);
        store.execute("CHECKPOINT");
    }

    private void load(boolean state) throws IOException {
        for (Manifest.Table table : manifest.tables()) {
            if (Metadata.SCHEMA.equals(table.database()) == state) {
                load(table);
            }
        }
    }

    private void load(Manifest.Table table) throws IOException {
        TableName name = new TableName(table.database(), table.table());
        Path file = folder.resolve(table.file());
        String target = DuckSql.table(name);
        long rows = store.execute("INSERT INTO " + target + " SELECT "
                + ExactColumns.fromParquet(Export.columns(store, target)) + " FROM read_parquet("
                + DuckSql.string(file.toString()) + ", hive_partitioning = false)");
        if (rows != table.rows()) {
            throw new BackupException("it has " + rows + " rows of " + name + " in place of " + table.rows());
        }
        Files.delete(file);
    }
}
