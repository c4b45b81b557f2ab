package dev.sideduck.proxy.query.planning;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.proxy.query.execution.Cancellation;
import dev.sideduck.proxy.query.execution.DuckDbCursor;
import dev.sideduck.proxy.query.execution.Failures;
import dev.sideduck.proxy.query.execution.Readers;
import dev.sideduck.proxy.query.request.Description;
import dev.sideduck.proxy.query.request.Dialect;
import dev.sideduck.proxy.query.request.Plan;
import dev.sideduck.proxy.query.request.QueryRequest;
import dev.sideduck.proxy.query.request.ResultForm;
import dev.sideduck.proxy.sql.OutputColumn;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.replicator.Catalog;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/** Plans a query in DuckDB's dialect. DuckDB sees the text only as a bound string until the gate has passed it. */
final class DuckDbPlanner {
    private static final int LONGEST_QUERY = 1 << 20;

    private final Readers readers;

    /** Apart, so that start-up does not pay for it. */
    private static final class Trees {
        static final ObjectMapper JSON = new ObjectMapper(JsonFactory.builder()
                .streamReadConstraints(
                        StreamReadConstraints.builder().maxNestingDepth(4000).build())
                .build());
    }

    DuckDbPlanner(Readers readers) {
        this.readers = readers;
    }

    Plan plan(QueryRequest request, Catalog catalog, Cancellation cancellation) {
        return plan(request, request.parameters(), catalog, cancellation);
    }

    Description describe(QueryRequest request, Catalog catalog, Cancellation cancellation) {
        Plan plan = plan(request, null, catalog, cancellation);
        return new Description(plan.columns(), plan.parameters().size());
    }

    private Plan plan(QueryRequest request, @Nullable List<Value> given, Catalog catalog, Cancellation cancellation) {
        if (request.sql().length() > LONGEST_QUERY || request.sql().indexOf('\0') >= 0) {
            throw new QueryException(
                    ErrorCode.NOT_SUPPORTED,
                    "A query in the duckdb dialect cannot be over 1 MiB or hold a NUL; pass such values as parameters");
        }
        DuckDbTables names =
                new DuckDbTables(catalog, request.user(), request.settings().database());
        try (Readers.Lease lease = readers.lease()) {
            DuckDBConnection connection = lease.connection();
            cancellation.arm(lease::interrupt);
            try {
                JsonNode tree = parse(connection, request.sql());
                DuckDbGate.Verdict verdict = DuckDbGate.check(tree, names);
                List<Value> parameters =
                        given != null ? given : Collections.nCopies(verdict.parameterCount(), Value.NULL);
                if (parameters.size() != verdict.parameterCount()) {
                    throw new QueryException(
                            ErrorCode.WRONG_ARGUMENTS,
                            "The query has " + verdict.parameterCount() + " parameters, but " + parameters.size()
                                    + " values were given");
                }
                String sql = request.sql();
                if (LimitRepair.apply(tree) || verdict.restricted()) {
                    sql = print(connection, tree);
                    // Only text that has itself passed the gate is ever run.
                    verdict = gate(connection, sql, names);
                }
                return shape(connection, request, sql, List.copyOf(parameters), names, verdict);
            } finally {
                cancellation.disarm();
            }
        } catch (SQLException e) {
            cancellation.check();
            throw Failures.fromDuckDb(e, Dialect.DUCKDB);
        }
    }

    private static DuckDbGate.Verdict gate(DuckDBConnection connection, String sql, DuckDbTables names)
            throws SQLException {
        DuckDbGate.Verdict verdict = DuckDbGate.check(parse(connection, sql), names);
        if (verdict.restricted()) {
            throw QueryException.notSupported("this query of a table that has a filter");
        }
        return verdict;
    }

    private static String print(DuckDBConnection connection, JsonNode tree) throws SQLException {
        try (PreparedStatement print =
                connection.prepareStatement("SELECT system.main.json_deserialize_sql(?::VARCHAR::JSON)")) {
            print.setString(1, Trees.JSON.writeValueAsString(tree));
            try (ResultSet text = print.executeQuery()) {
                text.next();

                return text.getString(1);
            }
        } catch (JsonProcessingException e) {
            throw tooDeep(e);
        }
    }

    private static QueryException tooDeep(JsonProcessingException cause) {
        return new QueryException(ErrorCode.NOT_SUPPORTED, "The query is nested too deeply", cause);
    }

    private static JsonNode parse(DuckDBConnection connection, String sql) throws SQLException {
        try (PreparedStatement parse = connection.prepareStatement(
                "SELECT system.main.json_serialize_sql(?::VARCHAR, skip_null := true, skip_empty := true)")) {
            parse.setString(1, sql);
            try (ResultSet tree = parse.executeQuery()) {
                tree.next();
                return Trees.JSON.readTree(tree.getString(1));
            }
        } catch (JsonProcessingException e) {
            throw tooDeep(e);
        }
    }

    /** Finds the columns, and converts those that clients could not read as they are. */
    private static Plan shape(
            DuckDBConnection connection,
            QueryRequest request,
            String checked,
            List<Value> parameters,
            DuckDbTables names,
            DuckDbGate.Verdict verdict)
            throws SQLException {
        String sql = checked;
        List<OutputColumn> columns = new ArrayList<>();
        List<String> types = new ArrayList<>();
        List<String> expressions = new ArrayList<>();
        boolean converts = false;
        DuckDbCursor.useSchema(connection, names.schema());
        try (PreparedStatement describe =
                        DuckDbCursor.prepare(connection, "DESCRIBE " + names.withColumnsOnly(sql), parameters);
                ResultSet rows = describe.executeQuery()) {
            while (rows.next()) {
                String type = rows.getString("column_type");
                String position = "#" + (columns.size() + 1);
                DuckDbTypes.Output output =
                        DuckDbTypes.output(type, position, request.options().form());
                boolean keep = request.options().form() == ResultForm.ARROW && !type.contains("ENUM(");
                converts |= !keep && !output.expression().equals(position);
                expressions.add(keep ? position : output.expression());
                columns.add(new OutputColumn(rows.getString("column_name"), output.type(), true, null));
                types.add(type);
            }
        }
        if (converts) {
            sql = "SELECT " + String.join(", ", expressions) + " FROM (" + withoutTerminator(connection, sql, names)
                    + "\n)";
            gate(connection, sql, names);
        }
        return new Plan(
                Dialect.DUCKDB,
                names.withFilters(sql),
                parameters,
                names.schema(),
                List.copyOf(columns),
                List.copyOf(types),
                verdict.tables(),
                List.of(),
                BatchSize.rows(names.columnTypes(verdict.tables())),
                true,
                verdict.deterministic());
    }

    /** Cuts off a closing semicolon and the comments after it, leaving it to DuckDB to say what is one. */
    private static String withoutTerminator(DuckDBConnection connection, String sql, DuckDbTables names)
            throws SQLException {
        String text = sql;
        for (int tries = 0; tries < 8 && text.contains(";"); tries++) {
            try {
                gate(connection, "FROM (" + text + "\n)", names);
                break;
            } catch (QueryException e) {
                text = text.substring(0, text.lastIndexOf(';'));
            }
        }
        return text;
    }
}
