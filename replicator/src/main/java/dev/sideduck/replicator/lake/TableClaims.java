package dev.sideduck.replicator.lake;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.lake.catalog.LakeCatalog;
import dev.sideduck.replicator.lake.catalog.LakeSettings;
import dev.sideduck.replicator.lake.catalog.TableDraft;
import dev.sideduck.replicator.lake.files.TableShape;
import dev.sideduck.replicator.lake.files.TableUpkeep;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.TableIdentifier;
import org.jspecify.annotations.Nullable;

/** Finds each table's place in the lake, and decides whether this sidecar may write there. For one round. */
final class TableClaims {
    private static final Duration LEAST_LEASE = Duration.ofSeconds(10);
    private static final int ROUNDS_IN_A_LEASE = 3;

    private final LakeSettings settings;
    private final LakeCatalog catalog;
    private final Map<TableName, LakeJournal.Claim> saved;
    private final Set<TableIdentifier> created = ConcurrentHashMap.newKeySet();

    /** The table may not be written; the message has the cause and the remedy. */
    static final class RefusedException extends IOException {
        private static final long serialVersionUID = 1;

        RefusedException(String message) {
            super(message);
        }
    }

    /**
     * A table that this sidecar may write.
     *
     * @param own the last commit, if it was this copy's
     */
    record Granted(
            TableDraft draft,
            LakeJournal.Claim claim,
            @Nullable CommitStamp own) {}

    TableClaims(LakeSettings settings, LakeCatalog catalog, Map<TableName, LakeJournal.Claim> saved) {
        this.settings = settings;
        this.catalog = catalog;
        this.saved = saved;
    }

    /** Empty while another sidecar writes the table. */
    Optional<Granted> claim(LakeTable table, TableShape shape, CommitStamp.SourcePoint reached)
            throws RefusedException {
        TableName name = table.name();
        LakeJournal.Claim old = saved.get(name);
        TableIdentifier plain = plainName(name);
        String namespace = plain.namespace().level(0);
        // Of two tables with the same plain name, the later gets a suffix.
        TableIdentifier suffixed = TableIdentifier.of(
                namespace, plain.name() + "_%08x".formatted(name.toString().hashCode()));
        TableIdentifier place = old != null && old.identifier().equals(suffixed) ? suffixed : plain;
        Optional<TableDraft> found = catalog.load(place);
        if (found.isEmpty() ? !created.add(place) : isOfTwin(found.get(), name)) {
            place = suffixed;
            found = catalog.load(place);
        }
        if (found.isEmpty()) {
            table.found(place, null);
            return Optional.of(create(table, place, shape, old));
        }
        TableDraft draft = found.get();
        CommitStamp stamp = CommitStamp.of(draft.metadata())
                .filter(any -> any.table().equals(name))
                .orElse(null);
        table.found(place, null);
        if (stamp == null) {
            throw new RefusedException(place + " exists in the lake, and Sideduck did not create it for this table."
                    + " Drop or rename it there, or set lake_prefix, or give this table lake: false.");
        }
        // A copy that was seeded during a round shares its pending commit, and may not have come as far.
        boolean isOwn = old != null
                && (stamp.commit().equals(old.confirmed())
                        || (stamp.commit().equals(old.pending()) && reached.reaches(stamp.source())));
        boolean isLeased = Duration.ofMillis(System.currentTimeMillis() - stamp.publishedMillis())
                        .compareTo(lease())
                < 0;
        boolean isSameSource = reached.reaches(stamp.source()) || stamp.source().reaches(reached);
        if (!isOwn && !(isLeased ? isSameSource : reached.reaches(stamp.source()))) {
            throw new RefusedException(
                    place + " in the lake comes from another source, or from a later position than this copy's."
                            + " Give each shard its own lake_prefix, or drop the table in the lake to have it written anew.");
        }
        table.found(place, stamp);
        LakeJournal.Claim claim = new LakeJournal.Claim(
                name,
                namespace,
                place.name(),
                draft.filePrefix(),
                isOwn ? stamp.commit() : "",
                nextCommit(old, stamp.commit()),
                stamp.asOfMillis());
        return isOwn || !isLeased ? Optional.of(new Granted(draft, claim, isOwn ? stamp : null)) : Optional.empty();
    }

    /** A commit without an answer may still take place, so its name stays in use until one does. */
    private static String nextCommit(LakeJournal.@Nullable Claim old, String last) {
        return old == null || old.pending().isEmpty() || old.pending().equals(last)
                ? UUID.randomUUID().toString()
                : old.pending();
    }

    /** Trino only sees names in lower case, versions of Iceberg disagree on spaces in a URL, and a dot nests namespaces. */
    private TableIdentifier plainName(TableName name) {
        return TableIdentifier.of(
                (settings.prefix() + name.database()).toLowerCase(Locale.ROOT).replaceAll("[ .]", "_"),
                name.table().toLowerCase(Locale.ROOT).replace(' ', '_'));
    }

    private boolean isOfTwin(TableDraft draft, TableName name) {
        return CommitStamp.of(draft.metadata())
                .map(CommitStamp::table)
                .filter(other -> !other.equals(name) && plainName(other).equals(plainName(name)))
                .isPresent();
    }

    /** Clocks decide only when a sidecar takes over. That no change is lost or doubled does not depend on them. */
    private Duration lease() {
        return Collections.max(List.of(LEAST_LEASE, settings.every().multipliedBy(ROUNDS_IN_A_LEASE)));
    }

    private Granted create(LakeTable table, TableIdentifier place, TableShape shape, LakeJournal.@Nullable Claim old) {
        // What a failed first load has left thus counts among the new table's orphans.
        String files =
                old != null && old.confirmed().isEmpty() && old.identifier().equals(place)
                        ? old.files()
                        : "sideduck-" + UUID.randomUUID().toString().substring(0, 8) + "-";
        Map<String, String> properties = new HashMap<>(TableUpkeep.properties(settings.every()));
        properties.put(TableDraft.FILES, files);
        return new Granted(
                catalog.create(place, shape.schema(new Schema(), 0), properties),
                new LakeJournal.Claim(
                        table.name(),
                        place.namespace().level(0),
                        place.name(),
                        files,
                        "",
                        nextCommit(old, ""),
                        table.asOf().toEpochMilli()),
                null);
    }

    /** Drops the lake's twin of a table that the source no longer has, unless someone else has written it since. */
    void drop(LakeJournal.Claim claim) {
        catalog.load(claim.identifier())
                .filter(draft -> CommitStamp.of(draft.metadata())
                        .filter(stamp -> claim.made(stamp.commit()))
                        .isPresent())
                .ifPresent(catalog::drop);
    }
}
