package dev.sideduck.proxy.mysql;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.protocol.mysql.Command;
import dev.sideduck.protocol.mysql.Parameter;
import dev.sideduck.protocol.mysql.Prepared;
import dev.sideduck.proxy.forward.Forwarder.Routed;
import dev.sideduck.proxy.forward.RemoteStatement;
import dev.sideduck.proxy.query.Description;
import dev.sideduck.proxy.result.Rows;
import dev.sideduck.proxy.session.Session;
import dev.sideduck.proxy.sql.Statement;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.proxy.statement.SqlBytes;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Answers the COM_STMT family for one session. Each execution is routed anew. */
final class PreparedCommands implements AutoCloseable {
    private final Runner runner;
    private final Session session;
    private final Responder responder;
    private final PreparedStatements statements;
    private final Consumer<String> onStart;
    private volatile @Nullable Cursor fetching;

    PreparedCommands(Runner runner, Responder responder, MySqlLimits limits, Consumer<String> onStart) {
        this.runner = runner;
        this.session = runner.session();
        this.responder = responder;
        this.statements = new PreparedStatements(limits);
        this.onStart = onStart;
    }

    /** May be called from any thread. */
    void cancelFetch() {
        Cursor cursor = fetching;
        if (cursor != null) {
            cursor.cancel();
        }
    }

    @Nullable
    Rows atOnce(Command.Execute execute) {
        PreparedStatement statement = statements.get(execute.statement());
        return !execute.cursor() && statement.isIdle() && Objects.equals(statement.database(), session.database())
                ? runner.atOnce(statement.parsed(), values(statement.bind(execute)))
                : null;
    }

    boolean closeAtOnce(int id) {
        boolean nothingToWaitFor = !runner.usesMySql() && statements.get(id).isIdle();
        if (nothingToWaitFor) {
            statements.remove(id);
        }
        return nothingToWaitFor;
    }

    void answer(Command command) {
        if (command instanceof Command.Prepare prepare) {
            prepare(prepare.sql());
        } else if (command instanceof Command.Execute execute) {
            execute(statements.get(execute.statement()), execute);
        } else if (command instanceof Command.Fetch fetch) {
            fetch(statements.get(fetch.statement()), fetch.rows());
        } else if (command instanceof Command.LongData data) {
            statements.append(data);
        } else if (command instanceof Command.ResetStatement reset) {
            PreparedStatement statement = statements.get(reset.statement());
            statement.reset();
            closeRemoteCursor(statement);
            responder.ok();
        } else if (command instanceof Command.CloseStatement close) {
            PreparedStatement statement = statements.remove(close.statement());
            if (statement != null && runner.usesMySql()) {
                runner.upstream().release(statement.remote());
            }
        }
    }

    private void prepare(byte[] sql) {
        int id = statements.nextId(sql.length);
        Statement statement = SqlBytes.parse(sql, session.preferences());
        RemoteStatement remote = new RemoteStatement(sql, session.database());
        Description description = runner.describe(statement).answer();
        if (description != null) {
            responder.prepared(id, description);
            statements.put(id, new PreparedStatement(statement, remote, description));
            return;
        }
        Prepared prepared = runner.upstream().prepare(remote, id);
        if (prepared != null) {
            statements.put(
                    id, new PreparedStatement(statement, remote, new Description(List.of(), prepared.parameters())));
        }
    }

    private void execute(PreparedStatement prepared, Command.Execute execute) {
        Statement statement = prepared.parsed();
        onStart.accept(statement.tokens().sql());
        prepared.closeCursor();
        closeRemoteCursor(prepared);
        List<Parameter> parameters = prepared.bind(execute);
        Routed<Rows> routed;
        try {
            routed = run(prepared, parameters);
        } catch (QueryException e) {
            // MySQL has sent the columns by then, and only so does Connector/J report a timeout as one.
            if (e.code() == ErrorCode.INTERRUPTED
                    && !execute.cursor()
                    && !prepared.columns().isEmpty()) {
                responder.beginRows(prepared.columns());
            }
            throw e;
        }
        Rows rows = routed.answer();
        if (routed.reason() != null) {
            runner.upstream().execute(prepared.remote(), statement, parameters, execute.cursor(), routed.reason());
        } else if (rows != null && execute.cursor()) {
            prepared.open(new Cursor(rows, session.format(), session.cancellation()));
            responder.cursorOpened(rows.columns());
        } else {
            responder.answer(rows, true, 0);
        }
    }

    /** The names in a query belong to the database that was the default when it was prepared. */
    private Routed<Rows> run(PreparedStatement prepared, List<Parameter> parameters) {
        Supplier<Routed<Rows>> run = () -> runner.run(prepared.parsed(), () -> values(parameters));
        return runner.local().isQuery(prepared.parsed()) ? session.inDatabase(prepared.database(), run) : run.get();
    }

    private void fetch(PreparedStatement statement, long rows) {
        if (statement.remote().hasCursor()) {
            runner.upstream().fetch(statement.remote(), rows);
            return;
        }
        Cursor cursor = statement.cursor();
        fetching = cursor;
        boolean more = false;
        try {
            more = responder.fetch(cursor, rows);
        } finally {
            fetching = null;
            if (!more) {
                statement.closeCursor();
            }
        }
    }

    private void closeRemoteCursor(PreparedStatement statement) {
        if (statement.remote().hasCursor()) {
            runner.upstream().closeCursor(statement.remote());
        }
    }

    private List<Value> values(List<Parameter> parameters) {
        return ParameterValues.of(parameters, session.preferences().clientCharset());
    }

    @Override
    public void close() {
        statements.close();
    }
}
