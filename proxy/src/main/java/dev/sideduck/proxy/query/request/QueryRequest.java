package dev.sideduck.proxy.query.request;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.proxy.auth.User;
import dev.sideduck.proxy.sql.SessionValues;
import dev.sideduck.proxy.sql.Settings;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.proxy.sql.parse.Statement;
import dev.sideduck.proxy.temporary.TemporaryRows;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * One query.
 *
 * @param settings these hold the default database; DuckDB's dialect uses nothing else of them
 * @param forwardable whether MySQL would take the query, so that a long wait for the copy is pointless
 * @param temporary the session's temporary tables. While it has any, nothing is taken from the caches or put there
 */
public record QueryRequest(
        Statement statement,
        List<Value> parameters,
        User user,
        Settings settings,
        SessionValues session,
        QueryOptions options,
        boolean forwardable,
        Map<TableName, TemporaryRows> temporary) {
    private static final Pattern FRESH_HINT = Pattern.compile("/\\*\\+\\s*+FRESH\\b", Pattern.CASE_INSENSITIVE);

    public String sql() {
        return statement.sql();
    }

    public boolean wantsFresh() {
        return options.fresh()
                || switch (options.dialect()) {
                    case MYSQL -> statement.hints().contains("FRESH");
                    case DUCKDB ->
                        sql().contains("/*+") && FRESH_HINT.matcher(sql()).find();
                };
    }
}
