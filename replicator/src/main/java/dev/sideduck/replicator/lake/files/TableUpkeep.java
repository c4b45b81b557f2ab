package dev.sideduck.replicator.lake.files;

import dev.sideduck.replicator.lake.catalog.TableDraft;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.io.SupportsPrefixOperations;

/** Tags, and the removal of old snapshots and of the files that failed commits leave. */
public final class TableUpkeep {
    private static final String TAG_PREFIX = "sideduck-";
    private static final DateTimeFormatter TAG_TIME =
            DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmssSSS'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);
    private static final Duration LEAST_RETENTION = Duration.ofMinutes(10);
    private static final int ROUNDS_KEPT = 60;
    // Far longer than any upload that could still be committed.
    private static final int RETENTIONS_TO_ORPHAN = 24;

    private TableUpkeep() {}

    /** For a new table. They are Iceberg's own, and users may change them. */
    public static Map<String, String> properties(Duration every) {
        long retention = Math.max(LEAST_RETENTION.toMillis(), ROUNDS_KEPT * every.toMillis());
        return Map.of(
                TableProperties.MAX_SNAPSHOT_AGE_MS, Long.toString(retention),
                TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED, "true",
                TableProperties.METADATA_PREVIOUS_VERSIONS_MAX, "20",
                TableProperties.MANIFEST_MIN_MERGE_COUNT, "8");
    }

    public static Duration retention(TableMetadata table) {
        return Duration.ofMillis(
                table.propertyAsLong(TableProperties.MAX_SNAPSHOT_AGE_MS, TableProperties.MAX_SNAPSHOT_AGE_MS_DEFAULT));
    }

    /** Later ones sort later. */
    public static String tagName(Instant time) {
        return TAG_PREFIX + TAG_TIME.format(time);
    }

    /** Iceberg counts a tag's age from its snapshot, which may be old and yet current, so we drop old tags ourselves. */
    public static void tag(TableDraft table, Instant time) {
        TableMetadata metadata = table.metadata();
        String oldest = tagName(time.minus(retention(metadata)));
        table.edit(edit -> {
            metadata.refs().keySet().stream()
                    .filter(name -> name.length() == oldest.length()
                            && name.startsWith(TAG_PREFIX)
                            && name.compareTo(oldest) < 0)
                    .forEach(edit::removeRef);
            return edit.setRef(
                    tagName(time),
                    SnapshotRef.tagBuilder(metadata.currentSnapshot().snapshotId())
                            .build());
        });
    }

    /** Deletes the old snapshots, and the files that only they use. */
    public static void expire(TableDraft committed) {
        if (committed.metadata().snapshots().size() > 1 && mayDelete(committed.metadata())) {
            committed.storedTable().expireSnapshots().commit();
        }
    }

    private static boolean mayDelete(TableMetadata table) {
        return table.propertyAsBoolean(TableProperties.GC_ENABLED, true);
    }

    public static Duration orphanAge(TableMetadata table) {
        return retention(table).multipliedBy(RETENTIONS_TO_ORPHAN);
    }

    /** Deletes old files that no snapshot uses. Only those that Sideduck has named for this very table are looked at. */
    public static void removeOrphans(TableDraft committed) throws IOException {
        if (!mayDelete(committed.metadata()) || !(committed.io() instanceof SupportsPrefixOperations io)) {
            return;
        }
        long before = Instant.now().minus(orphanAge(committed.metadata())).toEpochMilli();
        Map<String, String> suspects = new HashMap<>();
        for (FileInfo file : io.listPrefix(committed.metadata().location() + "/")) {
            if (file.createdAtMillis() < before && name(file.location()).startsWith(committed.filePrefix())) {
                suspects.put(name(file.location()), file.location());
            }
        }
        if (!suspects.isEmpty()) {
            Table table = committed.storedTable();
            table.refresh();
            forEachFile(table, location -> suspects.remove(name(location)));
            suspects.values().forEach(io::deleteFile);
        }
    }

    private static void forEachFile(Table table, Consumer<String> action) throws IOException {
        Set<String> seen = new HashSet<>();
        for (Snapshot snapshot : table.snapshots()) {
            action.accept(snapshot.manifestListLocation());
            for (ManifestFile manifest : snapshot.allManifests(table.io())) {
                if (seen.add(manifest.path())) {
                    action.accept(manifest.path());
                    try (ManifestReader<?> files = manifest.content() == ManifestContent.DATA
                            ? ManifestFiles.read(manifest, table.io(), table.specs())
                            : ManifestFiles.readDeleteManifest(manifest, table.io(), table.specs())) {
                        files.forEach(file -> action.accept(file.location()));
                    }
                }
            }
        }
    }

    private static String name(String location) {
        return location.substring(location.lastIndexOf('/') + 1);
    }
}
