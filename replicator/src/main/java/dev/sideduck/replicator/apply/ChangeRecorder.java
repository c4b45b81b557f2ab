package dev.sideduck.replicator.apply;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.DuckSql;
import dev.sideduck.replicator.StoredTable;
import dev.sideduck.replicator.change.Addition;
import dev.sideduck.replicator.change.ChangeSet;
import dev.sideduck.replicator.change.Removal;
import dev.sideduck.replicator.store.Metadata;
import dev.sideduck.replicator.store.Spool;
import dev.sideduck.replicator.store.StoreConnection;
import dev.sideduck.replicator.store.TableStorage;
import dev.sideduck.replicator.tables.Ids;
import dev.sideduck.replicator.tables.TrackedTable;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Spools the changes of one live table as well as applying them, so that rows read meanwhile, from the source or
 * from the table itself, can be brought to the copy's position.
 */
public final class ChangeRecorder {
    /** Names a recording's spool and two scratch tables. They are named like a copy's, so that a crash leaves none. */
    public record Ticket(long id, long secondId) {
        public static Ticket issue() {
            return new Ticket(Ids.next(), Ids.next());
        }

        public String spoolOwner() {
            return Spool.ofCopy(id);
        }

        public TableName rowsTable() {
            return scratch(id);
        }

        public String keysTable() {
            return DuckSql.table(scratch(secondId));
        }

        /** A third, which can take the given table's place by a rename. */
        public TableName besides(StoredTable table) {
            return StoredTables.stagingName(table.storedName(), id);
        }

        public static TableName scratch(long number) {
            return new TableName(Metadata.SCHEMA, TableStorage.STAGING_PREFIX + number);
        }
    }

    /** Finds the rows of the recorded table that differ from the source's, in the writer's transaction. */
    public interface Comparison<T> {
        T run(StoreConnection store, BiConsumer<Removal, Addition> replace);
    }

    private record Subject(Ticket ticket, TrackedTable table) {}

    private final StoreConnection store;
    private final Workspace workspace;
    private final Spool spool;
    private final LiveTables live;
    private @Nullable Subject subject;
    private boolean broken;

    ChangeRecorder(StoreConnection store, Workspace workspace, Spool spool, LiveTables live) {
        this.store = store;
        this.workspace = workspace;
        this.spool = spool;
        this.live = live;
    }

    /** Returns false if the table is no longer the live copy that the caller knows, or if it gave way to another recording. */
    boolean start(Ticket ticket, TrackedTable known, boolean givesWay) {
        if (givesWay && subject != null && !subject.ticket().equals(ticket)) {
            return false;
        }
        TrackedTable table = workspace.table(known.name());
        subject = table != null && isSameCopy(known, table) ? new Subject(ticket, table) : null;
        broken = false;
        live.apply(known.name());
        return subject != null;
    }

    /** Whether both are live, and differ at most in their rows. */
    public static boolean isSameCopy(TrackedTable earlier, @Nullable TrackedTable later) {
        StoredTable before = earlier.live();
        StoredTable after = later == null ? null : later.live();
        return later != null
                && before != null
                && after != null
                && before.withTextFacts(after.textFacts()).equals(after)
                && later.copies() == earlier.copies()
                && Objects.equals(later.lastSchema(), earlier.lastSchema());
    }

    /** Whether the spool holds all that happened to the table since the start. */
    boolean holds(Ticket ticket) {
        return subject != null
                && subject.ticket().equals(ticket)
                && !broken
                && isSameCopy(subject.table(), workspace.table(subject.table().name()));
    }

    void stop(Ticket ticket) {
        if (subject != null && subject.ticket().equals(ticket)) {
            subject = null;
        }
        spool.removeWithKeys(ticket.spoolOwner());
        store.tables().drop(ticket.rowsTable());
        store.execute("DROP TABLE IF EXISTS " + ticket.keysTable());
    }

    void stopRewrite(Ticket ticket, StoredTable old) {
        store.tables().drop(ticket.besides(old));
        stop(ticket);
    }

    <T> Optional<T> repair(Ticket ticket, Comparison<T> comparison) {
        if (!holds(ticket)) {
            return Optional.empty();
        }
        TrackedTable table = Objects.requireNonNull(
                workspace.table(Objects.requireNonNull(subject).table().name()));
        return Optional.of(comparison.run(
                store, (wrong, right) -> live.write(table, ChangeSet.Cause.REPAIR, wrong, List.of(right))));
    }

    /** Those who record a table read it at any commit, so it must have no pending changes. */
    void flush() {
        if (subject != null) {
            live.apply(subject.table().name());
        }
    }

    /** The spool for the table's changes, if it is being recorded. */
    @Nullable
    String spoolOwner(TableName name) {
        return subject != null && !broken && subject.table().name().equals(name)
                ? subject.ticket().spoolOwner()
                : null;
    }

    // Compares by identity, as the record is replaced with an equal one after a TRUNCATE or a swap of names.
    @SuppressWarnings("ReferenceEquality")
    void noteStatement() {
        broken |= subject != null && workspace.table(subject.table().name()) != subject.table();
    }

    Set<Long> ids() {
        return subject == null
                ? Set.of()
                : Set.of(subject.ticket().id(), subject.ticket().secondId());
    }
}
