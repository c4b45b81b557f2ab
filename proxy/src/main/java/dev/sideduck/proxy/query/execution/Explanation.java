package dev.sideduck.proxy.query.execution;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.proxy.auth.User;
import dev.sideduck.proxy.query.request.Plan;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.duckdb.DuckDBConnection;

/** How a query would be answered: what DuckDB would be given, and its plan for that as lines of text. */
public record Explanation(Plan plan, String physicalPlan) {
    /** A plan tells of rows that the user may not see: it counts them, and is shaped by their least and greatest values. */
    public static void checkAllowed(Plan plan, User user) {
        if (!plan.tables().stream().allMatch(user::mayReadWhole)) {
            throw new QueryException(
                    ErrorCode.TABLE_DENIED,
                    "EXPLAIN denied to user '" + user + "', who may read only a part of the query's tables");
        }
    }

    public static Explanation of(Readers.Lease lease, Plan plan, boolean analyze) {
        try {
            DuckDBConnection connection = lease.connectionFor(plan);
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
