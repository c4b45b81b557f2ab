package dev.sideduck.proxy.query;

import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.duckdb.DuckDBConnection;

/** How a query would be answered: what DuckDB would be given, and its plan for that as lines of text. */
public record Explanation(Plan plan, String physicalPlan) {
    static Explanation of(DuckDBConnection connection, Plan plan, boolean analyze) {
        try {
            DuckDbCursor.useSchema(connection, plan.schema());
            try (PreparedStatement explain = DuckDbCursor.prepare(
                            connection, (analyze ? "EXPLAIN ANALYZE " : "EXPLAIN ") + plan.sql(), plan.parameters());
                    ResultSet rows = explain.executeQuery()) {
                rows.next();
                return new Explanation(plan, rows.getString(2));
            }
        } catch (SQLException e) {
            throw Failures.fromDuckDb(e, plan.dialect());
        }
    }
}
