package dev.sideduck.proxy.sql.expr;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.proxy.sql.RuntimeErrors;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBReadableVector;
import org.duckdb.DuckDBScalarFunctionBuilder;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;

/**
 * A function that DuckDB calls back into Java, for what its SQL cannot do exactly. A row costs about 200 ns, so common
 * cases deserve a path in plain SQL. A NULL argument gives NULL. The body runs on many threads, must depend on its
 * arguments alone, and may throw a {@link QueryException}.
 */
public record JavaFunction(String name, Type result, List<Type> parameters, Body body) {
    /** The types that cross over: String, Long, Double and Boolean. Pass bytes as hex, and times as microseconds. */
    public enum Type {
        VARCHAR,
        BIGINT,
        DOUBLE,
        BOOLEAN
    }

    /** The work for one row. */
    @FunctionalInterface
    public interface Body {
        @Nullable
        Object apply(Arguments arguments);
    }

    /** One row's arguments, none of them NULL. */
    public static final class Arguments {
        private final DuckDBReadableVector[] vectors;
        private int row;

        private Arguments(DuckDBDataChunkReader input) {
            vectors = new DuckDBReadableVector[(int) input.columnCount()];
            for (int i = 0; i < vectors.length; i++) {
                vectors[i] = input.vector(i);
            }
        }

        /** Each call copies the text out of DuckDB. */
        public String text(int index) {
            return vectors[index].getString(row);
        }

        public long integer(int index) {
            return vectors[index].getLong(row);
        }

        public double real(int index) {
            return vectors[index].getDouble(row);
        }

        public boolean bool(int index) {
            return vectors[index].getBoolean(row);
        }

        private boolean anyNull() {
            for (DuckDBReadableVector vector : vectors) {
                if (vector.isNull(row)) {
                    return true;
                }
            }
            return false;
        }
    }

    public static JavaFunction of(String name, Type result, List<Type> parameters, Body body) {
        return new JavaFunction("sd_" + name, result, parameters, body);
    }

    /** The SQL that calls it. DuckDB widens integers to fit, and converts nothing else. */
    public String call(Object... arguments) {
        return Sql.call(name, arguments);
    }

    public void register(Connection connection) throws SQLException {
        try (DuckDBScalarFunctionBuilder builder = DuckDBFunctions.scalarFunction()) {
            builder.withName(name)
                    .withParameters(
                            parameters.stream().map(JavaFunction::duckDb).toArray(DuckDBColumnType[]::new))
                    .withReturnType(duckDb(result))
                    .withVectorizedFunction(this::apply)
                    .register(connection);
        }
    }

    private static DuckDBColumnType duckDb(Type type) {
        return DuckDBColumnType.valueOf(type.name());
    }

    private void apply(DuckDBDataChunkReader input, DuckDBWritableVector output) {
        Arguments arguments = new Arguments(input);
        int rows = (int) input.rowCount();
        @Nullable String[] texts = new String[result == Type.VARCHAR ? rows : 0];
        for (int row = 0; row < rows; row++) {
            arguments.row = row;
            Object value = arguments.anyNull() ? null : evaluate(arguments);
            if (result == Type.VARCHAR) {
                texts[row] = (String) value;
            } else if (value == null) {
                output.setNull(row);
            } else if (value instanceof Boolean truth) {
                output.setBoolean(row, truth);
            } else if (result == Type.DOUBLE) {
                output.setDouble(row, ((Number) value).doubleValue());
            } else {
                output.setLong(row, ((Number) value).longValue());
            }
        }
        if (result == Type.VARCHAR) {
            output.setStrings(0, texts);
        }
    }

    private @Nullable Object evaluate(Arguments arguments) {
        try {
            return body.apply(arguments);
        } catch (QueryException e) {
            throw RuntimeErrors.throughDuckDb(e);
        }
    }
}
