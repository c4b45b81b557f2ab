package dev.sideduck.proxy.query.planning;

import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.proxy.query.request.ResultForm;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Gives each DuckDB type a MySQL type that shows its values without loss: its own kind, JSON, or DuckDB's text. */
public final class DuckDbTypes {
    private static final int OPEN = ColumnType.UNSPECIFIED;
    private static final Pattern DECIMAL = Pattern.compile("DECIMAL\\((\\d+),\\s*(\\d+)\\)");
    private static final Set<String> NESTED = Set.of("STRUCT", "MAP", "UNION", "TUPLE", "VARIANT");
    private static final ColumnType DOUBLE = new ColumnType.Floating(8, OPEN, OPEN, false, false);
    public static final ColumnType TEXT =
            new ColumnType.Text(ColumnType.Size.VARYING, 16383, new Collation("utf8mb4_bin"));

    /** An expression whose value is in the stored form of {@code type}. */
    record Output(String expression, @Nullable ColumnType type) {}

    private DuckDbTypes() {}

    static Output output(String type, String column, ResultForm form) {
        Matcher decimal = DECIMAL.matcher(type);
        if (decimal.matches()) {
            return decimal(column, Integer.parseInt(decimal.group(1)), Integer.parseInt(decimal.group(2)));
        }
        if (type.endsWith("]") || NESTED.contains(type.split("\\(", 2)[0])) {
            return new Output("to_json(" + column + ")", new ColumnType.Json());
        }
        String text = column + "::VARCHAR";
        boolean typed = form == ResultForm.MYSQL;
        boolean unsigned = type.startsWith("U");
        return switch (type) {
            case "BOOLEAN" -> new Output(column + "::TINYINT", new ColumnType.Int(1, false, false, 1));
            case "TINYINT", "UTINYINT" -> integer(column, 1, unsigned);
            case "SMALLINT", "USMALLINT" -> integer(column, 2, unsigned);
            case "INTEGER", "UINTEGER" -> integer(column, 4, unsigned);
            case "BIGINT", "UBIGINT" -> integer(column, 8, unsigned);
            case "HUGEINT" -> decimal(column, ColumnType.Decimal.DUCKDB_MAX_PRECISION, 0);
            // MySQL shows only six digits of a FLOAT.
            case "FLOAT" -> new Output(text + "::DOUBLE", DOUBLE);
            case "DOUBLE" -> new Output(column, DOUBLE);
            case "VARCHAR" -> new Output(column, TEXT);
            case "BLOB" -> new Output(column, new ColumnType.Binary(ColumnType.Size.LONG, 0xFFFFFFFFL));
            case "JSON" -> new Output(column, new ColumnType.Json());
            case "DATE" -> typed ? new Output(column, new ColumnType.Date()) : new Output(text, TEXT);
            case "TIMESTAMP" -> typed ? new Output(column, new ColumnType.DateTime(6)) : new Output(text, TEXT);
            default -> new Output(text, TEXT);
        };
    }

    private static Output integer(String column, int bytes, boolean unsigned) {
        return new Output(column, new ColumnType.Int(bytes, unsigned, false, OPEN));
    }

    private static Output decimal(String column, int precision, int scale) {
        return new Output(column, new ColumnType.Decimal(precision, scale, false, false));
    }
}
