package dev.sideduck.replicator.lake.files;

import dev.sideduck.replicator.DuckSql;
import dev.sideduck.replicator.ReplicatorConfig;
import dev.sideduck.replicator.lake.catalog.ObjectStorage;
import dev.sideduck.replicator.lake.catalog.TableDraft;
import dev.sideduck.replicator.store.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * One table's next snapshot. It is first written to local files, from a snapshot of the copy, which must not stay open
 * while the network is slow. Then it is uploaded.
 */
public final class TableRevision {
    private static final long MOST_GROUP_BYTES = 64L << 20;

    private final SerialStore store;
    private final TableDraft table;
    private final TableShape shape;
    private final TableFiles old;
    private final PositionIndex index;
    private final Path work;
    private final List<Written> written = new ArrayList<>();
    private final List<String> uploaded = new ArrayList<>();
    private Set<TableFiles.Entry> removed = Set.of();
    private Set<TableFiles.Entry> hit = Set.of();
    private long expectedRows;

    private record Written(Path file, long rows) {}

    /** The lake's rows do not add up to the copy's, so some change was missed. */
    public static final class MiscountException extends IOException {
        private static final long serialVersionUID = 1;

        MiscountException(long lake, long copy) {
            super("the lake would hold " + lake + " rows where the copy has " + copy + "; the table is written anew");
        }
    }

    /** {@code work} is a folder of its own. */
    public TableRevision(
            SerialStore store, TableDraft table, TableShape shape, TableFiles old, PositionIndex index, Path work) {
        this.store = store;
        this.table = table;
        this.shape = shape;
        this.old = old;
        this.index = index;
        this.work = work;
    }

    public void writeAll(long memoryBytes) throws IOException {
        removed = Set.copyOf(old.data());
        write("true", memoryBytes);
    }

    /**
     * Writes the rows with these identities, and those of the files that are due for compaction.
     *
     * @param changed a SELECT of {@code id}; null if no row has changed
     * @param idleRounds since the last snapshot
     * @return whether there was anything to write
     */
    public boolean writeChanges(@Nullable String changed, int idleRounds, long memoryBytes) throws IOException {
        expectedRows = old.liveRows();
        Map<TableFiles.Entry, Long> hits = changed == null ? Map.of() : find(changed, old.data());
        List<TableFiles.Entry> due = Compaction.choose(old.data().stream()
                .map(entry -> new Compaction.Candidate<>(
                        entry,
                        entry.file().fileSizeInBytes(),
                        (double) (entry.deletedRows() + hits.getOrDefault(entry, 0L))
                                / entry.file().recordCount(),
                        table.metadata().lastSequenceNumber() - entry.sequence() + idleRounds + 1))
                .toList());
        if (changed == null && due.isEmpty()) {
            return false;
        }
        removed = Set.copyOf(due);
        if (removed.size() == old.data().size()) {
            writeAll(memoryBytes);
            return true;
        }
        List<TableFiles.Entry> kept =
                old.data().stream().filter(entry -> !removed.contains(entry)).toList();
        String ids = due.isEmpty()
                ? Objects.requireNonNull(changed)
                : save(index.latest(due, kept) + (changed == null ? "" : " UNION ALL " + changed));
        hit = (due.isEmpty() ? hits : find(ids, kept)).keySet();
        long least = store.query("SELECT min(id) FROM (" + ids + ")", row -> row.getLong(1))
                .get(0);
        write(
                shape.identity().atLeast(least) + " AND " + shape.identity().ofStoredRow() + " IN (" + ids + ")",
                memoryBytes);
        return true;
    }

    /** Returns a SELECT that gives the same identities again. */
    private String save(String ids) throws IOException {
        String file = DuckSql.string(
                Files.createDirectories(work).resolve("ids.parquet").toString());
        store.execute("COPY (" + ids + ") TO " + file + " (FORMAT parquet)");
        return "SELECT id FROM read_parquet(" + file + ")";
    }

    /** Saves the positions that these identities have or had in these files, and counts them. */
    private Map<TableFiles.Entry, Long> find(String ids, List<TableFiles.Entry> files) throws IOException {
        if (files.isEmpty()) {
            return Map.of();
        }
        Files.createDirectories(work);
        store.execute("COPY (SELECT parse_filename(filename) AS file, pos FROM " + index.read(files) + " WHERE id IN ("
                + ids + ") ORDER BY file) TO " + positions() + " (FORMAT parquet)");
        Map<String, TableFiles.Entry> byName =
                files.stream().collect(Collectors.toMap(this::indexName, entry -> entry));
        return store
                .query(
                        "SELECT file, count(*) FROM read_parquet(" + positions() + ") GROUP BY file",
                        row -> Map.entry(Objects.requireNonNull(byName.get(row.getString(1))), row.getLong(2)))
                .stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    private String indexName(TableFiles.Entry entry) {
        return index.fileFor(entry.file()).toFile().getName();
    }

    private String positions() {
        return DuckSql.string(work.resolve("positions.parquet").toString());
    }

    /** Each of DuckDB's threads holds a row group. */
    private void write(String condition, long memoryBytes) throws IOException {
        Files.createDirectories(work);
        Schema schema = table.metadata().schema();
        long groupBytes = Math.min(MOST_GROUP_BYTES, memoryBytes / 16 / ReplicatorConfig.threadsFor(memoryBytes));
        String copy = "COPY (" + shape.select(condition, store) + ") TO "
                + DuckSql.string(work.resolve("rows").toString())
                + " (FORMAT parquet, COMPRESSION zstd, COMPRESSION_LEVEL 1, RETURN_STATS, ROW_GROUP_SIZE_BYTES "
                + groupBytes
                + ", FILE_SIZE_BYTES " + Compaction.FILE_BYTES + ", FIELD_IDS {" + fieldIds(schema.columns()) + "})";
        written.addAll(store.query(copy, row -> new Written(Path.of(row.getString("filename")), row.getLong("count"))));
        written.removeIf(file -> file.rows() == 0);
        expectedRows = store.count(shape.table().sqlName());
    }

    private static String fieldIds(List<Types.NestedField> fields) {
        return fields.stream()
                .map(field -> DuckSql.identifier(field.name()) + ": "
                        + (field.type().isPrimitiveType()
                                ? field.fieldId()
                                : "{__duckdb_field_id: " + field.fieldId() + ", "
                                        + fieldIds(field.type().asNestedType().fields()) + "}"))
                .collect(Collectors.joining(", "));
    }

    /** Uploads the files, and adds the snapshot to the draft. */
    public void upload(Map<String, String> summary) throws IOException {
        PartitionSpec spec = table.metadata().specs().stream()
                .filter(PartitionSpec::isUnpartitioned)
                .findFirst()
                .orElseThrow(() -> new IOException(
                        "it was made a partitioned table; drop it in the lake, and it is written anew"));
        RowDelta delta = table.table().newRowDelta();
        summary.forEach(delta::set);
        if (table.metadata().currentSnapshot() != null) {
            delta.validateFromSnapshot(table.metadata().currentSnapshot().snapshotId());
        }
        long rows = old.liveRows() - addDeletes(delta, spec);
        for (TableFiles.Entry entry : removed) {
            delta.removeRows(entry.file());
            entry.deletes().forEach(delta::removeDeletes);
            rows -= entry.liveRows();
        }
        old.otherDeletes().forEach(delta::removeDeletes);
        rows += written.stream().mapToLong(Written::rows).sum();
        if (rows != expectedRows) {
            throw new MiscountException(rows, expectedRows);
        }
        for (Written file : written) {
            delta.addRows(upload(file, spec));
        }
        delta.commit();
        Folders.delete(work);
    }

    /** Returns how many more rows are deleted. */
    private long addDeletes(RowDelta delta, PartitionSpec spec) throws IOException {
        Map<TableFiles.Entry, String> positions = new HashMap<>();
        Map<String, TableFiles.Entry> byLocation = new HashMap<>();
        for (TableFiles.Entry entry : hit) {
            positions.put(
                    entry,
                    "SELECT pos FROM read_parquet(" + positions() + ") WHERE file = "
                            + DuckSql.string(indexName(entry)));
            byLocation.put(entry.file().location(), entry);
        }
        long rows = 0;
        for (DeleteFile deletes : new DeleteFiles(store, table, work).write(positions, spec)) {
            TableFiles.Entry entry = Objects.requireNonNull(byLocation.get(deletes.referencedDataFile()));
            uploaded.add(deletes.location());
            entry.deletes().forEach(delta::removeDeletes);
            delta.addDeletes(deletes);
            rows += deletes.recordCount() - entry.deletedRows();
        }
        return rows;
    }

    private DataFile upload(Written file, PartitionSpec spec) throws IOException {
        Schema schema = table.metadata().schema();
        DataFile data = DataFiles.builder(spec)
                .withFormat(FileFormat.PARQUET)
                .withPath(table.newLocation(".parquet"))
                .withFileSizeInBytes(Files.size(file.file()))
                .withMetrics(ColumnBounds.read(store, file.file(), schema, file.rows()))
                .build();
        index.add(store, data, file.file(), shape, schema);
        uploaded.add(data.location());
        ObjectStorage.upload(file.file(), table.io(), data.location());
        Files.delete(file.file());
        return data;
    }

    /** Deletes what was uploaded, once it is certain that it was not committed. */
    public void discard() {
        uploaded.forEach(table.io()::deleteFile);
    }
}
