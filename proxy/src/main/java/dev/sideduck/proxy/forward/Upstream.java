package dev.sideduck.proxy.forward;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.syntax.Token;
import dev.sideduck.protocol.mysql.Command;
import dev.sideduck.protocol.mysql.PacketWriter;
import dev.sideduck.protocol.mysql.Parameter;
import dev.sideduck.protocol.mysql.Prepared;
import dev.sideduck.protocol.mysql.ServerStatus;
import dev.sideduck.proxy.session.Globals;
import dev.sideduck.proxy.session.Session;
import dev.sideduck.proxy.sql.Statement;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.proxy.statement.LocalStatements;
import dev.sideduck.proxy.statement.Scoped;
import dev.sideduck.proxy.statement.SqlBytes;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Runs one session's statements on MySQL and relays the answers. It connects when first needed and never again: if the
 * connection is lost, so is its state, and {@link ErrorCode#MYSQL_LOST} must end the client's connection too.
 */
public final class Upstream implements AutoCloseable {
    private static final Set<String> WITHOUT_DATA = Set.of("SET", "SHOW", "USE", "DESC", "DESCRIBE");

    private final Forwarding forwarding;
    private final Session session;
    private final LocalStatements local;
    private final SessionMirror mirror;

    private final Client client;
    private final AccessCheck access;
    private @Nullable Backend backend;
    private volatile @Nullable Backend busy;
    private boolean ranLastStatement;
    private boolean mayCommit;

    record Client(PacketWriter writer, int capabilities) {}

    private interface Exchange<T> {
        T with(Backend backend) throws IOException, SQLException;
    }

    Upstream(Forwarding forwarding, Session session, LocalStatements local, SessionMirror mirror, Client client) {

        this.forwarding = forwarding;
        this.session = session;
        this.local = local;
        this.mirror = mirror;

        this.client = client;
        this.access = new AccessCheck(session, forwarding);
    }

    public boolean isConnected() {
        return backend != null;
    }

    /** The status bits of the transaction that is open on MySQL, if one is. */
    public int transactionStatus() {
        return backend == null ? 0 : backend.transactionStatus();
    }

    Router.State state() {
        return new Router.State(isConnected(), transactionStatus() != 0, ranLastStatement);
    }

    /** Notes that warnings and row counts are now those of a statement that ran here. */
    public void answeredLocally() {
        ranLastStatement = false;
    }

    /** Returns false if MySQL answered with an error. */
    public boolean query(Statement statement, byte[] sql, Reason reason, boolean multiStatements, int extraStatus) {
        checkAccess(statement);
        return run(statement, reason, mysql -> {
            mysql.allowMultiStatements(
                    multiStatements && session.client().user().readsEverything());
            mysql.sendQuery(sql);
            return relay(mysql, extraStatus).results();
        });
    }

    /** Relays MySQL's answer under the client's id, and returns it; null if it was an error. */
    public @Nullable Prepared prepare(RemoteStatement statement, int clientId) {
        checkAccess(SqlBytes.parse(statement.sql, session.preferences()));
        return exchange(mysql -> Optional.ofNullable(prepare(mysql, statement, clientId)))
                .orElse(null);
    }

    public void execute(
            RemoteStatement remote, Statement statement, List<Parameter> values, boolean cursor, Reason reason) {
        if (remote.id == null) {
            // MySQL will read the text under today's sql_mode.
            session.inDatabase(
                    remote.database == null ? session.database() : remote.database,
                    () -> checkAccess(SqlBytes.parse(remote.sql, session.preferences())));
        }
        run(statement, reason, mysql -> {
            if (remote.id == null && prepareIn(mysql, remote) == null) {
                return false;
            }
            mysql.sendExecute(Objects.requireNonNull(remote.id), cursor, values);
            boolean succeeded = relay(mysql, 0).results();
            remote.cursorOpen = succeeded && (mysql.lastStatus() & ServerStatus.CURSOR_EXISTS) != 0;
            return succeeded;
        });
    }

    public void fetch(RemoteStatement statement, long rows) {
        exchange(mysql -> {
            mysql.send(
                    Command.STMT_FETCH,
                    out -> out.writeIntLE(Objects.requireNonNull(statement.id)).writeIntLE((int) rows));
            relay(mysql, 0).fetched();
            return true;
        });
    }

    public void closeCursor(RemoteStatement statement) {
        if (statement.cursorOpen) {
            statement.cursorOpen = false;
            command(Command.STMT_RESET, statement, true);
        }
    }

    public void release(RemoteStatement statement) {
        if (statement.id != null) {
            command(Command.STMT_CLOSE, statement, false);
        }
    }

    /** Lets a pool find out that the connection to MySQL is gone before it hands this one out. */
    public void ping() {
        exchange(Backend::ping);
    }

    /** Stops the statement that is running on MySQL, if any. Called from another thread; blocks. */
    public void interrupt() {
        Backend running = busy;
        if (running != null) {
            forwarding.killQuery(running.id());
        }
    }

    private Statement checkAccess(Statement statement) {
        if (mirror.lexesDifferently() && !session.client().user().readsEverything()) {
            throw access.denied("statements under this sql_mode or character set");
        }
        access.check(statement);
        return statement;
    }

    private boolean run(Statement statement, Reason reason, Exchange<Boolean> exchange) {
        Scoped scoped = Scoped.of(statement, session.settings());
        String verb = LocalStatements.verb(scoped == null ? statement : scoped.subject());
        boolean several = Router.any(statement, token -> token.is(";"));
        boolean touchesData = several || (!WITHOUT_DATA.contains(verb) && local.constant(statement) == null);
        boolean succeeded = exchange(mysql -> {
            mayCommit = (touchesData && !reason.onlyReads()) || mysql.transactionStatus() != 0;
            for (String sql : touchesData ? mirror.handOver(mysql.transactionStatus() != 0) : List.<String>of()) {
                mysql.execute(session.preferences().clientCharset().encode(sql));
            }
            forwarding.count(reason);
            boolean answered = exchange.with(mysql);
            if (!answered) {
                // An error does not tell whether a transaction is open after it.
                mirror.observe(mysql.ping());
            }
            if (mayCommit && !answered) {
                forwarding.noteWrite();
            }
            return answered;
        });
        ranLastStatement = true;
        if (touchesData) {
            session.variables().report(Globals.LAST_ROUTE, Value.of("mysql: " + reason.label()));
            session.variables().report(Globals.LAST_LAG, new Value.Real(0));
            session.variables().report(Globals.LAST_POSITION, Value.NULL);
        }
        if (succeeded || several) {
            mirror.observe(statement);
        }
        if (succeeded && !several && verb.equals("SET")) {
            repeatLocally(statement);
        }
        return succeeded;
    }

    /** Some versions do not report all that SET NAMES and SET TRANSACTION change. */
    private void repeatLocally(Statement set) {
        boolean onlyConstants = !Router.any(
                set,
                token -> token.is("(")
                        || token.type() == Token.Type.USER_VARIABLE
                        || token.type() == Token.Type.PARAMETER
                        || token.type() == Token.Type.SYSTEM_VARIABLE);
        if (onlyConstants) {
            try {
                local.run(set, List.of());
            } catch (QueryException reportedByMySql) {
                // The mirror has already seen what cannot be honoured.
            }
        }
    }

    private @Nullable Prepared prepareIn(Backend mysql, RemoteStatement statement) throws IOException, SQLException {
        String current = session.database();
        if (statement.database == null || current == null || current.equals(statement.database)) {
            return prepare(mysql, statement, null);
        }
        use(mysql, statement.database);
        Prepared prepared = prepare(mysql, statement, null);
        use(mysql, current);
        return prepared;
    }

    private void use(Backend mysql, String database) throws IOException, SQLException {
        mysql.send(
                Command.INIT_DB,
                out -> out.writeBytes(session.preferences().clientCharset().encode(database)));
        mysql.expectOk();
    }

    private @Nullable Prepared prepare(Backend mysql, RemoteStatement statement, @Nullable Integer clientId)
            throws IOException {
        mysql.send(Command.STMT_PREPARE, out -> out.writeBytes(statement.sql));
        Prepared prepared = relay(mysql, 0).prepared(clientId);
        statement.id = prepared == null ? null : prepared.statement();
        return prepared;
    }

    private void command(int command, RemoteStatement statement, boolean answered) {
        exchange(mysql -> {
            mysql.send(command, out -> out.writeIntLE(Objects.requireNonNull(statement.id)));
            if (answered) {
                mysql.expectOk();
            }
            return true;
        });
    }

    private Relay relay(Backend mysql, int extraStatus) {
        return new Relay(mysql, client.writer(), client.capabilities(), ok -> {
            mirror.observe(ok);
            if (mayCommit) {
                forwarding.noteWrite();
            }
            return ok.withStatus(
                    ok.status() | extraStatus | (local.transactions().isOpen() ? ServerStatus.IN_TRANSACTION : 0));
        });
    }

    private <T> T exchange(Exchange<T> exchange) {
        Backend mysql = backend == null ? connect() : backend;
        busy = mysql;
        try {
            return exchange.with(mysql);
        } catch (IOException | SQLException | RuntimeException | OutOfMemoryError e) {
            throw new QueryException(
                    ErrorCode.MYSQL_LOST,
                    "The connection to MySQL was lost (" + e.getMessage()
                            + "). A statement that was sent may have run; it was not repeated",
                    e);
        } finally {
            busy = null;
        }
    }

    private Backend connect() {
        Backend mysql = null;
        try {
            mysql = Backend.open(forwarding.connector(), client.capabilities());
            for (String sql : mirror.opening()) {
                mysql.execute(sql.getBytes(StandardCharsets.UTF_8));
            }
            backend = mysql;
            session.cancellation().check();
            return mysql;
        } catch (IOException | SQLException e) {
            if (mysql != null) {
                mysql.close();
            }
            throw forwarding.unreachable(e);
        }
    }

    @Override
    public void close() {
        if (backend != null) {
            backend.close();
        }
    }
}
