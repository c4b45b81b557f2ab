package dev.sideduck.replicator.apply;

import dev.sideduck.mysql.schema.SourceServer;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.TableSchema;
import dev.sideduck.replicator.ReplicationListener.Operation;
import dev.sideduck.replicator.RowExpressions;
import dev.sideduck.replicator.binlog.Change;
import dev.sideduck.replicator.binlog.RowsEvent;
import dev.sideduck.replicator.binlog.SourceTransaction;
import dev.sideduck.replicator.change.ChangeConsumer;
import dev.sideduck.replicator.change.ChangeSet;
import dev.sideduck.replicator.ddl.SchemaChange;
import dev.sideduck.replicator.ddl.StatementInterpreter;
import dev.sideduck.replicator.position.FileOffset;
import dev.sideduck.replicator.rows.ColumnFilter;
import dev.sideduck.replicator.store.AdminRequests;
import dev.sideduck.replicator.store.Spool;
import dev.sideduck.replicator.store.StoreConnection;
import dev.sideduck.replicator.tables.CopyAttempt;
import dev.sideduck.replicator.tables.TrackedTable;
import dev.sideduck.replicator.types.Charsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Sends each change of a transaction where it belongs: to a live table, to the spool, or to the definitions. */
public final class Applier {
    private static final TableName NO_TABLE = new TableName("", "");

    private static final int BYTES_PER_INDEXED_ROW = 64;

    private final Workspace workspace;
    private final long pageBytes;
    private final StatementInterpreter interpreter;
    private final Spool spool;
    private final LiveTables live;
    private final Cascades cascades;
    private final SchemaChanges schemaChanges;
    private final CopyLedger ledger;
    private final ChangeRecorder recorder;

    private final DriftLog drifts;
    private final ChangeConsumer consumers;

    /** {@code pageBytes} bounds how much of the spool, or of the index of changed keys, is in memory at once. */
    public Applier(
            StoreConnection store,
            Workspace workspace,
            SourceServer server,
            AdminRequests adminRequests,
            Charsets charsets,
            SourceTables source,
            RowExpressions expressions,
            List<ChangeConsumer> outputs,
            ApplyPolicy policy,
            long pageBytes) {

        this.workspace = workspace;
        this.pageBytes = pageBytes;
        interpreter = new StatementInterpreter(server);
        spool = new Spool(store);
        StoredTables tables = new StoredTables(store, workspace, charsets);
        List<ChangeConsumer> all = new ArrayList<>(outputs);
        if (workspace.selection().keepsAnyHistory() || !workspace.histories().isEmpty()) {
            all.add(new Histories(store, workspace, new HistoryShape(store, tables, charsets), charsets));
        }
        consumers = new ChangeConsumers(all);
        workspace.copies().onMissedChanges(consumers::accept);
        live = new LiveTables(
                store,
                workspace,
                tables,
                new TableAlteration(store, tables, charsets, expressions, server),
                consumers,
                policy,
                charsets);
        drifts = new DriftLog(store, workspace, adminRequests, charsets);
        recorder = new ChangeRecorder(store, workspace, spool, live);
        ChildActions actions = new ChildActions(store, workspace, live, spool, consumers, recorder, expressions);
        cascades = new Cascades(store, workspace, actions, charsets);
        schemaChanges =
                new SchemaChanges(workspace, live, drifts, source, new PartitionRows(workspace, live, expressions));
        ledger = new CopyLedger(
                store,
                workspace,
                tables,
                live,
                schemaChanges,
                spool,
                actions,
                recorder,
                new CopyReplay(store, spool, actions, charsets, pageBytes),
                drifts,
                new PollLedger(store, workspace, tables, live, drifts, charsets));
    }

    public CopyLedger ledger() {
        return ledger;
    }

    /** Applies a transaction, or a part of one, that starts at the boundary {@code start}. */
    public void apply(SourceTransaction transaction, FileOffset start) {
        consumers.enter(() -> new ChangeConsumer.Commit(
                Objects.requireNonNullElseGet(transaction.gtid(), start::toString), transaction.commitMicros()));
        applyOrHold(transaction, start);
        consumers.enter(null);
    }

    private void applyOrHold(SourceTransaction transaction, FileOffset start) {
        SourceTransaction.Xa xa = transaction.xa();
        if (xa == null) {
            transaction.changes().forEach(change -> apply(change, start));
            return;
        }
        String owner = Spool.ofXa(xa.id());
        if (xa.step() == SourceTransaction.Xa.Step.PREPARE) {
            spool.add(owner, start, NO_TABLE, null);
            transaction.changes().forEach(change -> hold(change, owner, start));
            return;
        }
        if (xa.step() == SourceTransaction.Xa.Step.COMMIT) {
            boolean held = spool.replay(owner, null, pageBytes, page -> release(page, start));
            if (!held && transaction.changes().isEmpty()) {
                ledger.copyAll("an XA transaction that was prepared before replication began was committed");
            }
            transaction.changes().forEach(change -> apply(change, start));
        }
        spool.remove(owner);
    }

    private void apply(Change change, FileOffset start) {
        if (change instanceof RowsEvent event) {
            rows(event, start);
        } else if (change instanceof Change.Statement statement) {
            List<SchemaChange> changes = interpreter.interpret(statement.statement(), workspace);
            if (!changes.isEmpty()) {
                flush();
                schemaChanges.apply(changes);
                ledger.noteStatement();
            }
        } else if (change instanceof Change.Undone undone) {
            ledger.copyWithChildren(undone.table(), "a large transaction was rolled back in part");
        } else if (change instanceof Change.TooLarge large) {
            ledger.copyWithChildren(
                    large.table(),
                    "a change of " + (large.bytes() >> 20)
                            + " MiB to one of its rows does not fit in the memory budget");
        } else if (change instanceof Change.Gap gap) {
            ledger.copyAll(gap.reason());
        }
    }

    private void rows(RowsEvent event, FileOffset start) {
        TableName name = event.table().name();
        TrackedTable table = workspace.table(name);
        if (table == null) {
            ledger.sawUntracked(name);
            List<SchemaChange> effects = StatementInterpreter.afterRowsOf(name, workspace);
            if (!effects.isEmpty()) {
                flush();
                schemaChanges.apply(effects);
            }
            return;
        }
        TableSchema schema = table.currentSchema();
        if (schema != null && schema.engine().equalsIgnoreCase("BLACKHOLE")) {
            return;
        }
        cascades.around(event, table, start, () -> NeedsCopyException.blamingRun(name, () -> add(event, name, start)));
        if (live.indexedRows() * BYTES_PER_INDEXED_ROW >= pageBytes) {
            flush();
        }
    }

    // The table is looked up again, as a foreign-key action may just have changed its state.
    private void add(RowsEvent event, TableName name, FileOffset start) {
        TrackedTable table = Objects.requireNonNull(workspace.table(name));
        if (table.currentColumns() != null) {
            workspace.noteWork(name, event.end() - event.start());
        }
        consumers.accept(new ChangeSet.Logged(event));
        if (table.live() != null) {
            drifts.observe(event, Objects.requireNonNull(table.lastSchema()));
            live.add(table, event);
            String recording = recorder.spoolOwner(name);
            if (recording != null) {
                spool.add(
                        recording, start, name, ColumnFilter.withoutOmitted(event, table.lastSchema(), table.stored()));
            }
        }
        CopyAttempt attempt = table.attempt();
        CopyAttempt.Staging staging = table.staging();
        if (attempt != null && staging != null) {
            spool.add(
                    Spool.ofCopy(attempt.group()),
                    start,
                    name,
                    ColumnFilter.withoutOmitted(event, staging.schema(), staging.table()));
        }
    }

    /** Keeps a prepared change until its outcome. Where the rows cannot be kept, the table's name is. */
    private void hold(Change change, String owner, FileOffset start) {
        if (change instanceof RowsEvent event) {
            TableName name = event.table().name();
            TrackedTable table = workspace.table(name);
            if (table == null || table.currentSchema() == null) {
                spool.add(owner, start, name, null);
            } else {
                spool.add(
                        owner,
                        start,
                        name,
                        NeedsCopyException.blaming(
                                name,
                                () -> ColumnFilter.withoutOmitted(event, table.lastSchema(), table.currentColumns())));
            }
        } else if (change instanceof Change.Statement statement) {
            interpreter.interpret(statement.statement(), workspace).forEach(effect -> {
                if (effect instanceof SchemaChange.CopyAgain copy) {
                    spool.add(owner, start, copy.name(), null);
                }
            });
        } else if (change instanceof Change.Undone undone) {
            spool.add(owner, start, undone.table(), null);
        } else if (change instanceof Change.TooLarge large) {
            spool.add(owner, start, large.table(), null);
        } else {
            workspace.tables().forEach(name -> spool.add(owner, start, name, null));
        }
    }

    private void release(List<Spool.Entry> page, FileOffset start) {
        for (Spool.Entry entry : page) {
            if (entry instanceof Spool.Rows rows) {
                rows(rows.event(), start);
            } else if (entry instanceof Spool.Mention mention) {
                ledger.copyWithChildren(
                        mention.table(), "an XA transaction changed it in a way that could not be kept");
            }
        }
        flush();
    }

    /** Writes all that is waiting in memory, without committing. */
    public void flush() {
        cascades.settle();
        recorder.flush();
        live.flush();
        spool.flush();
        drifts.flush();
        consumers.flush();
    }

    /** Ends a batch that was committed, and returns the rows that it applied. */
    public Map<Operation, Long> committed() {
        spool.committed();

        return live.committed();
    }

    /** Forgets what is waiting, after a rollback. */
    public void discard() {
        cascades.discard();
        live.discard();
        spool.discardPending();
        drifts.discard();
        consumers.discard();
    }
}
