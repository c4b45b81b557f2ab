package dev.sideduck.replicator.backup;

import dev.sideduck.mysql.schema.SourceServer;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.Catalog;
import dev.sideduck.replicator.DuckSql;
import dev.sideduck.replicator.ReplicatorConfig;
import dev.sideduck.replicator.StoredTable;
import dev.sideduck.replicator.store.DefinitionRows;
import dev.sideduck.replicator.store.Metadata;
import dev.sideduck.replicator.store.StoreConnection;
import dev.sideduck.replicator.store.StoredPosition;
import dev.sideduck.replicator.tables.Definitions;
import dev.sideduck.replicator.tables.TrackedTable;
import dev.sideduck.replicator.view.CommitView;
import dev.sideduck.replicator.view.Publisher;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Writes the tables of one snapshot to files in DuckDB's temporary folder, the one place where the locked-down instance
 * may write. Attaching a second database instead would draw every other transaction into it.
 */
final class Export {
    private final ReplicatorConfig config;
    private final StoreConnection store;
    private final Path folder;
    private final Set<String> takenFolders = new HashSet<>();

    Export(ReplicatorConfig config, StoreConnection store, Path folder) {
        this.config = config;
        this.store = store;
        this.folder = folder;
    }

    Manifest run(BackupFormat format, Publisher publisher) throws IOException, InterruptedException {
        CommitView view = publisher.pinApplied(store, table -> true);
        Catalog catalog = view.catalog();
        String createdAt = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
        // The view may be a commit behind the snapshot, whose own position is stored with its rows.
        StoredPosition checkpoint = checkpoint(store);
        return new Manifest(
                Metadata.FORMAT,
                format,
                createdAt,
                Manifest.sourceOf(config),
                Manifest.selectionOf(config),
                checkpoint == null ? "" : checkpoint.position().toString(),
                format == BackupFormat.SIDEDUCK ? everything() : queryable(catalog));
    }

    static @Nullable StoredPosition checkpoint(StoreConnection store) {
        SourceServer server = DefinitionRows.load(store).server();
        return new Metadata(store)
                .loadCheckpoint(server != null && server.mariaDb())
                .orElse(null);
    }

    private List<Manifest.Table> everything() throws IOException {
        List<Manifest.Table> tables = new ArrayList<>();
        for (Map.Entry<TableName, String> table : store.query(
                "SELECT schema_name, table_name, sql FROM duckdb_tables() WHERE database_name = ? ORDER BY ALL",
                row -> Map.entry(new TableName(row.getString(1), row.getString(2)), row.getString(3)),
                DuckSql.DATABASE)) {
            TableName name = table.getKey();
            String from = DuckSql.table(name);
            String file = newFile(name);
            long rows = write("SELECT " + ExactColumns.toParquet(columns(store, from)) + " FROM " + from, file);
            tables.add(new Manifest.Table(
                    name.database(), name.table(), file, bytes(file), rows, table.getValue(), null, null));
        }
        return tables;
    }

    private List<Manifest.Table> queryable(Catalog catalog) throws IOException {
        if (!catalog.awaitingCopy().isEmpty()) {
            throw new BackupException(
                    catalog.awaitingCopy().first() + " has not had its first copy; try again when it has");
        }
        Definitions definitions = DefinitionRows.load(store);
        List<Manifest.Table> tables = new ArrayList<>();
        for (Map.Entry<TableName, StoredTable> table : catalog.tables().entrySet()) {
            TableName name = table.getKey();
            String from = table.getValue().sqlName();
            String select = "SELECT " + new PortableColumns(store, table.getValue()).selectList(columns(store, from))
                    + " FROM " + from;
            String file = newFile(name);
            long rows = write(select, file);
            tables.add(new Manifest.Table(
                    name.database(),
                    name.table(),
                    file,
                    bytes(file),
                    rows,
                    null,
                    isAtPosition(name, definitions),
                    columns(store, select)));
        }
        return tables;
    }

    private static boolean isAtPosition(TableName name, Definitions definitions) {
        TrackedTable tracked = definitions.tables().get(name);
        return !definitions.polled().containsKey(name) && (tracked == null || tracked.live() != null);
    }

    static List<Manifest.Column> columns(StoreConnection store, String tableOrQuery) {
        return store.query("DESCRIBE " + tableOrQuery, row -> new Manifest.Column(row.getString(1), row.getString(2)));
    }

    /** Hive's readers want a folder for each table, and skip names that start with an underscore. */
    private String newFile(TableName name) throws IOException {
        String base = fileName(name.database()) + "/" + fileName(name.table());
        String free = base;
        for (int suffix = 2; !takenFolders.add(free.toLowerCase(Locale.ROOT)); suffix++) {
            free = base + "-" + suffix;
        }
        Files.createDirectories(folder.resolve(free));
        return free + "/data.parquet";
    }

    private static String fileName(String name) {
        return name.replaceAll("\\W", "-").replaceFirst("^[_-]", "x$0");
    }

    /** Each thread holds a row group, and can bound it in bytes only if the order of the groups is free. */
    private long write(String select, String file) {
        long groupBytes = config.duckDbMemoryBytes() / 16 / ReplicatorConfig.threadsFor(config.duckDbMemoryBytes());
        return store.execute("COPY (" + select + ") TO "
                + DuckSql.string(folder.resolve(file).toString())
                + " (FORMAT parquet, COMPRESSION zstd, COMPRESSION_LEVEL 1, PRESERVE_ORDER false, ROW_GROUP_SIZE_BYTES "
                + Math.min(groupBytes, 64 << 20) + ")");
    }

    private long bytes(String file) throws IOException {
        return Files.size(folder.resolve(file));
    }
}
