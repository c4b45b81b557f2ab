package dev.sideduck.proxy.mysql;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.protocol.mysql.Capability;
import dev.sideduck.protocol.mysql.Command;
import dev.sideduck.protocol.mysql.Login;
import dev.sideduck.protocol.mysql.MalformedPacketException;
import dev.sideduck.protocol.mysql.ServerStatus;
import dev.sideduck.proxy.engine.ClientSession;
import dev.sideduck.proxy.engine.Engine;
import dev.sideduck.proxy.engine.Outcome;
import dev.sideduck.proxy.engine.Processes;
import dev.sideduck.proxy.forward.Forwarding;
import dev.sideduck.proxy.forward.SessionLookups;
import dev.sideduck.proxy.forward.Upstream;
import dev.sideduck.proxy.query.execution.Cancellation;
import dev.sideduck.proxy.query.execution.Failures;
import dev.sideduck.proxy.result.Rows;
import dev.sideduck.proxy.session.SessionState;
import dev.sideduck.proxy.session.Transactions;
import dev.sideduck.proxy.statement.ClientStatement;
import dev.sideduck.proxy.statement.ParsedStatement;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Answers the commands of a client that has logged in. For one thread at a time, except as a process. */
final class Conversation implements Processes.Member {
    private final ClientChannel link;
    private final Login login;
    private final Conversations port;
    private final SessionState state;
    private final ClientSession session;
    private final @Nullable Upstream upstream;
    private final @Nullable SessionLookups lookups;
    private final Responder responder;
    private final PreparedCommands prepared;
    private volatile @Nullable Cancellation running;
    private volatile @Nullable ParsedStatement statement;
    private volatile long stateSince = System.nanoTime();
    private boolean multiStatements;
    /** The guess at the client's collation, while the source has yet to tell what its id means. */
    private @Nullable String provisionalCollation;

    Conversation(ClientChannel link, Login login, SessionState state, Conversations port) {
        Transactions transactions = new Transactions(state, port.engine().queries());
        Forwarding forwarding = port.forwarding();
        this.link = link;
        this.login = login;
        this.port = port;
        this.state = state;
        // MySQL knows nothing of row filters.
        this.upstream =
                forwarding == null || !state.client().user().restrictions().isEmpty()
                        ? null
                        : new Upstream(forwarding, state, transactions, link.writer(), login.capabilities());
        this.lookups = forwarding == null ? null : forwarding.lookupsFor(state);
        this.session = new ClientSession(port.engine(), state, transactions, upstream);
        this.responder = new Responder(link, login.capabilities(), session, upstream);
        this.prepared = new PreparedCommands(
                session, upstream, lookups, responder, port.limits(), started -> statement = started);
        this.multiStatements = Capability.has(login.capabilities(), Capability.MULTI_STATEMENTS);
        this.provisionalCollation = port.globals().source() == null ? collation() : null;
    }

    private String collation() {
        return state.variables().text("collation_connection");
    }

    Login login() {
        return login;
    }

    Duration idleLimit() {
        return seconds("wait_timeout");
    }

    private Duration seconds(String variable) {
        return Duration.ofSeconds(Long.parseLong(state.variables().text(variable)));
    }

    void welcome() {
        responder.ok();
    }

    /** Starts on a command. Writes the answer if that takes no waiting, and says whether it did. */
    boolean begin(Command command) {
        port.engine().processes().countQuestion();
        stateSince = System.nanoTime();
        if (provisionalCollation != null && port.globals().source() != null) {
            if (provisionalCollation.equals(collation())) {
                port.applyCollation(state, login);
            }
            provisionalCollation = null;
        }
        state.beginStatement(new Cancellation());
        boolean answered = answerAtOnce(command);
        // KILL can reach a command that a worker has yet to pick up.
        running = answered ? null : state.cancellation();
        return answered;
    }

    private boolean answerAtOnce(Command command) {
        Rows rows = null;
        try {
            if (command instanceof Command.Query query && query.sql().length <= Engine.SHORT_STATEMENT) {
                rows = session.cached(parse(query.sql()), List.of());
            } else if (command instanceof Command.Execute execute
                    && execute.parameters().length <= Engine.SHORT_STATEMENT) {
                rows = prepared.cached(execute);
            } else if (command instanceof Command.CloseStatement close && !usesMySql()) {
                return prepared.closeIfIdle(close.statement());
            } else if (command == Command.Simple.PING && !usesMySql()) {
                responder.ok();
                return true;
            }
        } catch (QueryException toBeReportedByWorker) {
            return false;
        }
        try {
            if (rows != null) {
                responder.rows(rows, command instanceof Command.Execute, 0);
            }
        } catch (QueryException e) {
            fail(e);
        }
        return rows != null;
    }

    /** Writes and flushes the answer that {@link #begin} did not. Throws only if the connection cannot go on. */
    void finish(Command command) {
        try {
            link.patience(seconds("net_write_timeout"));
            dispatch(command);
        } catch (MalformedPacketException e) {
            throw e;
        } catch (RuntimeException | StackOverflowError | OutOfMemoryError e) {
            QueryException failure = Failures.of(e);
            if (failure.code() == ErrorCode.MYSQL_LOST) {
                throw failure;
            }
            fail(failure);
        } finally {
            running = null;
            statement = null;
            stateSince = System.nanoTime();
        }
        link.writer().flush();
    }

    private void fail(QueryException failure) {
        session.failed(failure);
        responder.error(failure);
    }

    private void dispatch(Command command) {
        if (command instanceof Command.Query query) {
            query(query.sql());
        } else if (command instanceof Command.UseDatabase use) {
            runEach(List.of("USE " + TableName.quote(decode(use.name()))));
        } else if (command instanceof Command.ListFields list) {
            listFields(decode(list.table()));
        } else if (command instanceof Command.Kill kill) {
            port.engine().processes().kill(state.client().user(), kill.connectionId(), false);
            responder.ok();
        } else if (command instanceof Command.AllowMultiStatements option) {
            multiStatements = option.allowed();
            responder.end(0);
        } else if (command == Command.Simple.PING) {
            Objects.requireNonNull(upstream).ping();
            responder.ok();
        } else if (command == Command.Simple.STATISTICS) {
            String text = port.engine().processes().statistics();
            link.writer().write(out -> out.writeCharSequence(text, StandardCharsets.US_ASCII));
        } else if (command instanceof Command.Simple) {
            throw new QueryException(ErrorCode.UNKNOWN_COMMAND, "Unknown command");
        } else {
            prepared.answer(command);
        }
    }

    private void query(byte[] sql) {
        if (sql.length == 0) {
            throw new QueryException(ErrorCode.EMPTY_QUERY, "Query was empty");
        }
        String verb =
                sql.length > Engine.SHORT_STATEMENT && session.takesWritesUnread() ? SqlBytes.verbOfWrite(sql) : null;
        ParsedStatement parsed = verb != null ? session.parse(verb) : parse(sql);
        long tokens = sql.length > Engine.SHORT_STATEMENT
                ? parsed.weight() - 2L * parsed.sql().length()
                : 0;
        state.memory().add(tokens);
        try {
            if (multiStatements
                    && parsed.body() instanceof ClientStatement.Batch batch
                    && !session.forwardsWhole(parsed)) {
                runEach(batch.parts());
            } else {
                run(parsed, sql, 0);
            }
        } finally {
            state.memory().add(-tokens);
        }
    }

    private ParsedStatement parse(byte[] sql) {
        return SqlBytes.parse(sql, session);
    }

    private void runEach(List<String> parts) {
        boolean succeeded = true;
        for (int i = 0; succeeded && i < parts.size(); i++) {
            state.cancellation().check();
            state.beginStatement(state.cancellation());
            byte[] sql = state.preferences().clientCharset().encode(parts.get(i));
            succeeded = run(session.parse(parts.get(i)), sql, i + 1 < parts.size() ? ServerStatus.MORE_RESULTS : 0);
        }
    }

    /** False if MySQL answered with an error. */
    private boolean run(ParsedStatement parsed, byte[] sql, int extraStatus) {
        statement = parsed;
        Outcome outcome = session.run(
                parsed,
                List::of,
                new SentStatement(
                        () -> Objects.requireNonNull(upstream).query(sql, multiStatements, extraStatus),
                        () -> Objects.requireNonNull(lookups).run(sql, null)));
        responder.answer(outcome, false, extraStatus);
        return !(outcome instanceof Outcome.Forwarded forwarded) || forwarded.succeeded();
    }

    private void listFields(String table) {
        String database = state.database();
        if (database == null) {
            throw new QueryException(ErrorCode.NO_DATABASE_SELECTED, "No database selected");
        }
        responder.fields(port.engine()
                .schema()
                .listings(state.catalog(), state.client().user())
                .fields(new TableName(database, table)));
    }

    private String decode(byte[] text) {
        return state.preferences().clientCharset().decode(text);
    }

    private boolean usesMySql() {
        return upstream != null && upstream.isConnected();
    }

    /** May be called from any thread. */
    boolean isReading() {
        ParsedStatement current = statement;
        return current != null && current.subject().body() instanceof ClientStatement.Read;
    }

    /** Stops what runs in DuckDB. Does not block. */
    void cancel() {
        Cancellation current = running;
        if (current != null) {
            current.cancel();
            prepared.cancelFetch();
        }
    }

    void close() {
        prepared.close();
        session.close();
        if (upstream != null) {
            upstream.close();
        }
    }

    @Override
    public SessionState session() {
        return state;
    }

    @Override
    public @Nullable String statement() {
        ParsedStatement current = statement;
        return current == null ? null : current.sql();
    }

    @Override
    public Duration timeInState() {
        return Duration.ofNanos(System.nanoTime() - stateSince);
    }

    @Override
    public void interrupt() {
        cancel();
        if (upstream != null) {
            upstream.interrupt();
        }
    }

    @Override
    public void disconnect() {
        link.abort();
    }
}
