package dev.sideduck.replicator.view;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.Catalog;
import dev.sideduck.replicator.ReplicaView;
import dev.sideduck.replicator.store.StoredPosition;
import dev.sideduck.replicator.tables.Contents;
import dev.sideduck.replicator.tables.Definitions;
import dev.sideduck.replicator.tables.Epochs;
import dev.sideduck.replicator.tables.Pending;
import dev.sideduck.replicator.tables.PendingTable;
import dev.sideduck.replicator.tables.PolledTable;
import dev.sideduck.replicator.tables.TrackedTable;
import java.lang.ref.WeakReference;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One commit. While it is the latest, probes of an idle source move the moment up to which it is known to be complete. */
public final class CommitView implements ReplicaView {
    private final Contents contents;
    private final @Nullable StoredPosition checkpoint;
    private final Catalog catalog;
    private final TableSummary summary;
    private final AtomicLong asOf;
    // Made when first needed. Two threads may each make one, which does no harm.
    private volatile @Nullable Lasting lasting;

    /**
     * What a reader may hold for as long as it likes. The events themselves would pile up on the heap beside long
     * transactions, so they stay only while the writer has them too.
     *
     * @param view without pending changes
     * @param behind the tables that have some
     */
    public record Lasting(CommitView view, Set<TableName> behind, WeakReference<Pending> pending) {}

    CommitView(
            Contents contents, @Nullable StoredPosition checkpoint, Catalog catalog, TableSummary summary, long asOf) {
        this(contents, checkpoint, catalog, summary, new AtomicLong(asOf));
    }

    private CommitView(
            Contents contents,
            @Nullable StoredPosition checkpoint,
            Catalog catalog,
            TableSummary summary,
            AtomicLong asOf) {
        this.summary = summary;
        this.contents = contents;
        this.checkpoint = checkpoint;
        this.catalog = catalog;
        this.asOf = asOf;
    }

    public Lasting lasting() {
        Lasting known = lasting;
        if (known == null) {
            Pending pending = contents.pending();
            Map<TableName, Contents.Rows> rows =
                    pending.tables().isEmpty() ? contents.rows() : new HashMap<>(contents.rows());
            pending.tables().keySet().forEach(name -> rows.put(name, new Contents.Rows(rowCount(name), version(name))));
            Contents light = new Contents(contents.definitions(), rows, Pending.NONE);
            known = new Lasting(
                    new CommitView(light, checkpoint, catalog, summary, asOf),
                    Set.copyOf(pending.tables().keySet()),
                    new WeakReference<>(pending));
            lasting = known;
        }
        return known;
    }

    public TableSummary summary() {
        return summary;
    }

    public Contents contents() {
        return contents;
    }

    public @Nullable StoredPosition checkpoint() {
        return checkpoint;
    }

    /** The latest moment at which the binlog-fed tables are known to have held all that the source had committed. */
    public long asOf() {
        return asOf.get();
    }

    long asOf(TableName name) {
        return asOf(name, contents.definitions().tables().get(name));
    }

    private long asOf(TableName name, @Nullable TrackedTable table) {
        PolledTable polled = contents.definitions().polled().get(name);
        if (polled != null) {
            return polled.asOf();
        }
        if (table instanceof TrackedTable.Stale stale) {
            return stale.asOf();
        }
        return table instanceof TrackedTable.Copying copying ? copying.asOf() : asOf();
    }

    /** The selected tables that the binlog feeds. */
    public Stream<TrackedTable> binlogTables() {
        return contents.definitions().tables().values().stream()
                .filter(table -> table.stored() != null
                        || (catalog.awaitingCopy().contains(table.name())
                                && !contents.definitions().polled().containsKey(table.name())));
    }

    /** What keeps one of these tables from holding all that the source had committed at a {@link System#nanoTime}, the stream aside. */
    public Optional<String> behind(Predicate<TableName> wanted, long sinceNanos) {
        Stream<String> copied = binlogTables()
                .filter(table -> table.live() == null
                        && table.attempt() != null
                        && !table.isStopped()
                        && wanted.test(table.name()))
                .map(TableSummary::describeCopy);
        Stream<String> polled = contents.definitions().polled().values().stream()
                .filter(table -> (table.fullAsOf() == 0 || table.asOf() < SteadyClock.of(sinceNanos))
                        && !table.stopped()
                        && wanted.test(table.name()))
                .map(table -> "Table " + table.name() + " is being polled"
                        + (table.note() == null ? "." : "; " + table.note() + "."));
        return Stream.concat(copied, polled).findFirst();
    }

    /** Describes the stopped tables among these, with the cause and the remedy. */
    public Stream<String> stopped(Predicate<TableName> wanted) {
        return summary.problem() == null ? Stream.empty() : TableSummary.stopped(contents.definitions(), wanted);
    }

    /** Whether none of these tables has pending changes. */
    boolean hasApplied(Predicate<TableName> tables) {
        return contents.pending().tables().keySet().stream().noneMatch(tables);
    }

    void completeAt(long moment) {
        asOf.set(moment);
    }

    @Override
    public Catalog catalog() {
        return catalog;
    }

    @Override
    public String position() {
        return checkpoint == null ? "" : checkpoint.position().toString();
    }

    @Override
    public double lagSeconds(Collection<TableName> tables) {
        long oldest = tables.isEmpty() ? asOf() : Long.MAX_VALUE;
        for (TableName table : tables) {
            oldest = Math.min(oldest, asOf(table));
        }
        return SteadyClock.secondsSince(oldest);
    }

    /** Polled tables are behind on purpose, so they count only where there are no others. */
    public double overallLagSeconds() {
        OptionalLong oldest =
                binlogTables().mapToLong(table -> asOf(table.name(), table)).min();
        return oldest.isPresent()
                ? SteadyClock.secondsSince(oldest.getAsLong())
                : lagSeconds(contents.definitions().polled().keySet());
    }

    @Override
    public Optional<String> mismatch(Collection<TableName> tables) {
        if (!summary.hasStaleTable()) {
            return Optional.empty();
        }
        Definitions definitions = contents.definitions();
        List<TrackedTable> tracked = tables.stream()
                .map(name -> definitions.tables().get(name))
                .filter(Objects::nonNull)
                .toList();
        // A history has no epochs, and goes on beside its stale table.
        Optional<TableName> history = definitions.histories().values().stream()
                .map(kept -> kept.stored().schema().name())
                .filter(tables::contains)
                .findFirst();
        return Epochs.mismatch(tracked)
                .or(() ->
                        history.flatMap(name -> Epochs.oldest(tracked).map(stale -> new Epochs.Mismatch(stale, name))))
                .map(found -> TableSummary.describeCopy(found.stale()) + " Table " + found.other()
                        + " has changed since its old copy.");
    }

    @Override
    public long version(TableName table) {
        Contents.Rows rows = contents.rows().get(table);
        return rows == null ? 0 : rows.version();
    }

    @Override
    public long rowCount(TableName table) {
        Contents.Rows rows = contents.rows().get(table);
        PendingTable pending = contents.pending().tables().get(table);
        return (rows == null ? 0 : rows.count()) + (pending == null ? 0 : pending.gainedRows());
    }
}
