package dev.sideduck.proxy.sql.expr;

import dev.sideduck.proxy.sql.RuntimeErrors;
import dev.sideduck.proxy.sql.Settings;
import dev.sideduck.proxy.sql.Value;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;

/**
 * Constant text such as '2024-01-01 10:00:00+02:00' in a comparison. MySQL 9 heeds the offset where a condition compares a
 * column with it, and may drop it elsewhere, which is refused.
 */
public final class OffsetTexts {
    private static final Set<String> COMPARISONS = Set.of("=", "<>", "<", "<=", ">", ">=");

    private OffsetTexts() {}

    /** The DATETIME of a constant text. It fails only when it is computed, so that {@link #inCondition} can replace it. */
    static Expr compared(String text, Settings settings) {
        Expr time = TemporalText.requireDateTime(text, settings).asDateTime();
        return mayBeDropped(text, settings)
                ? time.withSql(Sql.cast(
                        RuntimeErrors.refuse(
                                "text with a time zone offset in this comparison, unless TIMESTAMP is written before it"),
                        "TIMESTAMP"))
                : time;
    }

    private static boolean mayBeDropped(String text, Settings settings) {
        Matcher written = TemporalText.WITH_OFFSET.matcher(text);
        return !settings.mariaDb()
                && settings.version() >= 90000
                && written.matches()
                && TemporalText.requireDateTime(written.group(1)).micros()
                        != TemporalText.requireDateTime(text, settings).micros();
    }

    /** For a condition of WHERE or ON. */
    public static Expr inCondition(Expr condition, Settings settings) {
        return condition.rewrite(test -> {
            if (test.calls(COMPARISONS)
                    && test.term() instanceof Term.Application call
                    && call.arguments().stream()
                            .anyMatch(side -> side.isTableColumn() && side.kind() == Kind.DATETIME)) {
                List<Expr> sides = call.arguments().stream()
                        .map(side -> side.constant() instanceof Value.Text text && mayBeDropped(text.value(), settings)
                                ? TemporalText.requireDateTime(text.value(), settings)
                                        .asDateTime()
                                : side)
                        .toList();
                return sides.equals(call.arguments()) ? test : call.of(sides);
            }
            return test.calls(Set.of("AND", "OR")) ? null : test;
        });
    }
}
