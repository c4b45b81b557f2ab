package dev.sideduck.proxy.sql.function.time;

import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.BIGINT;
import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.BOOLEAN;
import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.VARCHAR;

import dev.sideduck.mysql.syntax.SqlMode;
import dev.sideduck.mysql.text.DateFields;
import dev.sideduck.mysql.text.ServerLocale;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.proxy.sql.expr.Coercibility;
import dev.sideduck.proxy.sql.expr.DateRules;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.JavaFunction;
import dev.sideduck.proxy.sql.expr.Literals;
import dev.sideduck.proxy.sql.expr.Sql;
import dev.sideduck.proxy.sql.expr.Strings;
import dev.sideduck.proxy.sql.expr.TemporalText.Parsed;
import dev.sideduck.proxy.sql.expr.Temporals;
import dev.sideduck.proxy.sql.expr.Types;
import dev.sideduck.proxy.sql.function.Call;
import dev.sideduck.proxy.sql.function.Family;
import dev.sideduck.proxy.sql.function.SqlFunction;
import dev.sideduck.proxy.sql.function.string.Texts;
import dev.sideduck.replicator.DuckSql;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Functions that write dates and times as text, or read them from it. */
public final class DateFormats {
    private static final JavaFunction FORMAT_DATE = JavaFunction.of(
            "format_date",
            VARCHAR,
            List.of(BIGINT, VARCHAR, VARCHAR, BOOLEAN),
            in -> DateWriter.write(
                    in.bool(3) ? DateFields.unpack(in.integer(0)) : DateFields.ofEpoch(in.integer(0), 0, true),
                    in.text(1),
                    in.parsed(2, ServerLocale.class, name -> Objects.requireNonNull(ServerLocale.named(name)))));
    private static final JavaFunction FORMAT_TIME = JavaFunction.of(
            "format_time",
            VARCHAR,
            List.of(BIGINT, VARCHAR),
            in -> DateWriter.write(DateFields.ofTime(in.integer(0), 0), in.text(1), ServerLocale.ENGLISH));
    private static final JavaFunction READ = JavaFunction.of(
            "read_date",
            BIGINT,
            List.of(VARCHAR, VARCHAR, BOOLEAN, BOOLEAN),
            in -> DateReader.read(in.text(0), in.text(1), in.bool(2), in.bool(3)));

    private static final Pattern SPECIFIER = Pattern.compile("(?s)%(.?)");

    /** The specifiers that DuckDB has too, each with its spelling there. */
    private static final Map<String, String> STRFTIME = Stream.of(
                    "a=%a",
                    "b=%b",
                    "c=%-m",
                    "d=%d",
                    "e=%-d",
                    "f=%f",
                    "H=%H",
                    "h=%I",
                    "I=%I",
                    "i=%M",
                    "j=%j",
                    "k=%-H",
                    "l=%-I",
                    "M=%B",
                    "m=%m",
                    "p=%p",
                    "r=%I:%M:%S %p",
                    "S=%S",
                    "s=%S",
                    "T=%H:%M:%S",
                    "U=%U",
                    "v=%V",
                    "W=%A",
                    "w=%w",
                    "x=%G",
                    "Y=%Y",
                    "y=%y",
                    "%=%%")
            .collect(Collectors.toUnmodifiableMap(pair -> pair.substring(0, 1), pair -> pair.substring(2)));

    private static final Map<String, List<String>> STANDARDS = Map.of(
            "USA", List.of("%m.%d.%Y", "%h:%i:%s %p", "%Y-%m-%d %H.%i.%s"),
            "JIS", List.of("%Y-%m-%d", "%H:%i:%s", "%Y-%m-%d %H:%i:%s"),
            "ISO", List.of("%Y-%m-%d", "%H:%i:%s", "%Y-%m-%d %H:%i:%s"),
            "EUR", List.of("%d.%m.%Y", "%H.%i.%s", "%Y-%m-%d %H.%i.%s"),
            "INTERNAL", List.of("%Y%m%d", "%H%i%s", "%Y%m%d%H%i%s"));

    public static final Family FAMILY = new Family(
            "Dates as text",
            List.of(
                    SqlFunction.of("DATE_FORMAT", 2, 2, call -> formatDate(Moments.withDate(call))),
                    SqlFunction.of("TIME_FORMAT", 2, 2, DateFormats::formatTime),
                    SqlFunction.of("STR_TO_DATE", 2, 2, DateFormats::read)
                            .limitedBy(
                                    "The format is a constant. An impossible date is refused unless `sql_mode` makes it NULL."),
                    SqlFunction.of("GET_FORMAT", 1, 1, DateFormats::standard)),
            List.of(FORMAT_DATE, FORMAT_TIME, READ));

    private DateFormats() {}

    private static Expr formatDate(Call call) {
        Expr value = call.argument(0);
        String format = call.string(1).constant() instanceof Value.Text text ? text.value() : "";
        ServerLocale locale = format.isEmpty() || uses(format, "MbWa") ? Moments.locale(call) : ServerLocale.ENGLISH;
        String name = DuckSql.string(locale.name());
        Parsed constant = Moments.constant(value);
        DateFields known = constant != null
                ? DateFields.ofEpoch(constant.micros(), 0, true)
                : value.constant() instanceof Value.Text text
                        ? DateRules.of(DateRules.Use.FIELDS, value, call.settings())
                                .date(text.value())
                        : null;
        String folded = known == null ? null : DateWriter.write(known, format, locale);
        String sql;
        if (folded != null) {
            sql = DuckSql.string(folded);
        } else if (Temporals.needsFields(value)) {
            sql = FORMAT_DATE.call(
                    Temporals.fields(value, DateRules.Use.FIELDS, call.settings()), Moments.text(call, 1), name, true);
        } else {
            boolean plain = !format.isEmpty()
                    && !format.contains("\0")
                    && locale.equals(ServerLocale.ENGLISH)
                    && specifiers(format).allMatch(STRFTIME::containsKey);
            // Java writes each distinct value once, so it is given no more than the format shows.
            boolean timeless = !format.isEmpty() && !uses(format, "HISThiklprsf");
            sql = Sql.let(
                    Moments.date(call, 0),
                    format.isEmpty() ? Moments.text(call, 1) : call.string(1),
                    (time, written) -> Sql.when(
                            Sql.call("isinf", time),
                            FORMAT_DATE.call(0, written, name, true),
                            plain
                                    ? Sql.call(
                                            "strftime",
                                            time,
                                            DuckSql.string(SPECIFIER
                                                    .matcher(format)
                                                    .replaceAll(found ->
                                                            Objects.requireNonNull(STRFTIME.get(found.group(1))))))
                                    : FORMAT_DATE.call(
                                            Moments.epoch(timeless ? Sql.cast(time, "DATE") : time),
                                            written,
                                            name,
                                            false)));
        }
        Expr text = formatted(call, sql).withConstant(folded == null ? null : Value.of(folded));
        return locale.equals(ServerLocale.ENGLISH)
                ? text
                : text.withText(text.coercibility(), false)
                        .withType(Types.string(16 * call.string(1).length(), text.collation()));
    }

    private static Expr formatTime(Call call) {

        return formatted(
                call, FORMAT_TIME.call(Moments.epoch(Moments.time(call, call.argument(0))), Moments.text(call, 1)));
    }

    private static Expr formatted(Call call, String sql) {
        Expr format = call.string(1);
        Strings.checkConvertible(format, call.settings().collation());
        return Texts.ascii(call, sql, 6 * format.length())
                .withText(
                        format.coercibility().compareTo(Coercibility.LITERAL) < 0
                                ? format.coercibility()
                                : Coercibility.LITERAL,
                        format.ascii());
    }

    private static Stream<String> specifiers(String format) {
        return SPECIFIER.matcher(format).results().map(found -> found.group(1));
    }

    private static boolean uses(String format, String letters) {
        return specifiers(format).anyMatch(letter -> !letter.isEmpty() && letters.contains(letter));
    }

    private static Expr read(Call call) {
        String format = Moments.constantText(call, 1, "a format");
        boolean hasTime = uses(format, "HISThiklrsf");
        boolean hasDate = uses(format, "MVUXYWabcjmvuxyw") || !hasTime;
        if (!hasDate && uses(format, "deD")) {
            throw call.refusal("with a day but no month");
        }
        SqlMode mode = call.settings().sqlMode();
        boolean zerosAreNull = !call.settings().mariaDb() && mode.has("NO_ZERO_DATE") && mode.has("NO_ZERO_IN_DATE");
        if (!hasDate && mode.has("NO_ZERO_DATE") && call.settings().version() < 90000) {
            throw call.refusal("of a time alone under NO_ZERO_DATE");
        }
        int digits = uses(format, "f") ? Moments.MOST_DIGITS : 0;
        Long constant = call.string(0).constant() instanceof Value.Text text
                ? DateReader.read(text.value(), format, hasDate, zerosAreNull)
                : null;
        if (constant != null) {
            Parsed parsed = new Parsed(constant, digits, hasTime);
            return (!hasDate ? parsed.asTime() : hasTime ? parsed.asDateTime() : parsed.asDate()).withNullable(true);
        }
        String micros = READ.call(Moments.text(call, 0), DuckSql.string(format), hasDate, zerosAreNull);
        Expr dateTime = Moments.dateTime(Sql.call("make_timestamp", micros), digits);
        return !hasDate ? Temporals.time(micros, digits, true) : hasTime ? dateTime : Temporals.toDate(dateTime);
    }

    private static Expr standard(Call call) {
        List<String> formats =
                STANDARDS.get(Moments.constantText(call, 0, "a standard").toUpperCase(Locale.ROOT));
        if (formats == null) {
            return Texts.ascii(call, Sql.cast("NULL", "VARCHAR"), 17);
        }
        String type = call.words().get(0);
        return Literals.text(
                        formats.get(type.equals("DATE") ? 0 : type.equals("TIME") ? 1 : 2),
                        call.settings().collation())
                .withNullable(true);
    }
}
