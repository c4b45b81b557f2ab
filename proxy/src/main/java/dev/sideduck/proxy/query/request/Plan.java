package dev.sideduck.proxy.query.request;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.proxy.sql.OutputColumn;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.proxy.temporary.TemporaryRows;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A query that is safe to give to DuckDB.
 *
 * @param schema where DuckDB looks for unqualified names; null if the text has none
 * @param duckDbTypes the columns' types in DuckDB's dialect; empty in MySQL's
 * @param reusable whether the same request on the same catalog always gives this plan
 * @param deterministic whether the same rows in {@code tables} always give the same answer
 */
public record Plan(
        Dialect dialect,
        String sql,
        List<Value> parameters,
        @Nullable String schema,
        List<OutputColumn> columns,
        List<String> duckDbTypes,
        Set<TableName> tables,
        List<TemporaryRows> temporary,
        int batchRows,
        boolean reusable,
        boolean deterministic) {}
