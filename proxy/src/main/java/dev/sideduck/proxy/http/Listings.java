package dev.sideduck.proxy.http;

import dev.sideduck.proxy.query.Cancellation;
import dev.sideduck.proxy.query.Dialect;
import dev.sideduck.proxy.query.QueryRequest;
import dev.sideduck.proxy.query.QueryResult;
import dev.sideduck.proxy.result.Rows;
import dev.sideduck.proxy.session.Session;
import dev.sideduck.proxy.sql.Statement;
import dev.sideduck.proxy.statement.LocalStatements;
import dev.sideduck.proxy.statement.Server;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;

/** Answers SHOW, DESCRIBE and EXPLAIN as the MySQL port does. */
record Listings(Server server) {
    private static final Pattern VERB =
            Pattern.compile("\\s*+(SHOW|DESC|DESCRIBE|EXPLAIN)\\s", Pattern.CASE_INSENSITIVE);

    static boolean covers(QueryRequest request) {
        return VERB.matcher(request.sql()).lookingAt();
    }

    QueryResult open(QueryRequest request, Session session, Cancellation cancellation) {
        session.beginStatement(cancellation);
        LocalStatements statements = new LocalStatements(session, server);
        String options = "SET autocommit = ON, sideduck_fresh = "
                + (request.options().fresh() ? "ON" : "OFF") + ", sideduck_dialect = "
                + (request.options().dialect() == Dialect.DUCKDB ? "'duckdb'" : "'mysql'");
        statements.run(Statement.of(options, session.settings()), List.of());
        Statement statement = Statement.of(request.sql(), session.settings());
        try (Rows rows = Objects.requireNonNull(statements.run(statement, request.parameters()))) {
            return server.queries().resultOf(rows, session.format());
        }
    }
}
