package dev.sideduck.proxy.sql.expr;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.proxy.sql.Settings;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.proxy.sql.expr.TemporalText.Parsed;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.Function;

/** The forms in which values are compared as dates. */
final class DateKeys {
    private static final String LONGEST_ZERO = "0000-00-00 00:00:00.000000";

    private DateKeys() {}

    static Function<Expr, String> of(List<Expr> operands, Settings settings) {
        List<Expr> dates = operands.stream()
                .filter(value -> value.kind() != Kind.NULL)
                .map(Quirk::withoutPickedZero)
                .map(value -> comparable(value, settings))
                .toList();
        if (settings.sqlMode().has("NO_ZERO_DATE") && !settings.mariaDb() && settings.version() >= 80016) {
            for (Expr operand : operands) {
                if (operand.constant() instanceof Value.Text text
                        && TemporalText.requireDateTime(text.value(), settings).micros() == TemporalText.ZERO) {
                    throw QueryException.notSupported("comparing with '" + text.value() + "' under NO_ZERO_DATE");
                }
            }
        }
        Function<Expr, String> key;
        if (dates.stream().anyMatch(Expr::isDateAsText)
                && (dates.stream().allMatch(date -> date.kind() == Kind.DATE || isMidnight(date))
                        || dates.stream().allMatch(date -> date.kind() == Kind.DATETIME))) {
            key = date -> Sql.infix(
                    Strings.temporalText(date), "||", "'" + LONGEST_ZERO.substring((int) date.length()) + "'");
        } else if (dates.stream().allMatch(date -> date.kind() == Kind.DATE || isMidnight(date))) {
            key = date -> Temporals.toDate(date).sql();
        } else if (dates.stream().anyMatch(date -> date.stored() != null)
                && dates.stream().allMatch(date -> hasInstant(date, settings))) {
            key = date -> date.stored() != null
                    ? date.carrier()
                    : StoredForms.instant(Temporals.toDateTime(date).sql(), settings.timeZone());
        } else {
            key = date -> Temporals.toDateTime(date).sql();
        }
        boolean withDate = operands.stream().anyMatch(value -> value.kind() == Kind.DATE);
        return key.compose(value -> {
            Expr date = comparable(Quirk.withoutPickedZero(value), settings);
            // Whether MySQL drops the time of a text that it compares with a DATE depends on its plan.
            return withDate && value.kind() == Kind.TEXT && value.constant() == null
                    ? date.withSql(Sql.let(
                            date,
                            time -> Sql.unless(
                                    time + " <> " + Sql.cast(time, "DATE"),
                                    "comparing a DATE with text that has a time",
                                    time)))
                    : date;
        });
    }

    /** Text that is no date counts as the zero date, but a constant one is an error in some versions. */
    static Expr comparable(Expr value, Settings settings) {
        return value.constant() instanceof Value.Text text
                ? OffsetTexts.compared(text.value(), settings)
                : value.constant() instanceof Value.Int zero && zero.value().signum() == 0
                        ? new Parsed(TemporalText.ZERO, 0, true).asDateTime()
                        : value.kind() == Kind.NULL ? value : Temporals.read(value, DateRules.Use.COMPARED, settings);
    }

    private static boolean isMidnight(Expr date) {
        return date.constant() instanceof Value.DateTime constant
                && constant.text().substring(10).matches("[ 0:.]*");
    }

    /** Comparing a TIMESTAMP column as it is stored lets DuckDB skip blocks of rows. */
    private static boolean hasInstant(Expr date, Settings settings) {
        if (date.stored() != null) {
            return true;
        }
        if (settings.timeZone().getRules().isFixedOffset()) {
            return !date.readsRows();
        }
        if (!(Temporals.toDateTime(date).constant() instanceof Value.DateTime constant)) {
            return false;
        }
        Parsed parsed = TemporalText.requireDateTime(constant.text());
        List<ZoneOffset> offsets = parsed.micros() == TemporalText.ZERO
                ? List.of()
                : settings.timeZone().getRules().getValidOffsets(parsed.local());
        return offsets.size() == 1;
    }
}
