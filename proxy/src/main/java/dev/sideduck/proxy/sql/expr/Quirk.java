package dev.sideduck.proxy.sql.expr;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.proxy.sql.Settings;
import java.math.BigInteger;
import java.util.List;

/** A way in which MySQL's use of a value departs from its type. The uses that would show it are refused. */
public enum Quirk {
    /** A date picked from several. Under NO_ZERO_DATE, a function may take its zero for NULL or for the next choice. */
    PICKED_DATE,
    /** A decimal picked from some of unequal scales. It keeps its own, which decides where a quotient is cut. */
    PICKED_SCALE,
    /** A number that is signed or else unsigned. MySQL declares it a digit short, and clamps it when it stores it. */
    DIGIT_SHORT,
    /** A number or a time that a string function is given in another form than a client is. */
    OTHER_TEXT,
    /** The text from a regular expression, which MySQL reads as a whole number. */
    MATCHED_TEXT,
    /** What comes of searching or ranking text. Directly inside a digest, MySQL does that by bytes. */
    COLLATED,
    /** A time made of seconds with more decimals than its type. They are cut to show it, and rounded to store it. */
    HIDDEN_MICROS,
    /** STRCMP's number, which is true or false to JSON. */
    TRUTH_TO_JSON;

    /** The result, with this quirk if one of its sources has it. */
    public Expr passedOn(List<Expr> sources, Expr result) {
        return sources.stream().anyMatch(source -> source.has(this)) ? result.with(this) : result;
    }

    public void refuseIn(Expr value, String construct) {
        if (value.has(this)) {
            throw QueryException.notSupported(construct);
        }
    }

    /** Marks the result of a conditional, a subquery, MIN or MAX, if it is a date. */
    public static Expr picked(Expr value, Settings settings) {
        boolean strict = !settings.mariaDb() && settings.sqlMode().has("NO_ZERO_DATE");
        return strict && value.kind().hasDate() && value.constant() == null ? value.with(PICKED_DATE) : value;
    }

    /** A value as the operand of a function or a comparison. */
    public static Expr withoutPickedZero(Expr value) {
        if (!value.has(PICKED_DATE) || !value.kind().hasDate()) {
            return value;
        }
        String construct = "calculating with a zero date from a conditional, a subquery, MIN or MAX";
        return value.withSql(Sql.let(value, date -> Sql.unless(Sql.call("isinf", date), construct, date)))
                .without(PICKED_DATE);
    }

    /** A time on its way into a column of its type. */
    static Expr withoutHiddenMicros(Expr time) {
        if (!time.has(HIDDEN_MICROS) || !time.kind().isTemporal()) {
            return time;
        }
        long unit = BigInteger.TEN.pow(6 - time.scale()).longValue();
        String micros = Sql.let(
                Sql.call("epoch_us", time),
                n -> "((" + n + " + sign(" + n + ") * " + unit / 2 + ") // " + unit + " * " + unit + ")");
        return time.withSql(Sql.call(time.kind() == Kind.TIME ? "to_microseconds" : "make_timestamp", micros))
                .without(HIDDEN_MICROS);
    }

    /** A value on its way into a column of the type of {@code column}, which may be a DECIMAL too short for it. */
    public static Expr unclamped(Expr value, Expr column) {
        if (!value.has(DIGIT_SHORT) || column.kind() != Kind.DECIMAL || value.isWideDecimal()) {
            return value;
        }
        int digits = Math.max(0, column.precision() - column.scale() - 1);
        String limit = BigInteger.TEN.pow(digits).toString();
        String construct = "so large a decimal made of a result that is either signed or unsigned";
        return value.withSql(Sql.let(value, n -> Sql.unless(Sql.call("abs", n) + " >= " + limit, construct, n)));
    }
}
