package dev.sideduck.proxy.sql.expr;

import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.mysql.text.NumberText;
import dev.sideduck.proxy.sql.Settings;
import dev.sideduck.proxy.sql.Value;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.Function;

/** Text against a number is compared as a DOUBLE, except where MySQL or MariaDB keep all the digits. */
public final class QuotedNumbers {
    /** Two numbers of so few digits are never the same double. */
    private static final int SAFE_DIGITS = 15;

    private QuotedNumbers() {}

    /** The exact number that a text stands for against {@code other}, or else the value as it is. */
    public static Expr against(Expr value, Expr other, Settings settings) {
        if (value.kind() != Kind.TEXT || value.type() instanceof ColumnType.Labelled || value.number() != null) {
            return value;
        }
        boolean plainInteger = other.type() instanceof ColumnType.Int;
        boolean exact = (other.kind() == Kind.DECIMAL && other.readsRows() && !value.readsRows())
                || (settings.mariaDb() && plainInteger && other.precision() > SAFE_DIGITS);
        if (!(value.constant() instanceof Value.Text text)) {
            int scale = Math.max(other.precise().scale(), Decimals.NARROW);
            return exact
                    ? Expr.of(
                            Sql.cast(Numbers.TEXT_TO_EXACT.call(value, scale), Decimals.widest(scale)),
                            Types.decimal(ColumnType.Decimal.DUCKDB_MAX_PRECISION, scale),
                            value.nullable())
                    : value;
        } else if (exact) {
            return Literals.decimal(Numbers.exact(text.value())).withNullable(value.nullable());
        } else if (other.isColumn()
                && plainInteger
                && other.precision() > SAFE_DIGITS
                && Math.abs(NumberText.real(text.value())) < 0x1p64) {
            // A BIGINT column takes the constant for the integer that it would store, if that is the same double.
            BigInteger stored = Numbers.exact(text.value())
                    .setScale(0, RoundingMode.HALF_UP)
                    .toBigInteger();
            boolean fits = other.unsigned() ? stored.signum() >= 0 : stored.bitLength() < Long.SIZE;
            return fits && stored.doubleValue() == NumberText.real(text.value())
                    ? Literals.integer(stored, other.unsigned()).withNullable(value.nullable())
                    : value;
        }
        return value;
    }

    /**
     * A test by IN or BETWEEN. MySQL compares a DECIMAL with text as doubles there, but exactly where it reads an index,
     * so a row on which the two differ is refused.
     */
    public static Expr tested(List<Expr> operands, Settings settings, Function<List<Expr>, Expr> test) {
        Expr subject = operands.get(0);
        List<Expr> exact = operands.stream()
                .map(value -> value.constant() == null ? value : against(value, subject, settings))
                .toList();
        if (subject.kind() != Kind.DECIMAL || exact.equals(operands)) {
            return test.apply(exact);
        }
        Expr loose = test.apply(operands);
        return subject.precision() <= SAFE_DIGITS || !subject.isColumn()
                ? loose
                : loose.withSql(Sql.let(
                        loose,
                        test.apply(exact),
                        (a, b) -> Sql.unless(
                                a + " <> " + b, "IN or BETWEEN of so long a DECIMAL and quoted numbers", a)));
    }
}
