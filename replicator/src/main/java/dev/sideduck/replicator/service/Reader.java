package dev.sideduck.replicator.service;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.Catalog;
import dev.sideduck.replicator.ReplicaReader;
import dev.sideduck.replicator.ReplicaView;
import dev.sideduck.replicator.StoredTable;
import dev.sideduck.replicator.apply.NeedsCopyException;
import dev.sideduck.replicator.batch.TableLayout;
import dev.sideduck.replicator.rows.MergedTable;
import dev.sideduck.replicator.store.ChangeLog;
import dev.sideduck.replicator.store.CharsetPages;
import dev.sideduck.replicator.store.Database;
import dev.sideduck.replicator.store.StoreConnection;
import dev.sideduck.replicator.store.StoreException;
import dev.sideduck.replicator.tables.Contents;
import dev.sideduck.replicator.tables.Ids;
import dev.sideduck.replicator.tables.Pending;
import dev.sideduck.replicator.tables.TrackedTable;
import dev.sideduck.replicator.types.Charsets;
import dev.sideduck.replicator.view.CommitView;
import dev.sideduck.replicator.view.Publisher;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/** A client's connection to the store. */
final class Reader implements ReplicaReader {
    private final StoreConnection store;
    private final Publisher publisher;
    private final Runnable onFailure;
    private final Map<TableName, UnaryOperator<StoredTable>> merged = new HashMap<>();
    private CommitView.@Nullable Lasting snapshot;

    Reader(Database database, Publisher publisher, Runnable onFailure) {
        this.store = database.connect();
        this.publisher = publisher;
        this.onFailure = onFailure;
        try {
            store.execute("SET streaming_buffer_size = '2MB'");
            // Sorts and joins spill before they have taken what the writer needs.
            store.execute("SET SESSION operator_memory_limit = '" + database.memoryBytes() / 4 * 3 + "B'");
        } catch (StoreException e) {
            store.close();
            throw e;
        }
    }

    @Override
    public DuckDBConnection connection() {
        return store.jdbc();
    }

    @Override
    public ReplicaView begin(Predicate<TableName> applied) throws SQLException {
        merged.clear();
        try {
            snapshot = publisher.pinApplied(store, applied).lasting();
            return snapshot.view();
        } catch (StoreException e) {
            onFailure.run();
            throw new SQLException(e.getMessage(), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new SQLException("Interrupted while waiting for changes to be applied", e);
        }
    }

    @Override
    public Catalog withPending(Catalog catalog, Set<TableName> tables) throws SQLException {
        CommitView.Lasting commit = Objects.requireNonNull(snapshot);
        List<TableName> behind =
                tables.stream().filter(commit.behind()::contains).toList();
        publisher.freshness().demand().reading(tables, System.nanoTime());
        if (behind.isEmpty()) {
            return catalog;
        }
        SortedMap<TableName, StoredTable> all = new TreeMap<>(catalog.tables());
        for (TableName name : behind) {
            if (!merged.containsKey(name)) {
                merged.put(name, merge(commit, name));
            }
            all.computeIfPresent(
                    name,
                    (key, table) -> Objects.requireNonNull(merged.get(name)).apply(table));
        }
        return new Catalog(
                Ids.next(),
                catalog.source(),
                catalog.databases(),
                all,
                catalog.awaitingCopy(),
                catalog.views(),
                catalog.functions(),
                catalog.leftOut());
    }

    private UnaryOperator<StoredTable> merge(CommitView.Lasting commit, TableName name) throws SQLException {
        Contents contents = commit.view().contents();
        Pending pending = pending(commit, name);
        TrackedTable table =
                Objects.requireNonNull(contents.definitions().tables().get(name));
        Charsets charsets = new Charsets(
                CharsetPages.savedWith(pending),
                Objects.requireNonNull(contents.definitions().server()));
        TableLayout layout = TableLayout.of(
                Objects.requireNonNull(table.lastSchema()), Objects.requireNonNull(table.stored()), charsets);
        try {
            MergedTable rows = new MergedTable(
                    store, layout, commit.view().catalog().tables().getOrDefault(name, table.stored()), merged.size());
            String select = NeedsCopyException.blaming(
                    name,
                    () -> rows.select(Objects.requireNonNull(pending.tables().get(name))));
            return stored -> stored.mergedBy(select, rows.pathColumns());
        } catch (NeedsCopyException e) {
            // The writer meets the same failure in its next commit, after which the old copy answers.
            throw new QueryException(
                    ErrorCode.BUSY,
                    "Table '" + name + "' is about to be copied again, as "
                            + e.copyCause().reason() + "; try again",
                    e);
        } catch (StoreException e) {
            throw new SQLException(e.getMessage(), e);
        }
    }

    private Pending pending(CommitView.Lasting commit, TableName name) throws SQLException {
        try {
            return Objects.requireNonNullElseGet(commit.pending().get(), () -> new ChangeLog(store).load(name::equals));
        } catch (StoreException e) {
            throw new SQLException(e.getMessage(), e);
        }
    }

    @Override
    public void end() throws SQLException {
        snapshot = null;
        try {
            store.rollback();
        } catch (StoreException e) {
            onFailure.run();
            throw new SQLException(e.getMessage(), e);
        }
    }

    @Override
    public boolean holdsTooMuchSpace() {
        return store.isAskedToEnd();
    }

    @Override
    public boolean usable() {
        return !store.isClosed();
    }

    @Override
    public void close() {
        store.close();
    }
}
