package dev.sideduck.proxy.engine;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.proxy.engine.RemoteSession.Effect;
import dev.sideduck.proxy.engine.Router.Fact;
import dev.sideduck.proxy.query.request.Description;
import dev.sideduck.proxy.query.request.Dialect;
import dev.sideduck.proxy.result.Rows;
import dev.sideduck.proxy.session.Globals;
import dev.sideduck.proxy.session.SessionState;
import dev.sideduck.proxy.session.Transactions;
import dev.sideduck.proxy.sql.Settings;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.proxy.statement.Assignment;
import dev.sideduck.proxy.statement.ClientStatement;
import dev.sideduck.proxy.statement.ClientStatement.Read;
import dev.sideduck.proxy.statement.ParsedStatement;
import dev.sideduck.proxy.temporary.TemporaryTables;
import dev.sideduck.replicator.StoredTable;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One client's statements, from either port: it decides where each runs, and whether it may. For one thread at a time. */
public final class ClientSession implements AutoCloseable {
    private final Engine engine;
    private final SessionState state;
    private final Transactions transactions;
    private final @Nullable RemoteSession remote;
    private final Reads reads;
    private final LocalStatements local;
    private final StatementTracker tracker;
    private boolean lastStatementOnMySql;
    private boolean lastQueryOnMySql;

    /** Without {@code remote}, nothing is forwarded. */
    public ClientSession(Engine engine, SessionState state, Transactions transactions, @Nullable RemoteSession remote) {
        this.engine = engine;
        this.state = state;
        this.transactions = transactions;
        this.remote = remote;
        this.tracker = new StatementTracker(engine.activity(), state, remote);
        this.reads = new Reads(state, transactions, engine.queries());
        this.local = new LocalStatements(engine, state, transactions, reads);
    }

    public SessionState state() {
        return state;
    }

    public Transactions transactions() {
        return transactions;
    }

    /** Does not block. */
    public ParsedStatement parse(String sql) {
        return engine.parse(sql, state.settings(), state.options().dialect() == Dialect.DUCKDB);
    }

    /** Gives a statement again for as long as it is prepared. Its tokens take many times its text, and so are not kept. */
    public Supplier<ParsedStatement> remember(ParsedStatement statement) {
        if (statement.sql().isEmpty()) {
            return () -> statement;
        }
        String sql = statement.sql();
        Settings settings = statement.settings();
        boolean duckDb = state.options().dialect() == Dialect.DUCKDB;
        return () -> engine.parse(sql, settings, duckDb);
    }

    /** Whether a write's first word tells all that is needed to forward or refuse it. */
    public boolean takesWritesUnread() {
        return state.options().dialect() == Dialect.MYSQL
                && state.temporaryTables().isEmpty()
                && (remote == null || state.client().user().forwardsUnchecked());
    }

    /** Whether the parts of a batch go to MySQL in one text, as the body of a stored program must. */
    public boolean forwardsWhole(ParsedStatement batch) {
        return remote != null
                && state.client().user().forwardsUnchecked()
                && router(remote).reasonFor(batch) != null;
    }

    /** The rows of a query, if they are at hand. Neither blocks nor throws. */
    public @Nullable Rows cached(ParsedStatement statement, List<Value> parameters) {
        if (!(statement.body() instanceof Read read)) {
            return null;
        }
        if (remote != null) {
            Router router = router(remote);
            if (router.straddles(statement)
                    || router.reasonFor(statement) != null
                    || (isComputed(statement)
                            && remote.mayDiffer(statement.mentions().tables()))) {
                return null;
            }
        }
        long start = System.nanoTime();
        Rows rows = reads.cached(statement, read, parameters);
        if (rows == null) {
            return null;
        }
        local.forgetError();
        ranHere(statement);
        return tracker.answered(statement, start, rows);
    }

    /**
     * Runs a statement. Blocks.
     *
     * @param parameters not asked for if MySQL gets the statement straight away
     */
    public Outcome run(ParsedStatement statement, Supplier<List<Value>> parameters, Forwardable send) {
        TemporaryTables tables = state.temporaryTables();
        if (!transactions.isOpen() && (remote == null || !remote.isInTransaction())) {
            tables.commit();
        }
        try {
            Outcome outcome = tracker.run(statement, () -> runSomewhere(statement, parameters, send));
            if (!outcome.equals(new Outcome.Forwarded(false))) {
                followTransaction(statement.body(), tables);
            }
            return outcome;
        } finally {
            tables.closeUnusedFiles();
        }
    }

    /** Temporary tables on the copy are part of the transaction, even if that has moved to MySQL. */
    private void followTransaction(ClientStatement body, TemporaryTables tables) {
        if (body instanceof ClientStatement.End end && !end.commit()) {
            tables.rollBack();
        } else if (body instanceof ClientStatement.Save save) {
            tables.save(save.name());
        } else if (body instanceof ClientStatement.ReturnTo to) {
            tables.returnTo(to.name(), to.release());
        } else if (body instanceof ClientStatement.End
                || body instanceof ClientStatement.Begin
                || (state.autocommit() && !transactions.isOpen() && (remote == null || !remote.isInTransaction()))) {
            tables.commit();
        }
    }

    private Outcome runSomewhere(ParsedStatement statement, Supplier<List<Value>> parameters, Forwardable send) {
        if (remote == null) {
            return local.run(statement, parameters.get());
        }
        ParsedStatement decisive = decisivePart(remote, statement);
        Routed<Outcome> routed =
                route(remote, decisive, () -> runHereOrLookUp(remote, statement, parameters.get(), send));
        Reason reason = routed.reason();
        boolean onlyExplains = statement.body() instanceof ClientStatement.Explain explain
                && !explain.analyze()
                && reason != Reason.HINT;
        if (reason != null && !onlyExplains) {
            tracker.forwarding(reason, routed.failure());
            return new Outcome.Forwarded(forward(remote, statement, reason, send));
        }
        ranHere(onlyExplains ? statement : decisive);
        return reason == null ? Objects.requireNonNull(routed.answer()) : explanation(reason);
    }

    private static Outcome explanation(Reason reason) {
        return LocalStatements.explanation("mysql", "Because " + reason.explanation() + " (" + reason.label() + ").");
    }

    /** A lookup stands in for the copy, so it leaves nothing on the session's own connection to MySQL. */
    private Outcome runHereOrLookUp(
            RemoteSession mysql, ParsedStatement statement, List<Value> parameters, Forwardable send) {
        if (statement.body() instanceof ClientStatement.Explain explain
                && !explain.analyze()
                && isLookup(mysql, explain.subject(), parameters)) {
            return explanation(Reason.LOOKUP);
        }
        Outcome answer = isLookup(mysql, statement, parameters) ? send.lookUp() : null;
        if (answer == null) {
            return local.run(statement, parameters);
        }
        local.forgetError();
        transactions.tablesRead();
        reportRoute(Reason.LOOKUP);
        return answer;
    }

    private boolean isLookup(RemoteSession mysql, ParsedStatement statement, List<Value> parameters) {
        try {
            return state.variables().isOn(Globals.LOOKUPS)
                    && router(mysql).mayLookUp(statement)
                    && statement.settings().equals(state.settings())
                    && new IndexLookup(state.catalog(), engine.queries().statistics(), state.database(), parameters)
                            .serves(statement.source().query());
        } catch (QueryException toBeReportedByTheCopy) {
            return false;
        }
    }

    private void reportRoute(Reason reason) {
        state.variables().report(Globals.LAST_ROUTE, Value.of("mysql: " + reason.label()));
        state.variables().report(Globals.LAST_LAG, new Value.Real(0));
        state.variables().report(Globals.LAST_POSITION, Value.NULL);
    }

    /** The statement within this one that decides where both run. */
    private ParsedStatement decisivePart(RemoteSession mysql, ParsedStatement statement) {
        if (statement.body() instanceof ClientStatement.ExecuteNamed execute) {
            Router router = router(mysql);
            return router.staysHere(statement) && !router.straddles(statement) ? local.prepared(execute) : statement;
        }
        return statement.body() instanceof ClientStatement.Explain explain ? explain.subject() : statement;
    }

    /** The columns and parameters of a statement that is being prepared; null if MySQL is to tell them. Blocks. */
    public @Nullable Description describe(ParsedStatement statement) {
        long start = System.nanoTime();
        try {
            return describeSomewhere(statement);
        } catch (QueryException e) {
            tracker.notPrepared(statement, start, e);
            throw e;
        }
    }

    private @Nullable Description describeSomewhere(ParsedStatement statement) {
        if (remote == null || !LocalStatements.isDescribed(statement.body())) {
            return local.describe(statement);
        }
        Description description =
                route(remote, statement, () -> local.describe(statement)).answer();
        if (description == null) {
            new AccessCheck(state, remote).check(statement);
        }
        return description;
    }

    /** Keeps the error for SHOW ERRORS. */
    public void failed(QueryException error) {
        local.failed(error);
        lastStatementOnMySql = false;
    }

    /** What the copy made of a statement, or else the reason to forward it, with the error that the copy gave. */
    private record Routed<T>(
            @Nullable T answer,
            @Nullable Reason reason,
            @Nullable QueryException failure) {}

    private <T> Routed<T> route(RemoteSession mysql, ParsedStatement statement, Supplier<T> here) {
        Router router = router(mysql);
        if (router.isTornByTemporary(statement)) {
            throw new QueryException(
                    ErrorCode.NOT_SUPPORTED,
                    "This statement names a temporary table, which is on the copy, but it needs MySQL, or the transaction or the variables there; end the transaction, or use another connection");
        } else if (router.straddles(statement)) {
            throw new QueryException(
                    ErrorCode.NOT_SUPPORTED,
                    "This statement must run on the copy, but has variables that MySQL now holds; split it in two");
        }
        Reason reason = router.reasonFor(statement);
        boolean stays = router.staysHere(statement);
        if (reason == null
                && !stays
                && isComputed(statement)
                && mysql.differs(statement.mentions().tables())) {
            reason = Reason.SESSION_STATE;
        }
        if (reason != null) {
            return new Routed<>(null, reason, null);
        }
        state.forwardable(!stays && AccessCheck.allowsKind(state.client().user(), statement.body()));
        try {
            return new Routed<>(here.get(), null, null);
        } catch (QueryException failure) {
            state.cancellation().check();
            reason = router.reasonAfter(statement, failure);
            if (reason == null) {
                throw failure;
            }
            return new Routed<>(null, reason, failure);
        }
    }

    private Router router(RemoteSession mysql) {
        Set<Fact> facts = EnumSet.noneOf(Fact.class);
        for (Fact fact : Fact.values()) {
            boolean holds = switch (fact) {
                case CONNECTED -> mysql.isConnected();
                case TRANSACTION_ON_MYSQL -> mysql.isInTransaction();
                case DIVERGED -> mysql.hasDiverged();
                case LAST_STATEMENT_ON_MYSQL -> lastStatementOnMySql;
                case LAST_QUERY_ON_MYSQL -> lastQueryOnMySql;
                case IN_TRANSACTION -> transactions.isInside();
                case READ_ONLY -> transactions.isReadOnly();
            };
            if (holds) {
                facts.add(fact);
            }
        }
        return new Router(
                state.client().user(),
                facts,
                name -> {
                    StoredTable table = state.catalog().tables().get(name);
                    return table != null && table.omitsColumns();
                },
                local::usesTemporary);
    }

    private boolean forward(RemoteSession mysql, ParsedStatement statement, Reason reason, Forwardable send) {
        new AccessCheck(state, mysql).check(statement);
        ClientStatement body = statement.subject().body();
        Effect effect = effectOf(body, reason);
        boolean succeeded = mysql.forward(statement, reason, effect, send::forward);
        count(statement, reason);
        lastStatementOnMySql = true;
        lastQueryOnMySql |= effect != Effect.NONE || body instanceof Read;
        if (effect != Effect.NONE) {
            reportRoute(reason);
        }
        if (succeeded && body instanceof ClientStatement.SetVariables set) {
            local.repeat(set);
        }
        return succeeded;
    }

    /** Any expression can write, through a stored function, unless the copy has translated it. */
    private static Effect effectOf(ClientStatement body, Reason reason) {
        if (body instanceof ClientStatement.SetVariables set) {
            return set.assignments().stream().anyMatch(Assignment::isComputed) ? Effect.WRITES : Effect.NONE;
        } else if (body instanceof ClientStatement.Show
                || body instanceof ClientStatement.Use
                || (body instanceof Read read && !read.constants().isEmpty())) {
            return Effect.NONE;
        }
        return reason == Reason.OWN_WRITES || reason == Reason.MIXED_COMMITS || reason == Reason.LAG
                ? Effect.READS
                : Effect.WRITES;
    }

    /** Whether it is a query of more than constants. */
    private static boolean isComputed(ParsedStatement statement) {
        return statement.subject().body() instanceof Read read
                && read.constants().isEmpty();
    }

    private void count(ParsedStatement statement, @Nullable Reason reason) {
        if (remote != null && isComputed(statement)) {
            engine.forwardedReads().count(state.client().user(), reason);
        }
    }

    private void ranHere(ParsedStatement statement) {
        count(statement, null);
        lastStatementOnMySql = false;
        lastQueryOnMySql &= !(statement.subject().body() instanceof Read);
    }

    @Override
    public void close() {
        state.memory().close();
        state.temporaryTables().close();
        transactions.unlockTables();
        transactions.close();
    }
}
