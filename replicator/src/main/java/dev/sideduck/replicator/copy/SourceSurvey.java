package dev.sideduck.replicator.copy;

import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.mysql.schema.StoredFunction;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.TableSchema;
import dev.sideduck.mysql.schema.View;
import dev.sideduck.replicator.ReplicatorConfig;
import dev.sideduck.replicator.TableRule;
import dev.sideduck.replicator.apply.SourceListing;
import dev.sideduck.replicator.apply.Writer;
import dev.sideduck.replicator.apply.WriterCommand;
import dev.sideduck.replicator.ddl.LeftOutReasons;
import dev.sideduck.replicator.inspect.SchemaInspector;
import dev.sideduck.replicator.source.BinlogStatus;
import dev.sideduck.replicator.source.CommitBarrier;
import dev.sideduck.replicator.source.SourceConnections;
import dev.sideduck.replicator.tables.Selection;
import dev.sideduck.replicator.view.SteadyClock;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Reads today's tables and definitions from the source, and hands them to the writer at their place in the binlog. */
public final class SourceSurvey {

    private final SourceConnections connections;
    private final SourceQuestions questions;
    private final Selection selection;
    private final String fingerprint;
    private final boolean streams;
    private final Writer writer;

    private final Map<TableName, Long> estimates = new HashMap<>();

    private BinlogStatus status;
    private CommitBarrier barrier;

    public SourceSurvey(
            BinlogStatus status,
            SourceConnections connections,
            SourceQuestions questions,
            Selection selection,
            ReplicatorConfig config,
            Writer writer) {
        this.status = status;
        this.selection = selection;
        this.fingerprint = Selection.fingerprint(config.source().database(), config.rules());
        this.streams = TableRule.needsBinlog(config.rules());
        this.writer = writer;
        this.connections = connections;
        this.questions = questions;
        this.barrier = new CommitBarrier(status);
    }

    /** Whether a statement has outdated the last listing. Roles and global grants then count only on a new connection. */
    boolean isOutdated() throws SQLException {
        if (!questions.takeListingRequest()) {
            return false;
        }
        connections.close(status.connection());
        status = new BinlogStatus(connections.open(), status.server());
        barrier = new CommitBarrier(status);
        return true;
    }

    private SchemaInspector inspector() {
        return new SchemaInspector(status.connection(), status.server());
    }

    /** Lists the selected tables. Returns false if DDL got in the way. */
    boolean discover() throws SQLException, InterruptedException {
        long statements = catchUp();
        Set<TableName> known = writer.call(new WriterCommand.ListNames());
        SchemaInspector inspector = inspector();
        Map<String, Collation> databases = new TreeMap<>(inspector.databases());
        databases.keySet().removeIf(name -> !selection.includesDatabase(name));
        Set<TableName> tables = new TreeSet<>();
        List<View> views = new ArrayList<>();
        List<StoredFunction> functions = new ArrayList<>();
        for (String database : databases.keySet()) {
            functions.addAll(inspector.functions(database));
            Map<TableName, Long> found = inspector.tables(database);
            estimates.putAll(found);
            found.keySet().stream()
                    .filter(name -> selection.ruleFor(name).isPresent())
                    .forEach(tables::add);
            inspector.views(database).stream()
                    .filter(view -> selection.ruleFor(view.name()).isPresent())
                    .forEach(views::add);
        }
        Map<TableName, String> leftOut = inspector.leftOut(databases.keySet(), known);
        leftOut.entrySet()
                .removeIf(left -> selection.ruleFor(left.getKey()).isEmpty()
                        && !left.getValue().equals(LeftOutReasons.MERGE));
        SourceListing listing =
                new SourceListing(fingerprint, databases, tables, views, functions, leftOut, SteadyClock.now());
        return writer.call(streams ? status.end() : null, new WriterCommand.Discover(listing, statements));
    }

    /** Defines the wanted tables, given with the ids of their attempts. */
    void define(Map<TableName, Long> attempts) throws SQLException, InterruptedException {
        long statements = catchUp();
        Map<TableName, TableSchema> schemas = inspector().readAnyKind(attempts.keySet());
        Map<TableName, String> refusals = new HashMap<>();
        inspector()
                .access(attempts.keySet())
                .forEach((name, access) -> access.refusal().ifPresent(reason -> refusals.put(name, reason)));
        writer.call(status.end(), new WriterCommand.Define(attempts, schemas, refusals, statements));
    }

    /** Waits until the source shows all that the stream has passed, and returns the stream's count of statements. */
    long catchUp() throws SQLException, InterruptedException {
        WriterCommand.Mark mark = writer.call(new WriterCommand.ReadMark());
        if (streams) {
            barrier.await(mark.position().at(), mark.position().gtids());
        }
        return mark.statements();
    }

    long estimatedRows(TableName table) {
        return estimates.getOrDefault(table, 0L);
    }
}
