package dev.sideduck.proxy.statement;

import dev.sideduck.proxy.query.Description;
import dev.sideduck.proxy.query.Explanation;
import dev.sideduck.proxy.query.QueryRequest;
import dev.sideduck.proxy.query.QueryResult;
import dev.sideduck.proxy.query.QueryService;
import dev.sideduck.proxy.session.Globals;
import dev.sideduck.proxy.session.Session;
import dev.sideduck.proxy.session.Transactions;
import dev.sideduck.proxy.sql.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs one session's queries in DuckDB, within its transaction. */
final class Reads {
    private final Session session;
    private final Transactions transactions;
    private final QueryService queries;

    Reads(Session session, Transactions transactions, QueryService queries) {
        this.session = session;
        this.transactions = transactions;
        this.queries = queries;
    }

    QueryRows open(QueryRequest request) {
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

    /** Runs a query in MySQL's dialect that is part of another statement, so that the session's limits do not apply. */
    QueryRows openInternal(String sql, List<Value> parameters) {
        QueryRequest request = session.request(sql, parameters);
        return open(new QueryRequest(
                sql + " LIMIT " + Long.MAX_VALUE,
                parameters,
                request.user(),
                request.settings(),
                session,
                request.options().internal(),
                request.forwardable()));
    }

    /** Does not block. */
    @Nullable
    QueryRows cached(QueryRequest request) {
        QueryResult result = transactions.isInside() ? null : queries.cached(request);
        return result == null ? null : noted(result);
    }

    Description describe(String sql) {
        return queries.describe(session.request(sql, List.of()), session.cancellation());
    }

    Explanation explain(String sql, List<Value> parameters) {
        return queries.explain(session.request(sql, parameters), session.cancellation());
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
