package dev.sideduck.replicator.store;

import dev.sideduck.mysql.collation.Collator;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.mysql.schema.Column;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.replicator.TextFact;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.regex.Pattern;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBScalarFunctionBuilder;
import org.jspecify.annotations.Nullable;

/** SQL whose value is the same for just those values of a column that MySQL takes for the same key. */
public final class CollationKeys {
    private static final String FUNCTION = "sideduck_collation_key";
    // Where no weights are at hand: among plain ASCII texts these ignore letter case and nothing else.
    private static final Pattern ONLY_IGNORES_CASE =
            Pattern.compile(".*_(general|unicode|unicode_520|swedish|(0900|uca1400)(_nopad)?_a[is])(_nopad)?_ci");

    private CollationKeys() {}

    static void register(Connection connection) throws SQLException {
        try (DuckDBScalarFunctionBuilder builder = DuckDBFunctions.scalarFunction()) {
            builder.withName(FUNCTION)
                    .withParameters(Integer.class, String.class)
                    .withReturnType(String.class)
                    .withNullInNullOut()
                    .withFunction((Integer collator, String text) -> key(Collator.byId(collator), text))
                    .register(connection);
        }
    }

    private static @Nullable String key(Collator collator, String text) {
        try {
            return collator.keysAsciiByLowerCase() ? collator.equalityKey(text) : collator.orderKey(text);
        } catch (QueryException unknownWeights) {
            return null;
        }
    }

    /** Fails the statement, as bad data does, at a text whose weights are not known. */
    public static String exact(Column column, String value, boolean plainAscii) {
        return key(column, value, plainAscii, "error('the weights of a key are not known')");
    }

    /** Takes a text whose weights are not known to equal only itself. */
    public static String lenient(Column column, String value) {
        return key(column, value, false, value);
    }

    private static String key(Column column, String value, boolean plainAscii, String unknown) {
        if (!(column.type() instanceof ColumnType.Text text)) {
            return value;
        }
        Collation collation = text.collation();
        String trimmed = collation.padsSpaces() ? "rtrim(" + value + ", ' ')" : value;
        if (collation.name().endsWith("_bin")) {
            return trimmed;
        }
        Collator collator = collatorOrNull(collation);
        String general = collator == null
                ? unknown
                : "coalesce(" + FUNCTION + "(" + collator.id() + ", " + value + "), " + unknown + ")";
        boolean byLowerCase = collator == null
                ? ONLY_IGNORES_CASE.matcher(collation.name()).matches()
                : collator.keysAsciiByLowerCase();
        if (byLowerCase && plainAscii) {
            return "lower(" + trimmed + ")";
        }
        return "CASE WHEN " + value + " IS NULL THEN NULL"
                + (byLowerCase
                        ? " WHEN NOT (" + TextFact.Kind.PLAIN_ASCII.isBrokenBy(value) + ") THEN lower(" + trimmed + ")"
                        : "")
                + " ELSE " + general + " END";
    }

    private static @Nullable Collator collatorOrNull(Collation collation) {
        try {
            return Collator.of(collation);
        } catch (QueryException unknownWeights) {
            return null;
        }
    }
}
