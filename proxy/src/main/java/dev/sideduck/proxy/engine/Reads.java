package dev.sideduck.proxy.engine;

import dev.sideduck.proxy.query.Description;
import dev.sideduck.proxy.query.Dialect;
import dev.sideduck.proxy.query.Explanation;
import dev.sideduck.proxy.query.QueryOptions;
import dev.sideduck.proxy.query.QueryRequest;
import dev.sideduck.proxy.query.QueryResult;
import dev.sideduck.proxy.query.QueryService;
import dev.sideduck.proxy.result.Listing;
import dev.sideduck.proxy.result.Rows;
import dev.sideduck.proxy.session.Globals;
import dev.sideduck.proxy.session.SessionState;
import dev.sideduck.proxy.session.Transactions;
import dev.sideduck.proxy.sql.Statement;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.proxy.statement.ClientStatement.Read;
import dev.sideduck.proxy.statement.ParsedStatement;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs one session's queries in DuckDB, within its transaction. */
record Reads(SessionState session, Transactions transactions, QueryService queries) {
    Outcome run(ParsedStatement statement, Read read, List<Value> parameters) {
        Listing constant = ConstantSelect.answer(session, read);
        return new Outcome.Answered(constant != null ? constant.open() : inContext(statement, parameters, this::open));
    }

    /** Neither blocks nor throws. */
    @Nullable
    Rows cached(ParsedStatement statement, Read read, List<Value> parameters) {
        Listing constant = ConstantSelect.answer(session, read);
        if (constant != null) {
            return constant.open();
        }
        boolean plain = !transactions.isInside() && statement.settings().equals(session.settings());
        QueryResult result =
                plain ? queries.cached(session.request(statement.source(), parameters, session.options())) : null;
        return result == null ? null : noted(result);
    }

    Description describe(ParsedStatement statement, Read read) {
        Listing constant = ConstantSelect.answer(session, read);
        return constant != null
                ? new Description(constant.columns(), 0)
                : inContext(statement, List.of(), request -> queries.describe(request, session.cancellation()));
    }

    Explanation explain(ParsedStatement statement, List<Value> parameters) {
        return inContext(statement, parameters, request -> queries.explain(request, session.cancellation()));
    }

    /** Runs a query in MySQL's dialect that is part of another statement, so that sql_select_limit does not apply. */
    QueryRows openInternal(String sql, List<Value> parameters) {
        Statement query = Statement.of(sql + " LIMIT " + Long.MAX_VALUE, session.settings());
        return open(session.request(query, parameters, session.options().internal()));
    }

    /** The names in a query belong to the database that was the default when it was prepared. */
    private <T> T inContext(ParsedStatement statement, List<Value> parameters, Function<QueryRequest, T> action) {
        return session.inDatabase(statement.settings().database(), () -> {
            QueryOptions options = session.options();
            // Plans are kept by text and settings, so the two must agree.
            boolean sameSyntax = options.dialect() == Dialect.DUCKDB
                    || statement.settings().sqlMode().equals(session.settings().sqlMode());
            Statement query = sameSyntax ? statement.source() : Statement.of(statement.sql(), session.settings());
            return action.apply(session.request(query, parameters, options));
        });
    }

    private QueryRows open(QueryRequest request) {
        boolean wasOpen = transactions.isOpen();
        Transactions.Characteristics asked = transactions.characteristics();
        boolean readTables = false;
        try {
            QueryResult result = queries.open(request, transactions.forQuery(), session.cancellation());
            readTables = !result.plan().tables().isEmpty();
            return noted(result);
        } finally {
            if (!wasOpen && !readTables) {
                transactions.undoImplicitBegin(asked);
            }
        }
    }

    /** Queries of no table leave the report alone, as drivers send them unasked. */
    private QueryRows noted(QueryResult result) {
        if (!result.plan().tables().isEmpty()) {
            transactions.tablesRead();
            double lag = result.lagSeconds();
            session.variables().report(Globals.LAST_LAG, Double.isFinite(lag) ? new Value.Real(lag) : Value.NULL);
            session.variables().report(Globals.LAST_POSITION, Value.of(result.position()));
            session.variables().report(Globals.LAST_ROUTE, Value.of("duckdb"));
        }
        return new QueryRows(result);
    }
}
