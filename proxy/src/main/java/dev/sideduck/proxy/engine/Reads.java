package dev.sideduck.proxy.engine;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.proxy.query.QueryResult;
import dev.sideduck.proxy.query.QueryService;
import dev.sideduck.proxy.query.execution.ClientTransaction;
import dev.sideduck.proxy.query.execution.Explanation;
import dev.sideduck.proxy.query.request.Description;
import dev.sideduck.proxy.query.request.Dialect;
import dev.sideduck.proxy.query.request.QueryOptions;
import dev.sideduck.proxy.query.request.QueryRequest;
import dev.sideduck.proxy.result.ClientCharset;
import dev.sideduck.proxy.result.DisplaySettings;
import dev.sideduck.proxy.result.Listing;
import dev.sideduck.proxy.result.RowPayloads;
import dev.sideduck.proxy.result.Rows;
import dev.sideduck.proxy.session.Globals;
import dev.sideduck.proxy.session.SessionState;
import dev.sideduck.proxy.session.Transactions;
import dev.sideduck.proxy.sql.OutputColumn;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.proxy.sql.parse.Query;
import dev.sideduck.proxy.sql.parse.Statement;
import dev.sideduck.proxy.statement.ClientStatement.Read;
import dev.sideduck.proxy.statement.ParsedStatement;
import dev.sideduck.proxy.temporary.TemporaryRows;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs one session's queries in DuckDB, within its transaction. */
record Reads(SessionState session, Transactions transactions, QueryService queries) {
    Outcome run(ParsedStatement statement, Read read, List<Value> parameters) {
        Listing constant = ConstantSelect.answer(session, read);
        Rows rows = constant != null
                ? constant.open()
                : inContext(statement, parameters, request -> open(request, read.calculatesFoundRows()));
        return read.into().isEmpty() ? new Outcome.Answered(rows) : assign(rows, read.into());
    }

    /** As on MySQL, no row leaves the variables alone, and a second one is an error after the first was stored. */
    private Outcome assign(Rows rows, List<String> variables) {
        List<List<Value>> values = values(rows, 2);
        if (variables.size() != rows.columns().size()) {
            throw new QueryException(
                    ErrorCode.UNEQUAL_SELECTS, "The used SELECT statements have a different number of columns");
        }
        for (int i = 0; !values.isEmpty() && i < variables.size(); i++) {
            session.userVariables().set(variables.get(i), values.get(0).get(i));
        }
        if (values.size() > 1) {
            throw new QueryException(ErrorCode.TOO_MANY_ROWS, "Result consisted of more than one row");
        }
        session.endedWithRows(values.size());
        return new Outcome.Done(values.size(), 0);
    }

    /** Reads up to so many rows, and closes the result. */
    List<List<Value>> values(Rows rows, int most) {
        List<List<Value>> values = new ArrayList<>();
        DisplaySettings format = new DisplaySettings(session.format().zone(), ClientCharset.UTF8MB4);
        try (rows) {
            for (RowPayloads batch = rows.next(format);
                    batch != null;
                    batch = values.size() < most ? rows.next(format) : null) {
                for (int row = 0; row < batch.size() && values.size() < most; row++) {
                    List<Value> cells = new ArrayList<>();
                    for (OutputColumn column : rows.columns()) {
                        cells.add(Expressions.cell(column.type(), batch.column(cells.size()), row));
                    }
                    values.add(cells);
                }
            }
        }
        return values;
    }

    /** Neither blocks nor throws. */
    @Nullable
    Rows cached(ParsedStatement statement, Read read, List<Value> parameters) {
        Listing constant = ConstantSelect.answer(session, read);
        if (constant != null) {
            return constant.open();
        }
        if (transactions.isInside()
                || read.calculatesFoundRows()
                || statement.source().assignsVariables()
                || !read.into().isEmpty()) {
            return null;
        }
        try {
            return inContext(
                            statement,
                            parameters,
                            request ->
                                    Optional.ofNullable(queries.cached(request)).map(this::noted))
                    .orElse(null);
        } catch (QueryException toBeReportedByRun) {
            return null;
        }
    }

    Description describe(ParsedStatement statement, Read read) {
        Listing constant = ConstantSelect.answer(session, read);
        Description description = constant != null
                ? new Description(constant.columns(), 0)
                : inContext(statement, List.of(), request -> queries.describe(request, session.cancellation()));
        return read.into().isEmpty() ? description : new Description(List.of(), description.parameterCount());
    }

    Explanation explain(ParsedStatement statement, List<Value> parameters, boolean analyze) {
        return inContext(statement, parameters, request -> queries.explain(request, analyze, session.cancellation()));
    }

    /** Runs a query in MySQL's dialect that is part of another statement, so that sql_select_limit does not apply. */
    QueryRows openInternal(String sql, List<Value> parameters) {
        Statement query = Statement.of(sql + " LIMIT " + Long.MAX_VALUE, session.settings());
        return open(session.request(query, parameters, session.options().internal()), false);
    }

    /** The columns of a query within a write. */
    List<OutputColumn> describe(ParsedStatement write, Query query, List<Value> parameters) {
        return inContext(write, query, parameters, request -> queries.describe(request, session.cancellation()))
                .columns();
    }

    QueryRows open(ParsedStatement write, Query query, List<Value> parameters) {
        return inContext(write, query, parameters, request -> open(request, false));
    }

    /** Runs a query of these rows alone. */
    QueryRows openOver(TemporaryRows rows, Statement query) {
        return open(
                session.request(
                        query,
                        List.of(),
                        session.options().internal(),
                        Map.of(rows.schema().name(), rows)),
                null);
    }

    private <T> T inContext(
            ParsedStatement write, Query query, List<Value> parameters, Function<QueryRequest, T> action) {
        return inContext(
                write,
                parameters,
                request -> action.apply(
                        session.request(request.statement().about(query, "WRITE"), parameters, request.options())));
    }

    /** The names in a query belong to the database that was the default when it was prepared. */
    private <T> T inContext(ParsedStatement statement, List<Value> parameters, Function<QueryRequest, T> action) {
        return session.inDatabase(statement.settings().database(), () -> {
            QueryOptions options = session.options();
            // Plans are kept by text and settings, so the two must agree.
            boolean sameSyntax = options.dialect() == Dialect.DUCKDB
                    || statement.settings().sqlMode().equals(session.settings().sqlMode());
            Statement query = sameSyntax ? statement.source() : Statement.of(statement.sql(), session.settings());
            if (options.dialect() == Dialect.DUCKDB
                    || query.tokens().optimizerHints().isEmpty()) {
                return action.apply(session.request(query, parameters, options));
            }
            return StatementHints.during(
                    query, session, hinted -> action.apply(session.request(query, parameters, hinted)));
        });
    }

    /** The rows, their count and what they leave in variables all come from one snapshot. */
    private QueryRows open(QueryRequest request, boolean counted) {
        Statement statement = request.statement();
        boolean assigns = statement.assignsVariables()
                && request.options().dialect() == Dialect.MYSQL
                && !session.servesOneRequest();
        if (!counted && !assigns) {
            return open(request, null);
        }
        try (ClientTransaction snapshot = queries.begin()) {
            Map<String, Value> count = counted ? onlyRow(statement.counting(), request, snapshot) : Map.of();
            Map<String, Value> variables = assigns ? onlyRow(statement.assigned(), request, snapshot) : Map.of();
            QueryRows rows = open(request, snapshot);
            try {
                variables.forEach(session.userVariables()::set);
            } catch (QueryException full) {
                rows.close();
                throw full;
            }
            count.values()
                    .forEach(found -> session.calculatedFoundRows(
                            ((Value.Int) found).value().longValue()));
            return rows;
        }
    }

    private Map<String, Value> onlyRow(Statement query, QueryRequest original, ClientTransaction snapshot) {
        QueryRows rows = open(session.request(query, original.parameters(), original.options()), snapshot);
        Iterator<Value> cells = values(rows, 1).get(0).iterator();
        Map<String, Value> row = new HashMap<>();
        rows.columns().forEach(column -> row.put(column.label(), cells.next()));
        return row;
    }

    private QueryRows open(QueryRequest request, @Nullable ClientTransaction outsideTransactions) {
        boolean wasOpen = transactions.isOpen();
        Transactions.Characteristics asked = transactions.characteristics();
        boolean readTables = false;
        try {
            ClientTransaction snapshot = transactions.forQuery();
            QueryResult result =
                    queries.open(request, snapshot != null ? snapshot : outsideTransactions, session.cancellation());
            readTables = !result.plan().tables().isEmpty()
                    || !result.plan().temporary().isEmpty();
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
        return new QueryRows(result, session.format().zone());
    }
}
