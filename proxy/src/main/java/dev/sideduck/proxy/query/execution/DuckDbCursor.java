package dev.sideduck.proxy.query.execution;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.proxy.query.request.Plan;
import dev.sideduck.proxy.sql.RuntimeErrors;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.replicator.DuckSql;
import java.io.IOException;
import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeParseException;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.types.pojo.Schema;
import org.duckdb.DuckDBChunkedResult;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBPreparedStatement;
import org.duckdb.DuckDBResultSet;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running DuckDB query, read as Arrow batches. */
public final class DuckDbCursor implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(DuckDbCursor.class);

    private final Statement statement;
    private final ArrowReader batches;

    private DuckDbCursor(Statement statement, ArrowReader batches) {
        this.statement = statement;
        this.batches = batches;
    }

    static DuckDbCursor open(DuckDBConnection connection, Plan plan, BufferAllocator allocator) throws SQLException {
        useSchema(connection, plan.schema());
        boolean direct = plan.parameters().isEmpty();
        // Text that is run directly is planned once, and a prepared statement twice.
        Statement statement =
                direct ? connection.createStatement() : prepare(connection, plan.sql(), plan.parameters());
        try {
            ResultSet rows =
                    direct ? statement.executeQuery(plan.sql()) : ((PreparedStatement) statement).executeQuery();
            return new DuckDbCursor(
                    statement, (ArrowReader) ((DuckDBResultSet) rows).arrowExportStream(allocator, plan.batchRows()));
        } catch (SQLException | RuntimeException e) {
            statement.close();
            throw e;
        }
    }

    /** When it streams, the driver reports every failure before the first row with these words alone. */
    static boolean hidesCause(SQLException failure) {
        return String.valueOf(failure.getMessage()).endsWith("Invalid result set");
    }

    /** Runs a failed query again, through the one call that keeps its message, and throws that. */
    static void failAgain(DuckDBConnection connection, Plan plan) throws SQLException {
        useSchema(connection, plan.schema());
        // Under ANALYZE the whole query runs before the first row, and none of its rows is kept.
        try (DuckDBPreparedStatement statement =
                        prepare(connection, "EXPLAIN ANALYZE " + plan.sql(), plan.parameters());
                DuckDBChunkedResult result = statement.query()) {
            result.nextChunk();
        }
    }

    public static void useSchema(DuckDBConnection connection, @Nullable String schema) throws SQLException {
        if (schema != null && !schema.equals(connection.getSchema())) {
            try (Statement statement = connection.createStatement()) {
                statement.execute("USE " + DuckSql.DATABASE + "." + DuckSql.identifier(schema));
            }
        }
    }

    public static DuckDBPreparedStatement prepare(DuckDBConnection connection, String sql, List<Value> parameters)
            throws SQLException {
        DuckDBPreparedStatement statement = connection.prepare(sql);
        try {
            for (int i = 0; i < parameters.size(); i++) {
                statement.setObject(i + 1, javaValue(parameters.get(i)));
            }
            return statement;
        } catch (SQLException | RuntimeException e) {
            statement.close();
            throw e;
        }
    }

    private static @Nullable Object javaValue(Value value) {
        try {
            if (value instanceof Value.Int number) {
                return number.value().bitLength() < Long.SIZE
                        ? (Object) number.value().longValue()
                        : decimal(new BigDecimal(number.value()));
            } else if (value instanceof Value.Decimal number) {
                return decimal(number.value());
            } else if (value instanceof Value.Real number) {
                return number.value();
            } else if (value instanceof Value.Text text) {
                return text.value();
            } else if (value instanceof Value.Bytes bytes) {
                return bytes.bytes();
            } else if (value instanceof Value.Date date) {
                return LocalDate.parse(date.text());
            } else if (value instanceof Value.DateTime moment) {
                return LocalDateTime.parse(moment.text().replace(' ', 'T'));
            }
            return value instanceof Value.Time time ? time.text() : null;
        } catch (DateTimeParseException e) {
            throw new QueryException(ErrorCode.WRONG_ARGUMENTS, "DuckDB has no date '" + e.getParsedString() + "'", e);
        }
    }

    /** The driver binds a longer decimal as NULL. */
    private static BigDecimal decimal(BigDecimal number) {
        int digits = Math.max(number.precision(), number.scale()) - Math.min(0, number.scale());
        if (digits > ColumnType.Decimal.DUCKDB_MAX_PRECISION) {
            throw new QueryException(
                    ErrorCode.WRONG_ARGUMENTS, "A number of over 38 digits must be passed as text, and cast");
        }
        return number.setScale(Math.max(0, number.scale()));
    }

    Schema schema() throws SQLException {
        try {
            return batches.getVectorSchemaRoot().getSchema();
        } catch (IOException e) {
            throw RuntimeErrors.fromArrow(e);
        }
    }

    /** The next rows, which the caller closes and which outlive the cursor; null at the end. */
    @Nullable
    ArrowRecordBatch next() throws SQLException {
        try {
            return batches.loadNextBatch() ? new VectorUnloader(batches.getVectorSchemaRoot()).getRecordBatch() : null;
        } catch (IOException e) {
            throw RuntimeErrors.fromArrow(e);
        }
    }

    @Override
    public void close() {
        try (statement) {
            batches.close();
        } catch (IOException | SQLException e) {
            LOG.debug("A result could not be closed", e);
        }
    }
}
