package dev.sideduck.replicator.lake.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sideduck.replicator.DuckSql;
import dev.sideduck.replicator.lake.catalog.FolderIO;
import dev.sideduck.replicator.lake.catalog.ObjectStorage;
import dev.sideduck.replicator.lake.catalog.TableDraft;
import dev.sideduck.replicator.store.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;

/**
 * Where each row lies in the lake: for every data file of a table, a local file of its rows' identities and positions.
 * Data files never change, so neither do these, and one that is missing can be made again.
 */
public final class PositionIndex {
    private final Path folder;

    /** The folder serves one table. */
    public PositionIndex(Path folder) {
        this.folder = folder;
    }

    Path fileFor(DataFile data) {
        return folder.resolve(UUID.nameUUIDFromBytes(data.location().getBytes(UTF_8)) + ".parquet");
    }

    /** Forgets the files that have left the table. */
    public void retain(TableFiles files) throws IOException {
        Set<Path> wanted =
                files.data().stream().map(entry -> fileFor(entry.file())).collect(Collectors.toSet());
        try (Stream<Path> all = Files.list(Files.createDirectories(folder))) {
            all.filter(file -> !wanted.contains(file)).forEach(Folders::delete);
        }
    }

    /** Fetches and indexes the files that another engine has written, or whose index was lost. */
    public void complete(SerialStore store, TableFiles files, TableShape shape, TableDraft table) throws IOException {
        for (TableFiles.Entry entry : files.data()) {
            if (!Files.exists(fileFor(entry.file()))) {
                Path copy = ObjectStorage.download(table.io(), entry.file().location(), folder.resolve("download"));
                add(store, entry.file(), copy, shape, table.metadata().schema());
                Files.delete(copy);
            }
        }
    }

    void add(SerialStore store, DataFile data, Path copy, TableShape shape, Schema schema) throws IOException {
        Path draft = Files.createDirectories(folder).resolve("draft");
        store.execute("COPY (SELECT " + shape.identity().of(column -> TableShape.inFile(column, schema))
                + " AS id, file_row_number AS pos FROM " + shape.read(copy, schema) + ") TO "
                + DuckSql.string(draft.toString()) + " (FORMAT parquet, PARQUET_VERSION v2)");
        FolderIO.force(draft);
        Files.move(draft, fileFor(data), StandardCopyOption.ATOMIC_MOVE);
    }

    /**
     * A SELECT of the identities in some files, without those that a later one of the other files has. A row that
     * changes moves to a later file, so this leaves out most deleted rows without asking the lake for them.
     */
    String latest(List<TableFiles.Entry> some, List<TableFiles.Entry> others) {
        long first = some.stream().mapToLong(TableFiles.Entry::sequence).min().orElseThrow();
        List<TableFiles.Entry> later =
                others.stream().filter(entry -> entry.sequence() > first).toList();
        return "SELECT id FROM " + withSequence(some) + " a"
                + (later.isEmpty()
                        ? ""
                        : " ANTI JOIN " + withSequence(later) + " b ON a.id = b.id AND a.sequence < b.sequence");
    }

    private String withSequence(List<TableFiles.Entry> files) {
        return "(SELECT id, " + files.stream().map(TableFiles.Entry::sequence).toList()
                + "[file_index::BIGINT + 1] AS sequence FROM " + read(files) + ")";
    }

    /** A relation of {@code id}, {@code pos} and {@code filename}, with deleted rows too. There must be a file. */
    String read(Collection<TableFiles.Entry> files) {
        return files.stream()
                .map(entry -> DuckSql.string(fileFor(entry.file()).toString()))
                .collect(Collectors.joining(", ", "read_parquet([", "], filename = true, hive_partitioning = false)"));
    }
}
