package dev.sideduck.proxy.mysql;

import dev.sideduck.protocol.mysql.Command;
import dev.sideduck.protocol.mysql.Login;
import dev.sideduck.protocol.mysql.Parameter;
import dev.sideduck.protocol.mysql.ServerStatus;
import dev.sideduck.proxy.error.ErrorCode;
import dev.sideduck.proxy.error.QueryException;
import dev.sideduck.proxy.query.Description;
import dev.sideduck.proxy.query.Dialect;
import dev.sideduck.proxy.result.Listing;
import dev.sideduck.proxy.result.Rows;
import dev.sideduck.proxy.session.Session;
import dev.sideduck.proxy.sql.Statement;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.proxy.statement.LocalStatements;
import dev.sideduck.proxy.statement.SqlBytes;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Runs one session's statements, plain and prepared, and writes their answers. */
final class Statements implements AutoCloseable {
    /** Longer statements are not worth the event loop's time. */
    private static final int MAX_BYTES_AT_ONCE = 8 << 10;

    private final Session session;
    private final LocalStatements local;
    private final Responder responder;
    private final PreparedStatements prepared;
    private volatile @Nullable String running;
    private volatile @Nullable Cursor fetching;

    Statements(Link link, Login login, Session session, Conversations port) {
        this.session = session;
        this.local = new LocalStatements(session, port.server());
        this.responder = new Responder(link, login.capabilities(), session, local.transactions());
        this.prepared = new PreparedStatements(port.limits());
    }

    Session session() {
        return session;
    }

    Responder responder() {
        return responder;
    }

    /** May be called from any thread. */
    @Nullable
    String running() {
        return running;
    }

    /** May be called from any thread. */
    void cancelFetch() {
        Cursor cursor = fetching;
        if (cursor != null) {
            cursor.cancel();
        }
    }

    void fail(QueryException failure) {
        local.failed(failure);
        responder.error(failure);
    }

    void finished() {
        running = null;
        fetching = null;
    }

    boolean answerAtOnce(Command command) {
        Rows rows = null;
        try {
            if (command instanceof Command.Query query && query.sql().length <= MAX_BYTES_AT_ONCE) {
                rows = atOnce(SqlBytes.parse(query.sql(), session.preferences()), List.of());
            } else if (command instanceof Command.Execute execute && execute.parameters().length <= MAX_BYTES_AT_ONCE) {
                PreparedStatement statement = prepared.get(execute.statement());
                if (!execute.cursor()
                        && statement.isIdle()
                        && Objects.equals(statement.database(), session.database())) {
                    rows = atOnce(statement.parsed(), values(statement.bind(execute)));
                }
            }
        } catch (QueryException toBeReportedByWorker) {
            return false;
        }
        if (rows != null) {
            responder.rows(rows, command instanceof Command.Execute, 0);
        }
        return rows != null;
    }

    private @Nullable Rows atOnce(Statement statement, List<Value> parameters) {
        return local.isQuery(statement) ? local.atOnce(statement, parameters) : null;
    }

    void query(byte[] sql, boolean multiStatements) {
        if (sql.length == 0) {
            throw new QueryException(ErrorCode.EMPTY_QUERY, "Query was empty");
        }
        Statement statement = SqlBytes.parse(sql, session.preferences());
        boolean splits = multiStatements && session.preferences().options().dialect() == Dialect.MYSQL;
        List<String> parts = splits ? SqlBytes.split(statement) : List.of();
        if (parts.size() <= 1) {
            run(statement, 0);
            return;
        }
        for (int i = 0; i < parts.size(); i++) {
            session.cancellation().check();
            session.beginStatement(session.cancellation());
            run(Statement.of(parts.get(i), session.settings()), i + 1 < parts.size() ? ServerStatus.MORE_RESULTS : 0);
        }
    }

    void use(String database) {
        session.database(session.checkDatabase(database));
        responder.ok();
    }

    private void run(Statement statement, int status) {
        running = statement.tokens().sql();
        responder.answer(local.run(statement, List.of()), false, status);
    }

    void prepared(Command command) {
        if (command instanceof Command.Prepare prepare) {
            prepare(prepare.sql());
        } else if (command instanceof Command.Execute execute) {
            execute(prepared.get(execute.statement()), execute);
        } else if (command instanceof Command.Fetch fetch) {
            fetch(prepared.get(fetch.statement()), fetch.rows());
        } else if (command instanceof Command.LongData data) {
            prepared.append(data);
        } else if (command instanceof Command.ResetStatement reset) {
            prepared.get(reset.statement()).reset();
            responder.ok();
        } else if (command instanceof Command.CloseStatement close) {
            prepared.remove(close.statement());
        }
    }

    private void prepare(byte[] sql) {
        prepared.checkRoom(sql.length);
        Statement statement = SqlBytes.parse(sql, session.preferences());
        Description description = describe(statement);
        Responder.checkParameterCount(description.parameterCount());
        int id = prepared.add(new PreparedStatement(sql, statement, session.database(), description.parameterCount()));
        responder.prepared(id, description);
    }

    /** Other statements tell their columns when they run, which clients allow for. */
    private Description describe(Statement statement) {
        Listing constant = local.constant(statement);
        if (constant != null) {
            return new Description(constant.columns(), 0);
        }
        return local.isQuery(statement)
                ? local.reads().describe(statement.tokens().sql())
                : new Description(List.of(), statement.parameterCount());
    }

    private void execute(PreparedStatement statement, Command.Execute execute) {
        statement.closeCursor();
        running = statement.parsed().tokens().sql();
        Rows rows = runIn(statement.database(), statement.parsed(), values(statement.bind(execute)));
        if (rows != null && execute.cursor()) {
            statement.open(new Cursor(rows, session.format(), session.cancellation()));
            responder.cursorOpened(rows.columns());
        } else {
            responder.answer(rows, true, 0);
        }
    }

    /** The names in a prepared query belong to the database that was the default when it was prepared. */
    private @Nullable Rows runIn(@Nullable String database, Statement statement, List<Value> parameters) {
        String current = session.database();
        if (Objects.equals(database, current) || !local.isQuery(statement)) {
            return local.run(statement, parameters);
        }
        session.database(database);
        try {
            return local.run(statement, parameters);
        } finally {
            session.database(current);
        }
    }

    private void fetch(PreparedStatement statement, long rows) {
        Cursor cursor = statement.cursor();
        fetching = cursor;
        boolean more = false;
        try {
            more = responder.fetch(cursor, rows);
        } finally {
            if (!more) {
                statement.closeCursor();
            }
        }
    }

    private List<Value> values(List<Parameter> parameters) {
        return ParameterValues.of(parameters, session.preferences().clientCharset());
    }

    @Override
    public void close() {
        prepared.close();
        local.transactions().close();
    }
}
