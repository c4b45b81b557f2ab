package dev.sideduck.proxy.engine;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.proxy.query.access.UserRelations;
import dev.sideduck.proxy.query.execution.Explanation;
import dev.sideduck.proxy.query.request.Description;
import dev.sideduck.proxy.query.request.Dialect;
import dev.sideduck.proxy.result.DisplaySettings;
import dev.sideduck.proxy.result.Listing;
import dev.sideduck.proxy.session.SessionState;
import dev.sideduck.proxy.session.Transactions;
import dev.sideduck.proxy.session.Transactions.Characteristics;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.proxy.sql.parse.Statement;
import dev.sideduck.proxy.statement.Assignment;
import dev.sideduck.proxy.statement.ClientStatement;
import dev.sideduck.proxy.statement.ParsedStatement;
import dev.sideduck.proxy.statement.TableCommandParser;
import dev.sideduck.proxy.temporary.TemporaryTables;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Runs one session's statements without MySQL. */
final class LocalStatements {
    private final Engine engine;
    private final SessionState session;
    private final Transactions transactions;
    private final Reads reads;
    private final NamedStatements named;
    private @Nullable QueryException lastError;

    LocalStatements(Engine engine, SessionState session, Transactions transactions, Reads reads) {
        this.engine = engine;
        this.session = session;
        this.transactions = transactions;
        this.reads = reads;
        this.named = new NamedStatements(session.memory());
    }

    void failed(QueryException error) {
        lastError = error;
    }

    void forgetError() {
        lastError = null;
    }

    /** The others tell their columns when they run, which clients allow for. */
    static boolean isDescribed(ClientStatement body) {
        return body instanceof ClientStatement.Read
                || body instanceof ClientStatement.LockingRead
                || body instanceof ClientStatement.Write
                || body instanceof ClientStatement.Batch
                || body instanceof ClientStatement.Refused;
    }

    Description describe(ParsedStatement statement) {
        if (statement.body() instanceof ClientStatement.Read read) {
            return reads.describe(statement, read);
        } else if (isDescribed(statement.body()) && !writesTemporary(statement)) {
            throw refusal(statement);
        }
        return new Description(List.of(), statement.source().parameterCount());
    }

    Outcome run(ParsedStatement statement, List<Value> parameters) {
        QueryException previous = lastError;
        lastError = null;
        ClientStatement body = statement.body();
        Expressions expressions = new Expressions(session, reads, parameters);
        if (body instanceof ClientStatement.Read read && (read.into().isEmpty() || !session.servesOneRequest())) {
            return reads.run(statement, read, parameters);
        } else if (body instanceof ClientStatement.Show show) {
            return new Outcome.Answered(
                    new ShowListings(engine, expressions, show).list(previous).open());
        } else if (body instanceof ClientStatement.Explain explain) {
            return explain(explain.subject(), parameters, explain.analyze());
        } else if (writesTemporary(statement)) {
            Outcome done = new TemporaryStatements(engine, reads, statement, parameters)
                    .run(TableCommandParser.parse(statement));
            if (done == null) {
                throw refusal(statement);
            }
            return done;
        } else if (isDescribed(body)) {
            throw refusal(statement);
        } else if (session.servesOneRequest()) {
            throw new QueryException(
                    ErrorCode.READ_ONLY,
                    "A request can hold a query, SHOW, DESCRIBE or EXPLAIN, and no other statement");
        } else if (body instanceof ClientStatement.Scoped scoped) {
            return runScoped(scoped, expressions);
        } else if (body instanceof ClientStatement.ExecuteNamed execute) {
            ParsedStatement prepared = prepared(execute);
            if (execute.parameters().size() != prepared.source().parameterCount()) {
                throw new QueryException(ErrorCode.WRONG_ARGUMENTS, "Incorrect arguments to EXECUTE");
            }
            return run(
                    prepared,
                    execute.parameters().stream().map(expressions::evaluate).toList());
        }
        perform(body, expressions);
        return Outcome.DONE;
    }

    /** Whether it makes a temporary table, or may name one. */
    boolean usesTemporary(ParsedStatement statement) {
        TemporaryTables tables = session.temporaryTables();
        return TableCommandParser.saysTemporary(statement)
                || (!tables.isEmpty() && tables.hasAny(statement.mentions().tables()));
    }

    private boolean writesTemporary(ParsedStatement statement) {
        return statement.body() instanceof ClientStatement.Write
                && !session.servesOneRequest()
                && usesTemporary(statement);
    }

    private void perform(ClientStatement body, Expressions expressions) {
        if (body instanceof ClientStatement.SetVariables set) {
            new VariableChanges(transactions, expressions).apply(set.assignments());
        } else if (body instanceof ClientStatement.Use use) {
            session.database(session.checkDatabase(use.database()));
        } else if (body instanceof ClientStatement.Begin begin) {
            transactions.unlockTables();
            transactions.begin(new Characteristics(null, begin.readOnly()));
            if (begin.snapshotNow()) {
                transactions.pin();
            }
        } else if (body instanceof ClientStatement.End end) {
            Characteristics same = transactions.characteristics();
            transactions.close();
            if (end.chain()) {
                transactions.begin(same);
            }
        } else if (body instanceof ClientStatement.LockForReading lock) {
            transactions.lockTables();
            UserRelations relations =
                    new UserRelations(session.catalog(), session.client().user(), engine.tablesOf(session));
            try {
                lock.tables().forEach(relations::resolve);
            } catch (QueryException e) {
                transactions.unlockTables();
                throw e;
            }
        } else if (body instanceof ClientStatement.Unlock) {
            transactions.unlockTables();
        } else if (body instanceof ClientStatement.Save save) {
            transactions.save(save.name());
        } else if (body instanceof ClientStatement.ReturnTo to) {
            transactions.returnTo(to.name(), to.release());
        } else if (body instanceof ClientStatement.Evaluate evaluate) {
            evaluate.expressions().forEach(expressions::evaluate);
        } else if (body instanceof ClientStatement.PrepareNamed prepare) {
            prepare(prepare.name(), expressions.evaluate(prepare.text()));
        } else if (body instanceof ClientStatement.DeallocateNamed deallocate) {
            named.get(deallocate.name(), "DEALLOCATE PREPARE");
            named.remove(deallocate.name());
        } else if (body instanceof ClientStatement.KillConnection kill) {
            if (!(expressions.evaluate(kill.id()) instanceof Value.Int id)) {
                throw new QueryException(ErrorCode.WRONG_ARGUMENTS, "KILL takes the id of a connection");
            }
            engine.processes().kill(session.client().user(), id.value().longValue(), kill.onlyQuery());
            session.cancellation().check();
        }
    }

    /** As on MySQL, the name is free afterwards even if the text is wrong. */
    private void prepare(String name, Value text) {
        named.remove(name);
        String sql = text instanceof Value.Bytes bytes
                ? session.preferences().clientCharset().decode(bytes.bytes())
                : text instanceof Value.Text written ? written.value() : "NULL";
        ParsedStatement statement =
                engine.parse(sql, session.settings(), session.options().dialect() == Dialect.DUCKDB);
        describe(statement);
        named.put(name, statement);
    }

    ParsedStatement prepared(ClientStatement.ExecuteNamed execute) {
        return named.get(execute.name(), "EXECUTE");
    }

    /** Some versions of MySQL do not report all that SET NAMES and SET TRANSACTION have changed. */
    void repeat(ClientStatement.SetVariables set) {
        List<Assignment> unreported = set.assignments().stream()
                .filter(item -> !(item instanceof Assignment.ToUser || item instanceof Assignment.ToSystem))
                .toList();
        try {
            new VariableChanges(transactions, new Expressions(session, reads, List.of())).apply(unreported);
        } catch (QueryException reportedByMySql) {
            // What cannot be honoured has already made the session diverge.
        }
    }

    private Outcome runScoped(ClientStatement.Scoped scoped, Expressions expressions) {
        Map<String, String> before = session.variables().changed();
        DisplaySettings format = session.format();
        try {
            perform(scoped.variables(), expressions);
            if (!format.equals(session.format())) {
                throw QueryException.notSupported("this use of SET STATEMENT");
            }
            return run(scoped.subject(), expressions.parameters());
        } finally {
            session.variables().restore(before);
        }
    }

    private Outcome explain(ParsedStatement subject, List<Value> parameters, boolean analyze) {
        if (!(subject.body() instanceof ClientStatement.Read)) {
            throw refusal(subject);
        }
        Explanation explanation = reads.explain(subject, parameters, analyze);
        return explanation("duckdb", "DuckDB runs: " + explanation.plan().sql() + "\n" + explanation.physicalPlan());
    }

    static Outcome explanation(String route, String details) {
        return new Outcome.Answered(Listing.of("EXPLAIN", List.of(Listing.row("Route: " + route + "\n" + details)))
                .open());
    }

    private QueryException refusal(ParsedStatement statement) {
        ClientStatement body = statement.body();
        if (body instanceof ClientStatement.Refused refused) {
            return refused.error();
        } else if (body instanceof ClientStatement.Batch batch
                && statement.source().kind() != Statement.Kind.WRITE) {
            return new QueryException(
                    ErrorCode.SYNTAX,
                    "You have an error in your SQL syntax: send one statement at a time; this has "
                            + batch.parts().size());
        } else if (session.client().user().readOnly()) {
            return new QueryException(
                    ErrorCode.READ_ONLY,
                    "The user '" + session.client().user() + "' is read-only, and cannot execute this statement");
        }
        return new QueryException(
                ErrorCode.READ_ONLY,
                "Sideduck is a read-only copy, so it cannot execute this statement; run it on MySQL, or set proxy_url");
    }
}
