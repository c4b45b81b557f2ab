package dev.sideduck.proxy.forward;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.protocol.mysql.Command;
import dev.sideduck.protocol.mysql.Ok;
import dev.sideduck.protocol.mysql.PacketWriter;
import dev.sideduck.protocol.mysql.Parameter;
import dev.sideduck.protocol.mysql.Prepared;
import dev.sideduck.protocol.mysql.ServerStatus;
import dev.sideduck.proxy.engine.Reason;
import dev.sideduck.proxy.engine.RemoteSession;
import dev.sideduck.proxy.session.SessionState;
import dev.sideduck.proxy.session.Transactions;
import dev.sideduck.proxy.statement.ClientStatement;
import dev.sideduck.proxy.statement.ParsedStatement;
import dev.sideduck.proxy.statement.ShowSubject;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs one session's statements on MySQL and relays the answers. It connects when first needed and never again: if the
 * connection is lost, so is its state, and {@link ErrorCode#MYSQL_LOST} must end the client's connection too.
 */
public final class Upstream implements RemoteSession, AutoCloseable {
    private final Forwarding forwarding;
    private final SessionState session;
    private final Transactions transactions;
    private final SessionMirror mirror;
    private final PacketWriter client;
    private final int capabilities;
    private @Nullable Backend backend;

    /** The connection while a statement is on it, for the thread that cancels. */
    private volatile @Nullable Backend busy;

    private boolean mayCommit;
    private long lastRows;

    private interface RoundTrip<T> {
        T with(Backend backend) throws IOException, SQLException;
    }

    /** Answers go to {@code client}, in the form that its capabilities ask for. */
    public Upstream(
            Forwarding forwarding,
            SessionState session,
            Transactions transactions,
            PacketWriter client,
            int capabilities) {
        this.forwarding = forwarding;
        this.session = session;
        this.transactions = transactions;
        this.mirror = new SessionMirror(session, transactions);
        this.client = client;
        this.capabilities = capabilities;
    }

    @Override
    public boolean isConnected() {
        return backend != null;
    }

    /** The status bits of the transaction that is open on MySQL, if one is. */
    public int transactionStatus() {
        return backend == null ? 0 : backend.transactionStatus();
    }

    @Override
    public boolean isInTransaction() {
        return transactionStatus() != 0;
    }

    @Override
    public boolean hasDiverged() {
        return mirror.hasDiverged();
    }

    @Override
    public boolean lexesDifferently() {
        return mirror.lexesDifferently();
    }

    @Override
    public boolean mayDiffer(Set<TableName> names) {
        return backend != null && mirror.mayDiffer(names);
    }

    @Override
    public boolean differs(Set<TableName> names) {
        return mayDiffer(names)
                && exchange(mysql -> {
                    mirror.ask(mysql, names);
                    return mirror.mayDiffer(names);
                });
    }

    @Override
    public Set<String> excludedColumns(TableName table) {
        return forwarding.excludedColumns(table, session.catalog());
    }

    @Override
    public List<NamedObject> lookUp(Set<TableName> names) {
        try {
            return forwarding.dictionary().find(names);
        } catch (SQLException e) {
            throw forwarding.unreachable(e);
        }
    }

    @Override
    public boolean forward(ParsedStatement statement, Reason reason, Effect effect, BooleanSupplier send) {
        boolean wasInTransaction = isInTransaction();
        boolean readOnly = session.client().user().readOnly();
        if (readOnly
                && !(statement.body() instanceof ClientStatement.Show show && show.subject() == ShowSubject.WARNINGS)) {
            // Said each time, since the last statement may have undone it.
            execute("SET SESSION TRANSACTION READ ONLY");
        }
        if (effect != Effect.NONE) {
            handOver();
        }
        mayCommit = !readOnly && (effect == Effect.WRITES || wasInTransaction);
        if (effect == Effect.WRITES) {
            mirror.doubt();
        }
        forwarding.count(reason);
        lastRows = 0;
        boolean succeeded = send.getAsBoolean();
        if (!succeeded) {
            // An error tells neither what was committed before it, nor whether a transaction is open after it.
            observe(exchange(Backend::ping));
        }
        return succeeded;
    }

    /** A transaction that has read from the copy goes on in a snapshot of MySQL's only if that holds the same rows. */
    private void handOver() {
        // If MySQL has one open, only a query that was told to stay can have opened one here.
        if (!isInTransaction()) {
            mirror.handOver().forEach(this::execute);
            boolean same = false;
            try {
                same = !transactions.hasReadSnapshot() || transactions.isSnapshotCurrent();
            } finally {
                if (!same) {
                    execute("ROLLBACK");
                }
            }
            if (!same) {
                throw new QueryException(
                        ErrorCode.SNAPSHOT_LOST,
                        "The statement needs MySQL, where the tables that this transaction has read from the copy may have changed since. "
                                + "Run it in a new transaction, use READ COMMITTED, or accept the difference with SET sideduck_mixed = ON");
            }
        }
        transactions.close();
    }

    private void execute(String sql) {
        mirror.observe(exchange(
                mysql -> mysql.execute(session.preferences().clientCharset().encode(sql))));
    }

    /** Returns false if MySQL answered with an error. */
    public boolean query(byte[] sql, boolean multiStatements, int extraStatus) {
        return exchange(mysql -> {
            mysql.allowMultiStatements(
                    multiStatements && session.client().user().forwardsUnchecked());
            mysql.sendQuery(sql);
            return relay(mysql, extraStatus).results();
        });
    }

    /** Relays MySQL's answer under the client's id, and returns it; null if it was an error. */
    public @Nullable Prepared prepare(RemoteStatement statement, int clientId) {

        return exchange(mysql -> Optional.ofNullable(prepare(mysql, statement, clientId)))
                .orElse(null);
    }

    /** Returns false if MySQL answered with an error. */
    public boolean execute(RemoteStatement remote, List<Parameter> values, boolean cursor) {
        return exchange(mysql -> {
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

    @Override
    public long lastRows() {
        return lastRows;
    }

    @Override
    public void interrupt() {
        Backend running = busy;
        if (running != null) {
            forwarding.killQuery(running.id());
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
        return new Relay(mysql, client, capabilities, rows -> lastRows += rows, ok -> {
            observe(ok);
            return ok.withStatus(ok.status() | extraStatus | (transactions.isOpen() ? ServerStatus.IN_TRANSACTION : 0));
        });
    }

    /** Runs before the client can see the packet, so that its next read, on any connection, waits for the write. */
    private void observe(Ok ok) {
        mirror.observe(ok);
        if (mayCommit) {
            forwarding.noteWrite();
        }
    }

    private <T> T exchange(RoundTrip<T> exchange) {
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
            mysql = Backend.open(forwarding.connector(), capabilities);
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
