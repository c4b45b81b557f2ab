package dev.sideduck.proxy.session;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.SourceServer;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.proxy.auth.User;
import dev.sideduck.proxy.query.execution.Cancellation;
import dev.sideduck.proxy.query.request.QueryOptions;
import dev.sideduck.proxy.query.request.QueryRequest;
import dev.sideduck.proxy.result.DisplaySettings;
import dev.sideduck.proxy.sql.SessionValues;
import dev.sideduck.proxy.sql.Settings;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.proxy.sql.parse.Statement;
import dev.sideduck.proxy.temporary.TemporaryRows;
import dev.sideduck.proxy.temporary.TemporaryTables;
import dev.sideduck.replicator.Catalog;
import dev.sideduck.replicator.service.Replica;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import javax.net.ssl.SSLSession;
import org.jspecify.annotations.Nullable;

/** What a client has set up since it logged in. For one thread at a time, except where noted. */
public final class SessionState implements SessionValues {
    public static final String INFORMATION_SCHEMA = "information_schema";

    private final Replica replica;
    private final Client client;
    private final SystemVariables variables;
    private final ClientMemory.Account memory;
    private final UserVariables userVariables;
    private final TemporaryTables temporaryTables = new TemporaryTables();
    private volatile @Nullable String database;
    private @Nullable Preferences preferences;
    private Cancellation cancellation = new Cancellation();
    private Instant statementStart = Instant.now();
    private long rowCount = -1;
    private long foundRows;
    private long lastInsertId;
    private boolean foundRowsCalculated;
    private boolean forwardable;
    private @Nullable QueryOptions requestOptions;

    /** Who is connected, from where, and over what. */
    public record Client(
            long id, User user, String host, @Nullable SSLSession tls) {
        public Client(long id, User user, String host) {
            this(id, user, host, null);
        }
    }

    /** For a session that keeps nothing from one statement to the next. */
    public SessionState(Replica replica, Client client, Globals globals) {
        this(replica, client, globals, new ClientMemory(0));
    }

    public SessionState(Replica replica, Client client, Globals globals, ClientMemory shared) {
        this.memory = shared.open();
        this.userVariables = new UserVariables(memory);
        this.replica = replica;
        this.client = client;
        this.variables = new SystemVariables(globals);
    }

    public Client client() {
        return client;
    }

    public Replica replica() {
        return replica;
    }

    public Catalog catalog() {
        return replica.latest().catalog();
    }

    public ClientMemory.Account memory() {
        return memory;
    }

    public SystemVariables variables() {
        return variables;
    }

    public UserVariables userVariables() {
        return userVariables;
    }

    public TemporaryTables temporaryTables() {
        return temporaryTables;
    }

    /** May be called from any thread. */
    public @Nullable String database() {
        return database;
    }

    /** The name of a database as the catalog has it, if the user may use it and it exists. */
    public String checkDatabase(String name) {
        if (name.equalsIgnoreCase(INFORMATION_SCHEMA)) {
            return INFORMATION_SCHEMA;
        }
        Catalog catalog = catalog();
        SourceServer source = catalog.source();
        String tracked = source == null ? name : source.trackedName(name);
        if (!client.user().mayUse(tracked)) {
            throw new QueryException(
                    ErrorCode.DATABASE_DENIED,
                    "Access denied for user '" + client.user() + "' to database '" + name + "'");
        }
        if (source != null && !catalog.databases().containsKey(tracked)) {
            throw new QueryException(ErrorCode.UNKNOWN_DATABASE, "Unknown database '" + name + "'");
        }
        return tracked;
    }

    /** Sets the default database without a check. */
    public void database(@Nullable String name) {
        database = name;
        preferences = null;
    }

    /** Does something with another default database. */
    public <T> T inDatabase(@Nullable String name, Supplier<T> action) {
        String current = database;
        if (Objects.equals(name, current)) {
            return action.get();
        }
        database(name);
        try {
            return action.get();
        } finally {
            database(current);
        }
    }

    public Preferences preferences() {
        Preferences known = preferences;
        if (known == null || !known.isCurrent(variables)) {
            known = preferences = variables.version() == 0
                    ? variables.globals().preferences(variables, database)
                    : new Preferences(variables, database);
        }
        return known;
    }

    public Settings settings() {
        return preferences().settings();
    }

    public DisplaySettings format() {
        return preferences().format();
    }

    /** Makes this the session of one request, which brings its own options and is never in a transaction. */
    public void serveOneRequest(QueryOptions options) {
        requestOptions = options;
    }

    public boolean servesOneRequest() {
        return requestOptions != null;
    }

    public QueryOptions options() {
        return requestOptions != null ? requestOptions : preferences().options();
    }

    public boolean autocommit() {
        return requestOptions != null || preferences().autocommit();
    }

    public QueryRequest request(Statement statement, List<Value> parameters, QueryOptions options) {
        return request(statement, parameters, options, temporaryTables.rows());
    }

    public QueryRequest request(
            Statement statement,
            List<Value> parameters,
            QueryOptions options,
            Map<TableName, TemporaryRows> temporary) {
        Settings settings = parameters.isEmpty() || servesOneRequest()
                ? settings()
                : settings().forPreparedStatement();
        return new QueryRequest(statement, parameters, client.user(), settings, this, options, forwardable, temporary);
    }

    /** A request that runs nothing, for waiting until the copy is as new as the session needs. */
    public QueryRequest emptyRequest() {
        return request(Statement.opaque(""), List.of(), options());
    }

    /** Says whether MySQL would take the current statement. */
    public void forwardable(boolean value) {
        forwardable = value;
    }

    public void beginStatement(Cancellation stop) {
        cancellation = stop;
        foundRowsCalculated = false;
        statementStart = Instant.now();
    }

    /** Stops the current statement. */
    public Cancellation cancellation() {
        return cancellation;
    }

    public void endedWithRows(long rows) {
        rowCount = -1;
        foundRows = foundRowsCalculated ? foundRows : rows;
    }

    /** Sets FOUND_ROWS() to other than the rows that the statement returns. */
    public void calculatedFoundRows(long rows) {
        foundRows = rows;
        foundRowsCalculated = true;
    }

    public void lastInsertId(long id) {
        lastInsertId = id;
    }

    public void endedWithoutRows(long affected) {
        rowCount = affected;
    }

    @Override
    public Optional<Value> systemVariable(String name, boolean global) {
        if (name.equals("timestamp") && !global) {
            Instant now = now();
            return Optional.of(new Value.Real(ChronoUnit.MICROS.between(Instant.EPOCH, now) / 1e6));
        }
        if (name.equals("character_set_database") || name.equals("collation_database")) {
            var collation =
                    database == null || global ? null : catalog().databases().get(database);
            if (collation != null) {
                return Optional.of(Value.of(name.startsWith("collation") ? collation.name() : collation.charset()));
            }
        }
        return variables.value(name, global);
    }

    @Override
    public Value userVariable(String name) {
        return userVariables.get(name);
    }

    @Override
    public boolean hasUserVariable(String name) {
        return userVariables.all().containsKey(name);
    }

    @Override
    public Optional<Value> function(String name) {
        return Optional.ofNullable(
                switch (name) {
                    case "USER" -> Value.of(client.user().name() + "@" + client.host());
                    case "CURRENT_USER" -> Value.of(client.user().name() + "@%");
                    case "VERSION" -> Value.of(variables.text("version"));
                    case "CONNECTION_ID" -> new Value.Int(BigInteger.valueOf(client.id()), true);
                    case "LAST_INSERT_ID" -> new Value.Int(BigInteger.valueOf(lastInsertId), true);
                    case "ROW_COUNT" -> Value.of(rowCount);
                    case "FOUND_ROWS" -> Value.of(foundRows);
                    default -> null;
                });
    }

    @Override
    public Instant now() {
        BigDecimal fixed = new BigDecimal(variables.text("timestamp"));
        return fixed.signum() == 0
                ? statementStart
                : Instant.ofEpochSecond(0, fixed.movePointRight(9).longValue());
    }
}
