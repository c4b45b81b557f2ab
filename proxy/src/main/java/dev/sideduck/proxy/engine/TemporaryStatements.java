package dev.sideduck.proxy.engine;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.proxy.query.access.UserRelations;
import dev.sideduck.proxy.session.SessionState;
import dev.sideduck.proxy.session.Transactions;
import dev.sideduck.proxy.sql.OutputColumn;
import dev.sideduck.proxy.sql.Relations;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.proxy.statement.ParsedStatement;
import dev.sideduck.proxy.statement.TableCommand;
import dev.sideduck.proxy.temporary.TemporaryRows;
import dev.sideduck.proxy.temporary.TemporaryTables;
import dev.sideduck.proxy.temporary.TemporaryTables.Table;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs one write to a session's temporary tables. If it fails, they are as they were. */
final class TemporaryStatements {
    private final Engine engine;
    private final SessionState session;
    private final Transactions transactions;
    private final TemporaryTables tables;
    private final TemporaryQueries queries;

    TemporaryStatements(Engine engine, Reads reads, ParsedStatement statement, List<Value> parameters) {
        this.engine = engine;
        this.session = reads.session();
        this.transactions = reads.transactions();
        this.tables = session.temporaryTables();
        this.queries = new TemporaryQueries(reads, engine.temporarySpace(), statement, parameters);
    }

    /** Null if the command is meant for another kind of table. */
    Outcome.@Nullable Done run(TableCommand command) {
        if (command instanceof TableCommand.Create create) {
            return create(create);
        } else if (command instanceof TableCommand.Drop drop) {
            return drop(drop);
        } else if (command instanceof TableCommand.Insert insert) {
            Table table = tables.find(insert.table());
            return table == null ? null : insert(table, insert);
        } else if (command instanceof TableCommand.Delete delete) {
            Table table = tables.find(delete.table());
            return table == null ? null : delete(table, delete);
        }
        Table table = tables.find(((TableCommand.Truncate) command).table());
        if (table == null) {
            return null;
        }
        commit();
        tables.put(new Table(table.rows().schema()));
        return Outcome.DONE;
    }

    private Outcome.Done create(TableCommand.Create create) {
        TableName name = create.table();
        engine.queries().awaitCopy(session.emptyRequest(), null, session.cancellation());
        if (session.checkDatabase(name.database()).equals(SessionState.INFORMATION_SCHEMA)) {
            throw new QueryException(ErrorCode.DATABASE_DENIED, "No table can be created in information_schema");
        } else if (tables.find(name) != null) {
            if (create.ifNotExists()) {
                return Outcome.DONE;
            }
            throw new QueryException(ErrorCode.TABLE_EXISTS, "Table '" + name.table() + "' already exists");
        }
        Relations relations =
                new UserRelations(session.catalog(), session.client().user(), engine.tablesOf(session));
        TemporaryDefinitions definitions = new TemporaryDefinitions(session, relations);
        List<OutputColumn> selected = create.query() == null ? List.of() : queries.describe(create.query());
        Table table = new Table(
                create.model() != null
                        ? definitions.like(name, create.model())
                        : definitions.of(name, create.body(), selected));
        List<String> columns = selected.stream().map(OutputColumn::label).toList();
        Outcome.Done done = create.query() == null
                ? Outcome.DONE
                : insert(
                        table, new TableCommand.Insert(name, create.onDuplicate(), columns, create.query(), List.of()));
        tables.put(table);
        if (session.settings().mariaDb()) {
            tables.keepThroughRollback(table);
        }
        return done;
    }

    private Outcome.Done insert(Table table, TableCommand.Insert insert) {
        Outcome.Done done = new TemporaryInsert(session, queries, table, insert).run();
        transactions.wrote();
        return done;
    }

    private Outcome.Done delete(Table table, TableCommand.Delete delete) {
        TemporaryRows before = table.rows();
        table.rows(
                delete.where() == null
                        ? TemporaryRows.none(before.schema())
                        : queries.without(before, delete.alias(), delete.where()));
        transactions.wrote();
        return new Outcome.Done(before.count() - table.rows().count(), 0);
    }

    private Outcome.@Nullable Done drop(TableCommand.Drop drop) {
        List<TableName> unknown =
                drop.tables().stream().filter(name -> tables.find(name) == null).toList();
        if (!unknown.isEmpty() && !drop.temporary()) {
            return null;
        } else if (!unknown.isEmpty() && !drop.ifExists()) {
            throw new QueryException(ErrorCode.UNKNOWN_ALIAS, "Unknown table '" + unknown.get(0) + "'");
        } else if (!drop.temporary()) {
            commit();
        }
        drop.tables().forEach(tables::drop);
        return Outcome.DONE;
    }

    /** TRUNCATE, and DROP without the word TEMPORARY, end a transaction as they do for any table. */
    private void commit() {
        transactions.close();
        tables.commit();
    }
}
