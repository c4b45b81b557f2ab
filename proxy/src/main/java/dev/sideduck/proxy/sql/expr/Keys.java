package dev.sideduck.proxy.sql.expr;

import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.BIGINT;
import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.VARCHAR;

import dev.sideduck.mysql.collation.Collator;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.replicator.DuckSql;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** SQL values that DuckDB groups and sorts just as MySQL does the expressions they are made from. */
public final class Keys {
    static final JavaFunction TEXT_EQUALITY = JavaFunction.of(
            "text_key",
            VARCHAR,
            List.of(VARCHAR, BIGINT),
            in -> Collator.byId(in.integer(1)).equalityKey(in.bytes(0)));
    static final JavaFunction TEXT_ORDER = JavaFunction.of(
            "text_order_key",
            VARCHAR,
            List.of(VARCHAR, BIGINT),
            in -> Collator.byId(in.integer(1)).orderKey(in.bytes(0)));

    static final JavaFunction TEXT_COMPARISON = JavaFunction.of(
                    "text_compare",
                    BIGINT,
                    List.of(VARCHAR, VARCHAR, BIGINT),
                    in -> in.parsed(1, ConstantText.class, text -> new ConstantText(text, Collator.byId(in.integer(2))))
                            .signOf(in))
            .streaming();

    private Keys() {}

    /** For GROUP BY, DISTINCT and PARTITION BY. */
    public static String equality(Expr value) {
        Strings.checkSettled(value.coercibility());
        return switch (value.kind()) {
            // The labels of one ENUM or SET already differ under its collation.
            case TEXT ->
                value.type() instanceof ColumnType.Labelled
                        ? value.carrier()
                        : textEquality(value, Collator.of(value.collation()), value.ascii());
            case JSON -> JsonValues.key(value, false);
            default -> value.type() instanceof ColumnType.Address ? value.sql() : plain(value);
        };
    }

    /** As {@link #equality}, for keys that never meet those of another expression. */
    public static String distinction(Expr value) {
        String general = equality(value);
        return value.letters() == Letters.UPPER && !(value.type() instanceof ColumnType.Labelled)
                ? trimmed(value.sql(), value, Collator.of(value.collation()))
                : general;
    }

    /** For ORDER BY, which sorts an ENUM or a SET by position. */
    public static String order(Expr value) {
        return value.type() instanceof ColumnType.Labelled ? Numbers.position(value) : valueOrder(value);
    }

    /** The sign of a text's order against another that is the same in all rows. Null where keys are cheaper. */
    public static @Nullable String sign(Expr text, String other) {
        Collator collator = Collator.of(text.collation());
        return needsWeights(text, collator, text.ascii(), true)
                ? TEXT_COMPARISON.call(text, other, collator.id())
                : null;
    }

    /** A text that sorts at little cost, and for letters and digits as its collation would. */
    public static Expr cheaplyOrdered(Expr text) {
        String sql = text.collation().name().endsWith("_ci") ? Sql.call("lower", text) : text.sql();
        return Expr.of(sql, Types.string(text.length(), new Collation("utf8mb4_0900_bin")), text.nullable());
    }

    /** For MIN and MAX. */
    public static String valueOrder(Expr value) {
        Strings.checkSettled(value.coercibility());
        return switch (value.kind()) {
            case TEXT -> textOrder(value, Collator.of(value.collation()), value.ascii());
            case JSON -> JsonValues.key(value, true);
            case DECIMAL -> value.isWideDecimal() ? WideDecimals.unscaled(value, value.scale()) : value.sql();
            default -> plain(value);
        };
    }

    private static String plain(Expr value) {
        if (value.kind() == Kind.OPAQUE) {
            throw QueryException.notSupported("comparing or sorting spatial, vector or address values");
        }
        return value.stored() != null ? value.carrier() : value.sql();
    }

    /** Keys are comparable if they are made with the same collator and the same {@code allAscii}. */
    static String textEquality(Expr text, Collator collator, boolean allAscii) {
        if (collator.isExact() || (allAscii && !collator.ignoresCase())) {
            return trimmed(text.sql(), text, collator);
        } else if (!allAscii && !collator.keysAsciiByLowerCase()) {
            return TEXT_ORDER.call(text, collator.id());
        } else if (text.constant() instanceof Value.Text constant && collator.keysAsciiByLowerCase()) {
            return DuckSql.string(collator.equalityKey(constant.value()));
        } else if (text.ascii()) {
            return trimmed(Letters.LOWER.fold(text), text, collator);
        }
        return TEXT_EQUALITY.call(text, collator.id());
    }

    /** For ASCII under a collation that ignores case. These keys are comparable only with each other. */
    static String upperCaseEquality(Expr text, Collator collator) {
        return trimmed(Letters.UPPER.fold(text), text, collator);
    }

    static String textOrder(Expr text, Collator collator, boolean allAscii) {
        if (collator.sortsByCodePoint() && (allAscii || !collator.padsSpaces())) {
            return trimmed(text.sql(), text, collator);
        } else if (allAscii && collator.sortsAsciiByUpperCase()) {
            return upperCaseEquality(text, collator);
        }

        return TEXT_ORDER.call(text, collator.id());
    }

    /** Whether {@link #textOrder} or {@link #textEquality} calls Java for this text. */
    static boolean needsWeights(Expr text, Collator collator, boolean allAscii, boolean ordered) {
        return ordered
                ? !(collator.sortsByCodePoint() && (allAscii || !collator.padsSpaces()))
                        && !(allAscii && collator.sortsAsciiByUpperCase())
                : !(collator.isExact() || allAscii || (text.ascii() && collator.keysAsciiByLowerCase()));
    }

    /** Whether a text has one byte to each character. */
    public static String isAscii(String text) {
        return Sql.infix(Sql.call("strlen", text), "=", Sql.call("length", text));
    }

    /** A CHAR never ends in a space. */
    private static String trimmed(String sql, Expr text, Collator collator) {
        boolean fixed = text.type() instanceof ColumnType.Text type && type.size() == ColumnType.Size.FIXED;
        return !collator.padsSpaces()
                        || fixed
                        || (text.constant() instanceof Value.Text known
                                && !known.value().endsWith(" "))
                ? sql
                : trimmed(sql.equals(text.sql()) ? text : sql, "rtrim", " ");
    }

    /** DuckDB's trim, ltrim or rtrim of one character. They decode the whole text, so they get only one that needs it. */
    public static String trimmed(Object text, String function, String character) {
        String removed = DuckSql.string(character);
        return Sql.let(
                text,
                value -> Sql.when(
                        function.equals("trim")
                                ? Sql.call("starts_with", value, removed) + " OR "
                                        + Sql.call("ends_with", value, removed)
                                : Sql.call(function.equals("ltrim") ? "starts_with" : "ends_with", value, removed),
                        Sql.call(function, value, removed),
                        value));
    }
}
