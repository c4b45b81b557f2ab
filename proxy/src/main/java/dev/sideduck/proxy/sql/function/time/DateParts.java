package dev.sideduck.proxy.sql.function.time;

import static dev.sideduck.proxy.sql.expr.TemporalText.MICROS_PER_DAY;

import dev.sideduck.mysql.text.ServerLocale;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.proxy.sql.expr.DateRules;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.Kind;
import dev.sideduck.proxy.sql.expr.Literals;
import dev.sideduck.proxy.sql.expr.Sql;
import dev.sideduck.proxy.sql.expr.Temporals;
import dev.sideduck.proxy.sql.expr.Types;
import dev.sideduck.proxy.sql.function.Call;
import dev.sideduck.proxy.sql.function.Family;
import dev.sideduck.proxy.sql.function.SqlFunction;
import dev.sideduck.proxy.sql.function.string.Texts;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Functions that read one part of a date or a time. */
public final class DateParts {
    private static final long DAYS_BEFORE_1970 = 719_528;
    private static final List<String> FIELDS = List.of("DAY", "HOUR", "MINUTE", "SECOND", "MICROSECOND");

    public static final Family FAMILY = new Family(
            "Parts of dates and times",
            List.of(
                    SqlFunction.of("YEAR", 1, 1, DateParts::part)
                            .limitedBy(
                                    "Its type is an integer. MySQL 8 and 9 say so where the value is grouped, and say YEAR elsewhere."),
                    SqlFunction.of("QUARTER, MONTH, DAY, HOUR, MINUTE, SECOND, MICROSECOND", 1, 1, DateParts::part),
                    SqlFunction.of("DAYOFMONTH", 1, 1, call -> call.apply("DAY", call.argument(0))),
                    SqlFunction.of("EXTRACT", 1, 1, DateParts::extract)
                            .limitedBy("Units that span days and hours need a date."),
                    SqlFunction.of(
                            "DAYOFWEEK",
                            1,
                            1,
                            call -> Moments.integer(Sql.infix(ofDate("dayofweek", call), "+", 1), 2)),
                    SqlFunction.of(
                            "WEEKDAY", 1, 1, call -> Moments.integer(Sql.infix(ofDate("isodow", call), "-", 1), 2)),
                    SqlFunction.of("DAYOFYEAR", 1, 1, call -> Moments.integer(ofDate("dayofyear", call), 4)),
                    SqlFunction.of("DAYNAME, MONTHNAME", 1, 1, DateParts::name),
                    SqlFunction.of(
                            "WEEK",
                            1,
                            2,
                            call -> weekByMode(call, call.settings().defaultWeekFormat(), false)),
                    SqlFunction.of("WEEKOFYEAR", 1, 1, call -> week(call, 3, false)),
                    SqlFunction.of("YEARWEEK", 1, 2, call -> weekByMode(call, 0, true)),
                    SqlFunction.of("TO_DAYS", 1, 1, call -> Moments.integer(sinceYearZero(call, MICROS_PER_DAY), 8)),
                    SqlFunction.of(
                            "TO_SECONDS", 1, 1, call -> Moments.integer(sinceYearZero(call, Moments.MILLION), 21)),
                    SqlFunction.of("TIME_TO_SEC", 1, 1, DateParts::timeToSeconds)),
            List.of());

    private DateParts() {}

    private static String ofDate(String function, Call call) {
        return Sql.call(function, Moments.date(call, 0));
    }

    private static Expr part(Call call) {
        String sql = field(call, call.name(), call.argument(0));

        return Expr.of(
                sql,
                Types.bigint(
                        call.name().equals("MICROSECOND") ? 7 : 5,
                        call.name().equals("YEAR") && !call.settings().isOlderOrMariaDb()),
                true);
    }

    /** A field of the zero date is 0, and one of a negative time is positive. */
    private static String field(Call call, String unit, Expr value) {
        boolean ofDate = FIELDS.indexOf(unit) <= 0;
        if (ofDate && Temporals.needsFields(value)) {
            String days =
                    Sql.infix(Temporals.fields(value, DateRules.Use.FIELDS, call.settings()), "//", MICROS_PER_DAY);
            return (unit.equals("YEAR")
                            ? "(%s // 32 // 13)"
                            : unit.equals("DAY")
                                    ? "(%s %% 32)"
                                    : unit.equals("MONTH") ? "(%s // 32 %% 13)" : "((%s // 32 %% 13 + 2) // 3)")
                    .formatted(days);
        } else if (ofDate || (value.kind() == Kind.DATETIME && !unit.equals("MICROSECOND"))) {
            Expr date = value.kind().hasDate() ? value : Temporals.toDateTime(value);
            return Sql.let(date, day -> Sql.when(Sql.call("isinf", day), 0, Sql.call(unit, day)));
        }
        String micros = Sql.call("abs", Moments.epoch(Moments.time(call, value)));
        return switch (unit) {
            case "HOUR" -> Sql.infix(micros, "//", 3600 * Moments.MILLION);
            case "MINUTE" -> Sql.infix(Sql.infix(micros, "//", 60 * Moments.MILLION), "%", 60);
            case "SECOND" -> Sql.infix(Sql.infix(micros, "//", Moments.MILLION), "%", 60);
            default -> Sql.infix(micros, "%", Moments.MILLION);
        };
    }

    private static Expr extract(Call call) {
        String unit = call.words().get(0);
        if (unit.equals("WEEK")) {
            String sql = week(call, call.settings().defaultWeekFormat(), false).sql();
            return Moments.integer(
                    Sql.unless(Sql.call("isinf", Moments.date(call, 0)), "EXTRACT(WEEK) of the zero date", sql), 3);
        }
        List<String> ends = List.of(unit.split("_", -1));
        boolean ofTime = FIELDS.indexOf(ends.get(0)) > 0;
        if ((unit.startsWith("DAY_") || (ofTime && call.settings().mariaDb()))
                && !call.argument(0).kind().hasDate()) {
            throw call.refusal("of " + unit + " from what is no date");
        }
        Expr value = call.argument(0).kind().hasDate()
                ? call.argument(0)
                : ofTime ? Moments.time(call, call.argument(0)) : call.argument(0);
        List<String> fields = ends.size() == 1 || unit.equals("YEAR_MONTH")
                ? ends
                : FIELDS.subList(FIELDS.indexOf(ends.get(0)), FIELDS.indexOf(ends.get(1)) + 1);
        return Moments.integer(
                Sql.share(List.of(value), shared -> {
                    String sql = field(call, fields.get(0), shared.get(0));
                    for (String next : fields.subList(1, fields.size())) {
                        sql = Sql.infix(
                                Sql.infix(sql, "*", next.equals("MICROSECOND") ? Moments.MILLION : 100),
                                "+",
                                field(call, next, shared.get(0)));
                    }
                    return value.kind() == Kind.TIME
                            ? Sql.infix(sql, "*", Sql.call("sign", Moments.epoch(shared.get(0))))
                            : sql;
                }),
                3 + 2 * fields.size() + (unit.endsWith("MICROSECOND") ? 4 : 0));
    }

    private static Expr name(Call call) {
        boolean plain = Moments.locale(call).equals(ServerLocale.ENGLISH) && !Temporals.needsFields(call.argument(0));
        Expr name = plain
                ? Texts.ascii(call, ofDate(call.name(), call), 9)
                : call.apply(
                        "DATE_FORMAT",
                        call.name().equals("DAYNAME") ? Moments.date(call, 0) : call.argument(0),
                        Literals.text(
                                call.name().equals("DAYNAME") ? "%W" : "%M",
                                call.settings().collation()));
        return call.name().equals("DAYNAME") ? name.withNumber(Expr.NULL) : name;
    }

    private static Expr weekByMode(Call call, int fallback, boolean withYear) {
        int forced = withYear ? 2 : 0;
        Expr mode = call.size() == 1 ? Literals.integer(fallback) : call.integer(1);
        if (mode.constant() instanceof Value.Int known) {
            return week(call, (known.value().intValue() & 7) | forced, withYear);
        }
        return Moments.integer(
                Sql.share(
                        List.of(Moments.date(call, 0), mode),
                        shared -> Sql.unless(
                                shared.get(1).sql() + " IS NULL",
                                call.name() + " with NULL as its mode",
                                IntStream.range(0, 8)
                                        .mapToObj(each -> " WHEN " + each + " THEN "
                                                + week(call.withArguments(shared), each | forced, withYear)
                                                        .sql())
                                        .collect(Collectors.joining(
                                                "", "CASE " + Sql.infix(shared.get(1), "&", 7), " END")))),
                withYear ? 7 : 3);
    }

    /** A week belongs to the year of its first day, or under the four-day rule to that of its fourth. */
    private static Expr week(Call call, int mode, boolean withYear) {
        boolean monday = (mode & 1) != 0;
        int decidingDay = monday != ((mode & 4) != 0) ? 3 : 0;
        String sql = Sql.let(Temporals.toDate(Moments.date(call, 0)), date -> {
            String sinceStart = monday ? "isodow(" + date + ") - 1" : "dayofweek(" + date + ")";
            String toDeciding = Sql.infix(decidingDay, "-", "(" + sinceStart + ")");
            if ((mode & 2) == 0) {
                return "((dayofyear(" + date + ") + " + toDeciding + " + 6) // 7)";
            }
            String deciding = Sql.infix(date, "+", Sql.cast(toDeciding, "INTEGER"));
            String week = "((dayofyear(" + deciding + ") + 6) // 7)";
            return withYear ? "(year(" + deciding + ") * 100 + " + week + ")" : week;
        });
        return Moments.integer(sql, withYear ? 7 : 3);
    }

    private static String sinceYearZero(Call call, long unit) {
        return Sql.infix(
                Sql.infix(Moments.epoch(Moments.date(call, 0)), "+", DAYS_BEFORE_1970 * MICROS_PER_DAY), "//", unit);
    }

    private static Expr timeToSeconds(Call call) {
        Expr time = Moments.time(call, call.argument(0));
        if (call.settings().mariaDb() && time.scale() > 0) {
            throw call.refusal("of a time with a fraction");
        }
        return Moments.integer(Sql.infix(Moments.epoch(time), "//", Moments.MILLION), 10);
    }
}
