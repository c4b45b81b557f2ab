package dev.sideduck.replicator.view;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.Catalog;
import dev.sideduck.replicator.ReplicaView;
import dev.sideduck.replicator.apply.Contents;
import dev.sideduck.replicator.store.Checkpoint;
import dev.sideduck.replicator.store.PolledTable;
import dev.sideduck.replicator.store.TrackedTable;
import java.util.Collection;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One commit. While it is the latest, probes of an idle source move the moment up to which it is known to be complete. */
public final class CommitView implements ReplicaView {
    private final Contents contents;
    private final @Nullable Checkpoint checkpoint;
    private final Catalog catalog;
    private volatile long asOf;

    CommitView(Contents contents, @Nullable Checkpoint checkpoint, Catalog catalog, long asOf) {
        this.contents = contents;
        this.checkpoint = checkpoint;
        this.catalog = catalog;
        this.asOf = asOf;
    }

    public Contents contents() {
        return contents;
    }

    public @Nullable Checkpoint checkpoint() {
        return checkpoint;
    }

    /** The latest moment at which the binlog-fed tables are known to have held all that the source had committed. */
    public long asOf() {
        return asOf;
    }

    long asOf(TableName name) {
        return asOf(name, contents.definitions().tables().get(name));
    }

    private long asOf(TableName name, @Nullable TrackedTable table) {
        PolledTable polled = contents.definitions().polled().get(name);
        if (polled != null) {
            return polled.asOf();
        }
        return table == null || table.recopy() == null ? asOf : table.recopy().asOf();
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
                .filter(table -> table.recopy() != null && wanted.test(table.name()))
                .map(table -> "Table " + table.name() + " is being copied, as "
                        + Objects.requireNonNull(table.recopy()).reason() + ".");
        Stream<String> polled = contents.definitions().polled().values().stream()
                .filter(table ->
                        (table.fullAsOf() == 0 || table.asOf() < Moments.of(sinceNanos)) && wanted.test(table.name()))
                .map(table -> "Table " + table.name() + " is being polled"
                        + (table.note() == null ? "." : "; " + table.note() + "."));
        return Stream.concat(copied, polled).findFirst();
    }

    void completeAt(long moment) {
        asOf = moment;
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
        long oldest = tables.isEmpty() ? asOf : Long.MAX_VALUE;
        for (TableName table : tables) {
            oldest = Math.min(oldest, asOf(table));
        }
        return Moments.secondsSince(oldest);
    }

    /** Polled tables are behind on purpose, so they count only where there are no others. */
    public double overallLagSeconds() {
        OptionalLong oldest =
                binlogTables().mapToLong(table -> asOf(table.name(), table)).min();
        return oldest.isPresent()
                ? Moments.secondsSince(oldest.getAsLong())
                : lagSeconds(contents.definitions().polled().keySet());
    }

    @Override
    public Optional<String> mismatch(Collection<TableName> tables) {
        return tables.stream()
                .map(name -> contents.definitions().tables().get(name))
                .filter(table -> table != null
                        && table.recopy() != null
                        && tables.stream().distinct().count() > 1)
                .findFirst()
                .map(table -> "Table " + table.name()
                        + " is being copied again, and the others have changed since its old copy.");
    }

    @Override
    public long version(TableName table) {
        Contents.Rows rows = contents.rows().get(table);
        return rows == null ? 0 : rows.version();
    }

    public long rowCount(TableName table) {
        Contents.Rows rows = contents.rows().get(table);
        return rows == null ? 0 : rows.count();
    }
}
