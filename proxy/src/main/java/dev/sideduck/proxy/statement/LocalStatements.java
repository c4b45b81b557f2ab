package dev.sideduck.proxy.statement;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.syntax.Token;
import dev.sideduck.proxy.query.Description;
import dev.sideduck.proxy.query.Dialect;
import dev.sideduck.proxy.query.Explanation;
import dev.sideduck.proxy.result.Listing;
import dev.sideduck.proxy.result.ResultFormat;
import dev.sideduck.proxy.result.Rows;
import dev.sideduck.proxy.session.Session;
import dev.sideduck.proxy.session.Transactions;
import dev.sideduck.proxy.sql.Statement;
import dev.sideduck.proxy.sql.Value;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Runs one session's statements without MySQL. */
public final class LocalStatements {
    private static final Set<String> OWN_VERBS = Set.of(
            "SET",
            "USE",
            "SHOW",
            "DESC",
            "DESCRIBE",
            "EXPLAIN",
            "BEGIN",
            "START",
            "COMMIT",
            "ROLLBACK",
            "SAVEPOINT",
            "RELEASE",
            "KILL",
            "DO",
            "UNLOCK");
    private static final Set<String> CHANGING_VERBS = Set.of("ANALYZE", "CHANGE", "RESET", "STOP", "XA", "SHUTDOWN");
    private static final Set<String> UNSUPPORTED_VERBS =
            Set.of("PREPARE", "EXECUTE", "DEALLOCATE", "HANDLER", "HELP", "CHECK", "CHECKSUM", "GET", "SIGNAL");

    private final Session session;
    private final Server server;
    private final Transactions transactions;
    private final Reads reads;
    private @Nullable QueryException lastError;

    public LocalStatements(Session session, Server server) {
        this.session = session;
        this.server = server;
        this.transactions = new Transactions(session, server.queries());
        this.reads = new Reads(session, transactions, server.queries());
    }

    static QueryException readOnly() {
        return new QueryException(
                ErrorCode.READ_ONLY,
                "Sideduck is a read-only copy, so it cannot execute this statement; run it on MySQL, or set proxy.url");
    }

    /** The first word in upper case. */
    public static String verb(Statement statement) {
        List<Token> tokens = statement.tokens().list();
        return tokens.isEmpty() || tokens.get(0).type() != Token.Type.WORD
                ? ""
                : tokens.get(0).text().toUpperCase(Locale.ROOT);
    }

    public Transactions transactions() {
        return transactions;
    }

    /** The columns and parameters of a query. */
    public Description describe(Statement statement) {
        if (!isQuery(statement)) {
            throw readOnly();
        }
        return reads.describe(statement.tokens().sql());
    }

    /** Keeps the error for SHOW ERRORS. */
    public void failed(QueryException error) {
        lastError = error;
    }

    /** Whether DuckDB is to run the statement. */
    public boolean isQuery(Statement statement) {
        return statement.kind() == Statement.Kind.READ || (speaksDuckDb() && !OWN_VERBS.contains(verb(statement)));
    }

    /** The answer to a SELECT of constants and variables; null for any other statement. Does not block. */
    public @Nullable Listing constant(Statement statement) {
        return ConstantSelect.answer(session, statement);
    }

    /** The answer to a query, if it is at hand. Neither blocks nor throws. */
    public @Nullable Rows atOnce(Statement statement, List<Value> parameters) {
        Listing constant = constant(statement);
        Rows rows = constant != null
                ? constant.open()
                : reads.cached(session.request(statement.tokens().sql(), parameters));
        lastError = rows == null ? lastError : null;
        return rows;
    }

    /** Returns null for a statement that has no result. */
    public @Nullable Rows run(Statement statement, List<Value> parameters) {
        QueryException previous = lastError;
        lastError = null;
        if (isQuery(statement)) {
            Listing constant = constant(statement);
            return constant != null
                    ? constant.open()
                    : reads.open(session.request(statement.tokens().sql(), parameters));
        }
        if (statement.kind() != Statement.Kind.OTHER) {
            throw readOnly();
        }
        Scoped scoped = Scoped.of(statement, session.settings());
        if (scoped != null) {
            return runScoped(scoped, parameters);
        }
        Words words = new Words(statement);
        Expressions expressions = new Expressions(session, reads, words, parameters);
        String verb = words.keyword();
        Listing listing = switch (verb) {
            case "SHOW" -> new ShowStatement(server, expressions, previous).show();
            case "DESC", "DESCRIBE", "EXPLAIN" -> explain(expressions);
            default -> {
                perform(verb, expressions);
                yield null;
            }
        };
        return listing == null ? null : listing.open();
    }

    private @Nullable Rows runScoped(Scoped scoped, List<Value> parameters) {
        Map<String, String> before = session.variables().changed();
        ResultFormat format = session.format();
        try {
            run(scoped.assignments(), List.of());
            if (!format.equals(session.format()) || verb(scoped.subject()).equals("SET")) {
                throw QueryException.notSupported("this use of SET STATEMENT");
            }
            return run(scoped.subject(), parameters);
        } finally {
            session.variables().restore(before);
        }
    }

    private void perform(String verb, Expressions expressions) {
        Words words = expressions.words();
        TransactionStatements control = new TransactionStatements(transactions, words);
        switch (verb) {
            case "SET" -> new SetStatement(transactions, expressions).run();
            case "USE" -> use(words);
            case "BEGIN" -> control.begin();
            case "START" -> control.start();
            case "COMMIT" -> control.end();
            case "ROLLBACK" -> control.rollBack();
            case "SAVEPOINT" -> control.save();
            case "RELEASE" -> control.release();
            case "KILL" -> kill(expressions);
            case "DO" -> {
                do {
                    expressions.evaluate(words.expression());
                } while (words.accept(","));
            }
            case "UNLOCK" -> {
                words.acceptAny("TABLE", "TABLES");
                words.expectEnd();
            }
            default -> {
                if (!verb.isEmpty() || !words.atEnd()) {
                    throw unknown(verb, words);
                }
            }
        }
    }

    private static QueryException unknown(String verb, Words words) {
        if (CHANGING_VERBS.contains(verb)) {
            return readOnly();
        }
        return UNSUPPORTED_VERBS.contains(verb) ? QueryException.notSupported(verb) : words.syntaxErrorAtStart();
    }

    private void use(Words words) {
        String name = words.name();
        words.expectEnd();
        session.database(session.checkDatabase(name));
    }

    private void kill(Expressions expressions) {
        Words words = expressions.words();
        boolean onlyQuery = words.accept("QUERY");
        words.accept("CONNECTION");
        Value id = expressions.evaluate(words.expression());
        words.expectEnd();
        if (!(id instanceof Value.Int number)) {
            throw new QueryException(ErrorCode.WRONG_ARGUMENTS, "KILL takes the id of a connection");
        }
        server.processes().kill(session.client().user(), number.value().longValue(), onlyQuery);
        session.cancellation().check();
    }

    private Listing explain(Expressions expressions) {
        String query = Explain.subject(expressions.words());
        if (query == null) {
            return new ShowStatement(server, expressions, null).describe();
        }
        Explanation explanation = reads.explain(query, expressions.parameters());
        return Explain.listing(
                "duckdb", "DuckDB runs: " + explanation.plan().sql() + "\n" + explanation.physicalPlan());
    }

    private boolean speaksDuckDb() {
        return session.preferences().options().dialect() == Dialect.DUCKDB;
    }
}
