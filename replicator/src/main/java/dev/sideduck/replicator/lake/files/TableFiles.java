package dev.sideduck.replicator.lake.files;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.util.ContentFileUtil;

/**
 * The files of one snapshot of an Iceberg table.
 *
 * @param otherDeletes those that belong to none of the data files, or to several
 * @param isPlain whether all are of the kinds that Sideduck writes, whoever wrote them
 */
public record TableFiles(List<Entry> data, List<DeleteFile> otherDeletes, boolean isPlain) {
    public static final TableFiles NONE = new TableFiles(List.of(), List.of(), true);

    /** A data file, the number of the commit that added it, and the deletes that concern only it. */
    public record Entry(DataFile file, long sequence, List<DeleteFile> deletes) {
        long deletedRows() {
            return deletes.stream().mapToLong(DeleteFile::recordCount).sum();
        }

        long liveRows() {
            return file.recordCount() - deletedRows();
        }
    }

    public static TableFiles of(TableMetadata table, FileIO io) throws IOException {
        Snapshot snapshot = table.currentSnapshot();
        if (snapshot == null) {
            return NONE;
        }
        Map<String, Entry> data = new LinkedHashMap<>();
        List<DeleteFile> others = new ArrayList<>();
        boolean isPlain = true;
        for (ManifestFile manifest : snapshot.dataManifests(io)) {
            try (ManifestReader<DataFile> files = ManifestFiles.read(manifest, io, table.specsById())) {
                for (DataFile file : files) {
                    data.put(
                            file.location(),
                            new Entry(
                                    file.copyWithoutStats(),
                                    Objects.requireNonNullElse(file.fileSequenceNumber(), 0L),
                                    new ArrayList<>()));
                    isPlain &= file.format() == FileFormat.PARQUET
                            && table.spec(file.specId()).isUnpartitioned();
                }
            }
        }
        FileFormat usual = table.formatVersion() > 2 ? FileFormat.PUFFIN : FileFormat.PARQUET;
        for (ManifestFile manifest : snapshot.deleteManifests(io)) {
            try (ManifestReader<DeleteFile> files = ManifestFiles.readDeleteManifest(manifest, io, table.specsById())) {
                for (DeleteFile file : files) {
                    String target = ContentFileUtil.referencedDataFileLocation(file);
                    Entry entry = data.get(target);
                    (entry == null ? others : entry.deletes()).add(file.copyWithoutStats());
                    isPlain &= target != null && (entry == null || file.format() == usual);
                }
            }
        }
        return new TableFiles(List.copyOf(data.values()), others, isPlain);
    }

    long liveRows() {
        return data.stream().mapToLong(Entry::liveRows).sum();
    }
}
