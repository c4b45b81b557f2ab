package dev.sideduck.replicator.lake;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.LakeStatus;
import dev.sideduck.replicator.SourceConfig;
import dev.sideduck.replicator.StoredTable;
import dev.sideduck.replicator.lake.catalog.LakeCatalog;
import dev.sideduck.replicator.lake.catalog.LakeSettings;
import dev.sideduck.replicator.lake.files.RowsDigest;
import dev.sideduck.replicator.lake.files.SerialStore;
import dev.sideduck.replicator.lake.files.TableRevision;
import dev.sideduck.replicator.lake.files.TableShape;
import dev.sideduck.replicator.store.Database;
import dev.sideduck.replicator.store.StoreConnection;
import dev.sideduck.replicator.store.StoreException;
import dev.sideduck.replicator.view.CommitView;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.apache.iceberg.exceptions.NotFoundException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Publishes all tables as of one commit of the copy. A table that fails is left out, and the others go on. */
final class LakeRound {
    private static final Logger log = LoggerFactory.getLogger(LakeRound.class);

    private final LakeSettings settings;
    private final LakeCatalog catalog;
    private final LakeJournal journal;
    private final StoreConnection store;
    private final Path work;
    private final Map<TableName, LakeJournal.Claim> claims;
    private final TableClaims places;
    private final List<TablePublication> publications = new ArrayList<>();
    private final Map<TableName, RowsDigest> digests = new HashMap<>();

    LakeRound(LakeSettings settings, LakeCatalog catalog, LakeJournal journal, StoreConnection store, Path work) {
        this.settings = settings;
        this.catalog = catalog;
        this.journal = journal;
        this.store = store;
        this.work = work;
        this.claims = new HashMap<>(LakeJournal.claims(store));
        this.places = new TableClaims(settings, catalog, claims);
    }

    /** Reads what the lake holds. */
    void prepare(List<LakeTable> tables, CommitView view, SourceConfig source) {
        CommitStamp.SourcePoint reached =
                CommitStamp.SourcePoint.of(view.checkpoint(), source, LakeSnapshot.isMariaDb(view));
        String duckDbVersion =
                store.query("SELECT version()", row -> row.getString(1)).get(0);
        SerialStore shared = new SerialStore(store);
        Map<LakeTable, TablePublication> prepared = new ConcurrentHashMap<>();
        Overlapped.run(tables, table -> {
                    StoredTable stored = LakeSnapshot.current(view, table.name());
                    if (stored == null) {
                        table.enter(LakeStatus.State.WAITING, null);
                        return;
                    }
                    TableShape shape = table.shape(stored);
                    Optional<TableClaims.Granted> granted = places.claim(table, shape, reached);
                    if (granted.isPresent()) {
                        TablePublication publication =
                                new TablePublication(table, granted.get(), shape, shared, work, duckDbVersion);
                        publication.prepare(settings.formatVersion());
                        prepared.put(table, publication);
                    } else {
                        table.enter(LakeStatus.State.STANDBY, null);
                    }
                })
                .forEach(this::fail);
        // A table that fails in the snapshot wastes the work on those before it.
        publications.addAll(prepared.values());
        publications.sort(Comparator.comparing(next -> next.table().status().problem() == null));
    }

    /** Writes local files, and returns false if the snapshot was lost with a table. The others can then try again. */
    boolean extract(LakeSnapshot snapshot, Database database, Predicate<TableName> toVerify) throws IOException {
        for (TablePublication publication : List.copyOf(publications)) {
            LakeTable table = publication.table();
            StoredTable stored = LakeSnapshot.current(snapshot.view(), table.name());
            if (stored == null) {
                publications.remove(publication);
                continue;
            }
            try {
                publication.extract(snapshot, stored, database);
                if (toVerify.test(table.name())) {
                    digests.put(table.name(), publication.digestOfCopy());
                }
            } catch (StoreException e) {
                if (!e.isPassing() && !store.isClosed()) {
                    table.forgetIndex();
                }
                leaveOut(publication, e);
                return false;
            }
        }
        return true;
    }

    /** Uploads and commits, and returns the tables that got the snapshot's tag. */
    List<LakeTable> publish(LakeSnapshot snapshot) {
        if (publications.isEmpty()) {
            return List.of();
        }
        publications.forEach(next -> claims.put(next.table().name(), next.claim()));
        journal.save(claims.values(), Map.of());
        each(List.copyOf(publications), next -> next.upload(snapshot), true);
        commit();
        Map<Long, Long> done = new HashMap<>();
        for (TablePublication published : publications) {
            TableName name = published.table().name();
            claims.put(name, published.claim().confirmedBy(published.stamp()));
            Optional.ofNullable(snapshot.backlogs().get(LakeJournal.id(name)))
                    .ifPresent(backlog -> done.put(LakeJournal.id(name), backlog.sequence()));
        }
        journal.save(claims.values(), done);
        for (TablePublication published : publications) {
            published.table().found(published.draft().name(), published.stamp());
            published.table().enter(LakeStatus.State.PUBLISHED, null);
        }
        return remaining();
    }

    /** What becomes of a commit whose answer is lost shows in the next round, so its files must stay. */
    private void commit() {
        List<TablePublication> existing =
                publications.stream().filter(next -> !next.draft().isNew()).toList();
        List<TablePublication> single = new ArrayList<>(publications);
        try {
            if (catalog.commitTogether(
                    existing.stream().map(TablePublication::draft).toList())) {
                single.removeAll(existing);
            }
        } catch (RuntimeException e) {
            existing.forEach(publication -> leaveOut(publication, e));
            single.removeAll(existing);
        }
        // An HTTP client that repeats a request can report a conflict with the very commit that it made.
        each(single, next -> catalog.commit(next.draft()), false);
    }

    private void each(List<TablePublication> some, Overlapped.Step<TablePublication> step, boolean discardFailed) {
        Map<TablePublication, Exception> failed = Overlapped.run(some, step);
        failed.forEach(this::leaveOut);
        if (discardFailed) {
            // What cannot be deleted now goes with the orphans.
            var unused = Overlapped.run(List.copyOf(failed.keySet()), TablePublication::discard);
        }
    }

    private void leaveOut(TablePublication publication, Exception failure) {
        publications.remove(publication);
        fail(publication.table(), failure);
        if (failure instanceof TableRevision.MiscountException) {
            journal.markAll(publication.table().name());
        }
    }

    private void fail(LakeTable table, Exception failure) {
        if (store.isClosed()) {
            // The sidecar stops, or the writer has ended the round. No table is to blame.
            throw new IllegalStateException("the round was ended", failure);
        }
        table.enter(LakeStatus.State.FAILING, settings.describe(failure));
    }

    /** The tables that no step has left out. */
    List<LakeTable> remaining() {
        return publications.stream().map(TablePublication::table).toList();
    }

    /** Drops the tables that the source no longer has, and forgets the changes of those that never reached the lake. */
    void drop(Predicate<TableName> isGone, LakeSnapshot snapshot) {
        List<LakeJournal.Claim> gone = claims.values().stream()
                .filter(claim -> isGone.test(claim.table()))
                .toList();
        for (LakeJournal.Claim claim : gone) {
            places.drop(claim);
            claims.remove(claim.table());
            log.info("{} is dropped from the lake", claim.identifier());
        }
        Map<Long, Long> unclaimed = new HashMap<>();
        snapshot.backlogs().forEach((table, backlog) -> unclaimed.put(table, backlog.sequence()));
        claims.keySet().forEach(name -> unclaimed.remove(LakeJournal.id(name)));
        if (!gone.isEmpty() || !unclaimed.isEmpty()) {
            journal.save(claims.values(), unclaimed);
        }
    }

    /** Reads back the published tables that {@link #extract} was to verify. Those that differ are written anew if asked. */
    List<LakeComparison> compare(boolean repair) {
        List<LakeComparison> results = new ArrayList<>();
        for (TablePublication published : publications) {
            TableName name = published.table().name();
            RowsDigest expected = digests.get(name);
            if (expected != null) {
                LakeComparison result = compare(published, expected);
                results.add(result);
                if (repair && result.outcome() == LakeComparison.Outcome.DIFFERENT) {
                    journal.markAll(name);
                }
            }
        }
        return results;
    }

    private LakeComparison compare(TablePublication published, RowsDigest expected) {
        TableName name = published.table().name();
        try {
            boolean isEqual = expected.equals(published.digestOfLake());
            return new LakeComparison(
                    name,
                    isEqual ? LakeComparison.Outcome.EQUAL : LakeComparison.Outcome.DIFFERENT,
                    expected.rows(),
                    null);
        } catch (IOException | RuntimeException e) {
            boolean isDamaged = e instanceof NotFoundException
                    || (e instanceof StoreException failure && !failure.isPassing() && !store.isClosed());
            return new LakeComparison(
                    name,
                    isDamaged ? LakeComparison.Outcome.DIFFERENT : LakeComparison.Outcome.FAILED,
                    expected.rows(),
                    settings.describe(e));
        }
    }

    void tend() {
        Overlapped.run(publications, published -> published.table().tend(published.draft()))
                .forEach((published, failure) -> log.warn(
                        "Old snapshots and files of {} stay for now: {}",
                        published.draft().name(),
                        settings.describe(failure)));
    }
}
