package dev.sideduck.proxy.mysql;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.protocol.mysql.Command;
import dev.sideduck.protocol.mysql.Login;
import dev.sideduck.protocol.mysql.ServerStatus;
import dev.sideduck.proxy.forward.Forwarder;
import dev.sideduck.proxy.forward.Forwarding;
import dev.sideduck.proxy.forward.Reason;
import dev.sideduck.proxy.query.Dialect;
import dev.sideduck.proxy.result.Rows;
import dev.sideduck.proxy.session.Session;
import dev.sideduck.proxy.sql.Statement;
import dev.sideduck.proxy.statement.LocalStatements;
import dev.sideduck.proxy.statement.SqlBytes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs one session's statements and writes their answers. */
final class Statements implements AutoCloseable {
    /** Longer statements are not worth the event loop's time. */
    private static final int MAX_BYTES_AT_ONCE = 8 << 10;

    private final Session session;
    private final Runner runner;
    private final Responder responder;
    private final PreparedCommands prepared;
    private volatile @Nullable String running;

    Statements(Link link, Login login, Session session, Conversations port) {
        LocalStatements local = new LocalStatements(session, port.server());
        Forwarding forwarding = port.forwarding();
        Forwarder forwarder = forwarding == null
                ? null
                : new Forwarder(forwarding, session, local, link.writer(), login.capabilities());
        this.session = session;
        this.runner = new Runner(session, local, forwarder);
        this.responder = new Responder(link, login.capabilities(), runner);
        this.prepared = new PreparedCommands(runner, responder, port.limits(), sql -> running = sql);
    }

    Session session() {
        return session;
    }

    Responder responder() {
        return responder;
    }

    PreparedCommands prepared() {
        return prepared;
    }

    /** May be called from any thread. */
    @Nullable
    String running() {
        return running;
    }

    /** May be called from any thread, and blocks. */
    void interruptOnMySql() {
        if (runner.forwarder() != null) {
            runner.upstream().interrupt();
        }
    }

    void fail(QueryException failure) {
        runner.local().failed(failure);
        runner.answeredLocally();
        responder.error(failure);
    }

    void finished() {
        running = null;
    }

    /** Writes the answer if that takes no waiting, and says whether it did. */
    boolean answerAtOnce(Command command) {
        if (command == Command.Simple.PING && !runner.usesMySql()) {
            responder.ok();
            return true;
        }
        Rows rows = null;
        try {
            if (command instanceof Command.Query query && query.sql().length <= MAX_BYTES_AT_ONCE) {
                rows = runner.atOnce(SqlBytes.parse(query.sql(), session.preferences()), List.of());
            } else if (command instanceof Command.Execute execute && execute.parameters().length <= MAX_BYTES_AT_ONCE) {
                rows = prepared.atOnce(execute);
            } else if (command instanceof Command.CloseStatement close) {
                return prepared.closeAtOnce(close.statement());
            }
        } catch (QueryException toBeReportedByWorker) {
            return false;
        }
        if (rows == null) {
            return false;
        }
        try {
            responder.rows(rows, command instanceof Command.Execute, 0);
        } catch (QueryException e) {
            fail(e);
        }
        return true;
    }

    void ping() {
        runner.upstream().ping();
        responder.ok();
    }

    void query(byte[] sql, boolean multiStatements) {
        if (sql.length == 0) {
            throw new QueryException(ErrorCode.EMPTY_QUERY, "Query was empty");
        }
        boolean mustBeChecked =
                runner.forwarder() != null && !session.client().user().readsEverything();
        Statement bulk = sql.length <= MAX_BYTES_AT_ONCE || mustBeChecked
                ? null
                : SqlBytes.bulkWrite(sql, session.preferences());
        if (bulk != null) {
            run(bulk, sql, multiStatements, 0);
            return;
        }
        Statement statement;
        try {
            statement = SqlBytes.parse(sql, session.preferences());
        } catch (QueryException unreadable) {
            if (runner.forwarder() == null || mustBeChecked) {
                throw unreadable;
            }
            runner.upstream().query(Statement.opaque(""), sql, Reason.UNSUPPORTED, multiStatements, 0);
            return;
        }
        List<String> parts =
                session.preferences().options().dialect() == Dialect.MYSQL ? SqlBytes.split(statement) : List.of();
        Forwarder forwarder = runner.forwarder();
        if (parts.size() > 1 && forwarder != null && forwarder.takesWhole(statement)) {
            running = statement.tokens().sql();
            runner.upstream().query(statement, sql, Reason.SEVERAL, multiStatements, 0);
        } else if (parts.size() > 1 && multiStatements) {
            runEach(parts);
        } else {
            run(statement, sql, false, 0);
        }
    }

    void use(String database) {
        runEach(List.of("USE " + TableName.quote(database)));
    }

    private void runEach(List<String> parts) {
        boolean succeeded = true;
        for (int i = 0; succeeded && i < parts.size(); i++) {
            session.cancellation().check();
            session.beginStatement(session.cancellation());
            succeeded = run(
                    Statement.of(parts.get(i), session.settings()),
                    session.preferences().clientCharset().encode(parts.get(i)),
                    false,
                    i + 1 < parts.size() ? ServerStatus.MORE_RESULTS : 0);
        }
    }

    /** False if MySQL answered with an error. */
    private boolean run(Statement statement, byte[] sql, boolean multiStatements, int extraStatus) {
        running = statement.tokens().sql();
        Forwarder.Routed<Rows> routed = runner.run(statement, List::of);
        if (routed.reason() != null) {
            return runner.upstream().query(statement, sql, routed.reason(), multiStatements, extraStatus);
        }
        responder.answer(routed.answer(), false, extraStatus);
        return true;
    }

    @Override
    public void close() {
        prepared.close();
        runner.local().transactions().close();
        if (runner.usesMySql()) {
            runner.upstream().close();
        }
    }
}
