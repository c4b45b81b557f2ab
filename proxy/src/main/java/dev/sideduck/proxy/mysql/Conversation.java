package dev.sideduck.proxy.mysql;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.protocol.mysql.Capability;
import dev.sideduck.protocol.mysql.Command;
import dev.sideduck.protocol.mysql.Login;
import dev.sideduck.protocol.mysql.MalformedPacketException;
import dev.sideduck.proxy.query.Cancellation;
import dev.sideduck.proxy.query.Failures;
import dev.sideduck.proxy.session.Session;
import dev.sideduck.proxy.statement.Processes;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Answers the commands of a client that has logged in. For one thread at a time, except as a process. */
final class Conversation implements Processes.Member {
    private final Link link;
    private final Login login;
    private final Conversations port;
    private volatile Statements statements;
    private volatile @Nullable Cancellation running;
    private volatile long stateSince = System.nanoTime();
    private boolean multiStatements;

    /** The guess at the client's collation, while the source has yet to tell what its id means. */
    private @Nullable String provisionalCollation;

    Conversation(Link link, Login login, Session session, Conversations port) {
        this.link = link;
        this.login = login;
        this.port = port;
        this.statements = new Statements(link, login, session, port);
        this.multiStatements = Capability.has(login.capabilities(), Capability.MULTI_STATEMENTS);
        this.provisionalCollation = port.globals().source() == null ? collation() : null;
    }

    private String collation() {
        return session().variables().text("collation_connection");
    }

    Login login() {
        return login;
    }

    Duration idleLimit() {
        return seconds("wait_timeout");
    }

    private Duration seconds(String variable) {
        return Duration.ofSeconds(Long.parseLong(session().variables().text(variable)));
    }

    void welcome() {
        statements.responder().ok();
    }

    /** Writes the answer if that takes no waiting, and says whether it did. */
    boolean answerAtOnce(Command command) {
        port.server().processes().countQuestion();
        stateSince = System.nanoTime();

        if (provisionalCollation != null && port.globals().source() != null) {
            if (provisionalCollation.equals(collation())) {
                port.applyCollation(session(), login);
            }
            provisionalCollation = null;
        }
        session().beginStatement(new Cancellation());
        return statements.answerAtOnce(command);
    }

    /** Lets KILL reach a command that a worker has yet to pick up. */
    void expectCommand() {
        running = session().cancellation();
    }

    /** Writes and flushes the answer. Throws only if the connection cannot go on. */
    void answer(Command command) {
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
            statements.fail(failure);
        } finally {
            running = null;
            stateSince = System.nanoTime();
            statements.finished();
        }
        link.writer().flush();
    }

    private void dispatch(Command command) {
        Responder responder = statements.responder();
        if (command instanceof Command.Query query) {
            statements.query(query.sql(), multiStatements);
        } else if (command instanceof Command.UseDatabase use) {
            statements.use(decode(use.name()));
        } else if (command instanceof Command.ListFields list) {
            listFields(decode(list.table()));
        } else if (command instanceof Command.Kill kill) {
            port.server().processes().kill(session().client().user(), kill.connectionId(), false);
            responder.ok();
        } else if (command instanceof Command.AllowMultiStatements option) {
            multiStatements = option.allowed();
            responder.end(0);
        } else if (command == Command.Simple.PING) {
            statements.ping();
        } else if (command == Command.Simple.STATISTICS) {
            String text = port.server().processes().statistics();
            link.writer().write(out -> out.writeCharSequence(text, StandardCharsets.US_ASCII));
        } else if (command == Command.Simple.RESET_CONNECTION) {
            reset();
        } else if (command instanceof Command.Simple) {
            throw new QueryException(ErrorCode.UNKNOWN_COMMAND, "Unknown command");
        } else {
            statements.prepared().answer(command);
        }
    }

    private void listFields(String table) {
        String database = session().database();
        if (database == null) {
            throw new QueryException(ErrorCode.NO_DATABASE_SELECTED, "No database selected");
        }
        statements
                .responder()
                .fields(port.server()
                        .schema()
                        .listings(session().catalog(), session().client().user())
                        .fields(new TableName(database, table)));
    }

    private void reset() {
        Session fresh = port.newSession(session().client(), login);
        fresh.database(session().database());
        statements.close();
        statements = new Statements(link, login, fresh, port);
        statements.responder().ok();
    }

    private String decode(byte[] text) {
        return session().preferences().clientCharset().decode(text);
    }

    /** Stops what runs in DuckDB. Does not block. */
    void cancel() {
        Cancellation current = running;
        if (current != null) {
            current.cancel();
            statements.prepared().cancelFetch();
        }
    }

    void close() {
        statements.close();
    }

    @Override
    public Session session() {
        return statements.session();
    }

    @Override
    public @Nullable String statement() {
        return statements.running();
    }

    @Override
    public Duration timeInState() {
        return Duration.ofNanos(System.nanoTime() - stateSince);
    }

    @Override
    public void interrupt() {
        cancel();
        statements.interruptOnMySql();
    }

    @Override
    public void disconnect() {
        link.abort();
    }
}
