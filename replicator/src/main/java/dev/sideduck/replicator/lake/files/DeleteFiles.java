package dev.sideduck.replicator.lake.files;

import dev.sideduck.replicator.DuckSql;
import dev.sideduck.replicator.lake.catalog.ObjectStorage;
import dev.sideduck.replicator.lake.catalog.TableDraft;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.deletes.BaseDVFileWriter;
import org.apache.iceberg.deletes.PositionDeleteIndex;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.io.SeekableInputStream;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ContentFileUtil;

/** Writes and reads the positions of deleted rows. A data file gets one delete file or vector, which holds them all. */
final class DeleteFiles {
    private static final int PATH_ID = MetadataColumns.DELETE_FILE_PATH.fieldId();

    private final SerialStore store;
    private final TableDraft table;
    private final Path work;

    DeleteFiles(SerialStore store, TableDraft table, Path work) {
        this.store = store;
        this.table = table;
        this.work = work;
    }

    /**
     * Uploads what replaces the deletes of these data files, leaving out any that would add nothing.
     *
     * @param positions for each data file, a SELECT of {@code pos}
     */
    List<DeleteFile> write(Map<TableFiles.Entry, String> positions, PartitionSpec spec) throws IOException {
        if (table.metadata().formatVersion() > 2) {
            return writeVectors(positions, spec);
        }
        List<DeleteFile> written = new ArrayList<>();
        for (Map.Entry<TableFiles.Entry, String> file : positions.entrySet()) {
            writeParquet(file.getKey(), file.getValue(), spec).ifPresent(written::add);
        }
        return written;
    }

    private Optional<DeleteFile> writeParquet(TableFiles.Entry data, String positions, PartitionSpec spec)
            throws IOException {
        String target = data.file().location();
        Path file = work.resolve("deletes.parquet");
        Files.deleteIfExists(file);
        long rows = store.execute("COPY (SELECT " + DuckSql.string(target) + " AS file_path, pos FROM (" + positions
                + " UNION " + deleted(data) + ") ORDER BY pos) TO " + DuckSql.string(file.toString())
                + " (FORMAT parquet, COMPRESSION zstd, FIELD_IDS {file_path: " + PATH_ID + ", pos: "
                + MetadataColumns.DELETE_FILE_POS.fieldId() + "})");
        if (data.deletes().size() == 1 && rows == data.deletedRows()) {
            return Optional.empty();
        }
        String location = table.newLocation("-deletes.parquet");
        ObjectStorage.upload(file, table.io(), location);
        Map<Integer, ByteBuffer> bound = Map.of(PATH_ID, Conversions.toByteBuffer(Types.StringType.get(), target));
        return Optional.of(FileMetadata.deleteFileBuilder(spec)
                .ofPositionDeletes()
                .withFormat(FileFormat.PARQUET)
                .withPath(location)
                .withFileSizeInBytes(Files.size(file))
                .withMetrics(new Metrics(rows, null, null, null, null, bound, bound))
                .withReferencedDataFile(target)
                .build());
    }

    /** A SELECT of the positions that are deleted already. It holds until the next call. */
    String deleted(TableFiles.Entry data) throws IOException {
        StringBuilder select = new StringBuilder("SELECT 0::BIGINT AS pos WHERE false");
        int count = 0;
        for (DeleteFile deletes : data.deletes()) {
            Path copy = work.resolve("deleted-" + count++);
            if (ContentFileUtil.isDV(deletes)) {
                try (PrintWriter lines = new PrintWriter(Files.newBufferedWriter(copy))) {
                    vector(deletes).forEach(lines::println);
                }
                select.append(
                        " UNION FROM read_csv(" + DuckSql.string(copy.toString())
                                + ", columns = {pos: 'BIGINT'}, header = false, auto_detect = false, hive_partitioning = false)");
            } else {
                ObjectStorage.download(table.io(), deletes.location(), copy);
                select.append(" UNION SELECT pos FROM read_parquet(" + DuckSql.string(copy.toString()) + ")");
            }
        }
        return select.toString();
    }

    private List<DeleteFile> writeVectors(Map<TableFiles.Entry, String> positions, PartitionSpec spec)
            throws IOException {
        OutputFileFactory names = OutputFileFactory.builderFor(table.table(), 0, 0)
                .format(FileFormat.PUFFIN)
                .operationId(table.filePrefix() + UUID.randomUUID())
                .defaultSpec(spec)
                .build();
        BaseDVFileWriter writer = new BaseDVFileWriter(names, path -> null);
        for (Map.Entry<TableFiles.Entry, String> file : positions.entrySet()) {
            TableFiles.Entry data = file.getKey();
            String target = data.file().location();
            PositionDeleteIndex old = data.deletes().isEmpty()
                    ? PositionDeleteIndex.empty()
                    : vector(data.deletes().get(0));
            AtomicBoolean added = new AtomicBoolean();
            store.forEach(file.getValue(), position -> {
                if (!old.isDeleted(position)) {
                    writer.delete(target, position, spec, null);
                    added.set(true);
                }
            });
            if (added.get() && !old.isEmpty()) {
                writer.delete(target, old, spec, null);
            }
        }
        writer.close();
        return writer.result().deleteFiles();
    }

    private PositionDeleteIndex vector(DeleteFile deletes) throws IOException {
        try (SeekableInputStream in =
                table.io().newInputFile(deletes.location()).newStream()) {
            in.seek(deletes.contentOffset());
            return PositionDeleteIndex.deserialize(
                    in.readNBytes(deletes.contentSizeInBytes().intValue()), deletes);
        }
    }
}
