package dev.sideduck.replicator.apply;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.TableSchema;
import dev.sideduck.replicator.StoredTable;
import dev.sideduck.replicator.apply.ChangeRecorder.Ticket;
import dev.sideduck.replicator.position.FileOffset;
import dev.sideduck.replicator.position.Position;
import dev.sideduck.replicator.tables.CopyCause;
import dev.sideduck.replicator.tables.TrackedTable;
import dev.sideduck.replicator.types.UndecodableException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * All that other threads can have the writer do. A command runs between two source transactions, and again if its batch
 * is rolled back.
 *
 * @param <T> what it answers
 */
public sealed interface WriterCommand<T> {
    /** {@code at} is the stream's position. */
    T run(CopyLedger ledger, Position at);

    /** One that has no answer but the position at which it ran. */
    sealed interface Action extends WriterCommand<Position> {
        void apply(CopyLedger ledger);

        @Override
        default Position run(CopyLedger ledger, Position at) {
            apply(ledger);
            return at;
        }
    }

    /** The stream's position, and a number that grows with each statement that had an effect. */
    record Mark(Position position, long statements) {}

    /** Asks where the stream stands. */
    record ReadMark() implements WriterCommand<Mark> {
        @Override
        public Mark run(CopyLedger ledger, Position at) {
            return new Mark(at, ledger.statements());
        }
    }

    /** Opens a session. {@code gap} says why its stream does not lead on from the copy, if it does not. */
    record Resume(@Nullable String gap) implements Action {
        @Override
        public void apply(CopyLedger ledger) {
            if (gap != null) {
                ledger.startOver(gap);
            }
            ledger.resume();
        }
    }

    /** Asks for the tables and views that the copy holds or wants. */
    record ListNames() implements WriterCommand<Set<TableName>> {
        @Override
        public Set<TableName> run(CopyLedger ledger, Position at) {
            return ledger.names();
        }
    }

    /** Asks which of the databases may have selected tables. */
    record SelectDatabases(Set<String> databases) implements WriterCommand<List<String>> {
        @Override
        public List<String> run(CopyLedger ledger, Position at) {
            return ledger.selected(databases);
        }
    }

    /** Asks which of the tables are selected, although neither a listing nor the binlog has told of them. */
    record FindUnheardOf(Set<TableName> tables) implements WriterCommand<Set<TableName>> {
        @Override
        public Set<TableName> run(CopyLedger ledger, Position at) {
            return tables.stream().filter(ledger::isUnheardOf).collect(Collectors.toSet());
        }
    }

    /** Asks for the first copy of such a table. */
    record CopyUnheardOf(TableName table) implements Action {
        @Override
        public void apply(CopyLedger ledger) {
            ledger.copyUnheardOf(table);
        }
    }

    /** Takes in a listing of the source. False if a statement may have outdated it. */
    record Discover(SourceListing listing, long statementsBefore) implements WriterCommand<Boolean> {
        @Override
        public Boolean run(CopyLedger ledger, Position at) {
            return ledger.discover(listing, statementsBefore);
        }
    }

    /** Gives attempts at a copy, by their ids, the definitions that were read for them. */
    record Define(
            Map<TableName, Long> attempts,
            Map<TableName, TableSchema> schemas,
            Map<TableName, String> refusals,
            long statementsBefore)
            implements Action {
        @Override
        public void apply(CopyLedger ledger) {
            ledger.define(attempts, schemas, refusals, statementsBefore);
        }
    }

    /** Asks whether a copy's spool holds changes between two boundaries. */
    record HasSpooled(long copy, FileOffset from, FileOffset to) implements WriterCommand<Boolean> {
        @Override
        public Boolean run(CopyLedger ledger, Position at) {
            return ledger.changedBetween(copy, from, to);
        }
    }

    /** Puts finished copies of one snapshot in service. False if their attempts no longer stand. */
    record Publish(List<FinishedCopy> copies) implements WriterCommand<Boolean> {
        @Override
        public Boolean run(CopyLedger ledger, Position at) {
            return ledger.publish(copies);
        }
    }

    /** Replaces a failed attempt with a new one. */
    record Retry(TableName table, long attempt, CopyCause cause) implements Action {
        @Override
        public void apply(CopyLedger ledger) {
            ledger.retry(table, attempt, cause);
        }
    }

    /** Asks for new copies of tables that stay fed meanwhile. */
    record Resync(List<TableName> tables) implements Action {
        @Override
        public void apply(CopyLedger ledger) {
            tables.forEach(ledger::resync);
        }
    }

    /** Makes a table stale, as its copy was found to be wrong. */
    record CopyAgain(TableName table, UndecodableException reason) implements Action {
        @Override
        public void apply(CopyLedger ledger) {
            ledger.copyAgain(table, reason);
        }
    }

    /** Removes what copies have left, bar those with these ids. */
    record Sweep(Set<Long> running) implements Action {
        @Override
        public void apply(CopyLedger ledger) {
            ledger.sweep(running);
        }
    }

    /** Creates the staging table for a poll. */
    record StagePoll(TableSchema source, long id, Set<String> datesAsText) implements WriterCommand<StoredTable> {
        @Override
        public StoredTable run(CopyLedger ledger, Position at) {
            return ledger.polls().stage(source, id, datesAsText);
        }
    }

    /** Swaps or merges in what a poll read. */
    record FinishPoll(PollLedger.Poll poll) implements Action {
        @Override
        public void apply(CopyLedger ledger) {
            ledger.polls().finish(poll);
        }
    }

    /** Notes why a poll failed, and whether that stops its table. */
    record FailPoll(
            TableName table,
            String note,
            boolean stops,
            @Nullable StoredTable staging) implements Action {
        @Override
        public void apply(CopyLedger ledger) {
            ledger.polls().fail(table, note, stops, staging);
        }
    }

    /** Drops a polled table that the source no longer has. */
    record DropPolled(TableName table) implements Action {
        @Override
        public void apply(CopyLedger ledger) {
            ledger.polls().drop(table);
        }
    }

    /** Answers from where the table's changes are recorded; empty if it has changed, or if it gave way to another recording. */
    record StartRecording(Ticket ticket, TrackedTable table, boolean givesWay)
            implements WriterCommand<Optional<Position>> {
        @Override
        public Optional<Position> run(CopyLedger ledger, Position at) {
            return ledger.recorder().start(ticket, table, givesWay) ? Optional.of(at) : Optional.empty();
        }
    }

    /** Asks whether a recording holds all that happened to its table. */
    record CheckRecording(Ticket ticket) implements WriterCommand<Boolean> {
        @Override
        public Boolean run(CopyLedger ledger, Position at) {
            return ledger.recorder().holds(ticket);
        }
    }

    /** Ends a recording, and drops its scratch tables. */
    record StopRecording(Ticket ticket) implements Action {
        @Override
        public void apply(CopyLedger ledger) {
            ledger.recorder().stop(ticket);
        }
    }

    /** Repairs the recorded table; empty if the recording has missed something. */
    record Repair<T>(Ticket ticket, ChangeRecorder.Comparison<T> comparison) implements WriterCommand<Optional<T>> {
        @Override
        public Optional<T> run(CopyLedger ledger, Position at) {
            return ledger.recorder().repair(ticket, comparison);
        }
    }

    /** Ends a rewrite and its recording, and answers whether the new table took the old one's place. There is none if it failed. */
    record FinishRewrite(
            Ticket ticket,
            StoredTable old,
            @Nullable FinishedCopy copy,
            @Nullable String sortedBy) implements WriterCommand<Boolean> {
        @Override
        public Boolean run(CopyLedger ledger, Position at) {
            boolean swapped = copy != null && ledger.swapIn(ticket, copy, sortedBy);
            ledger.recorder().stopRewrite(ticket, old);
            return swapped;
        }
    }
}
