package dev.sideduck.proxy.sql.expr;

import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.BIGINT;
import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.BOOLEAN;
import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.DOUBLE;

import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Bounds the memory of the strings that SQL builds. DuckDB computes 2,048 rows at a time and counts none of those bytes,
 * so one value of a megabyte that a join repeats would take two gigabytes.
 */
public final class Widths {
    /** Values of up to so many bytes are not accounted for. */
    public static final int SHORT = 1024;

    static final JavaFunction RESERVE = JavaFunction.of("reserve", BOOLEAN, List.of(DOUBLE, BIGINT, DOUBLE), in -> {
                in.reserve((long) Math.min(in.real(0), Integer.MAX_VALUE));
                return true;
            })
            .streaming();

    private Widths() {}

    /**
     * The value, which is computed only once there is room for {@code bytes} in each of the vector's rows.
     *
     * @param arguments those of the call that it is for, which tell that call from others
     * @param inputs the SQL of those arguments. DuckDB would ask for one row's room if the request did not vary with them
     */
    public static String reserved(String bytes, String value, List<Expr> arguments, List<?> inputs) {
        String granted = RESERVE.call(
                Sql.cast(bytes, "DOUBLE"),
                (value + Sql.list(arguments)).hashCode(),
                Sql.cast(Sql.call("hash", inputs.toArray()), "DOUBLE"));
        return Sql.when(Sql.when(bytes + " > " + SHORT, granted, "TRUE"), value);
    }

    /** What {@code function} makes of a text, by building a copy of it. */
    public static String copying(Expr text, UnaryOperator<String> function) {
        return text.width() <= SHORT || text.constant() != null
                ? function.apply(text.sql())
                : Sql.let(
                        text,
                        value -> reserved(Sql.call("strlen", value), function.apply(value), List.of(text), List.of(0)));
    }

    /** The bytes of a value as a string; 0 for NULL. */
    public static String bytes(Expr value) {
        if (value.width() <= SHORT / 4
                || value.constant() != null
                || !(value.kind().isString() || value.kind() == Kind.JSON)) {
            return Sql.cast(value.kind().isString() ? value.width() : Math.min(value.width(), SHORT / 4), "BIGINT");
        }
        return Sql.call(
                "coalesce",
                value.kind() == Kind.BYTES
                        ? Sql.call("octet_length", value)
                        : Sql.call("strlen", Sql.cast(value, "VARCHAR")),
                0);
    }
}
