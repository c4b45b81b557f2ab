package dev.sideduck.proxy.sql.function;

import static dev.sideduck.proxy.sql.function.SqlFunction.MANY;

import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.proxy.sql.expr.Coercibility;
import dev.sideduck.proxy.sql.expr.CommonType;
import dev.sideduck.proxy.sql.expr.Comparison;
import dev.sideduck.proxy.sql.expr.DateRules;
import dev.sideduck.proxy.sql.expr.Decimals;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.JsonValues;
import dev.sideduck.proxy.sql.expr.Kind;
import dev.sideduck.proxy.sql.expr.Numbers;
import dev.sideduck.proxy.sql.expr.Quirk;
import dev.sideduck.proxy.sql.expr.Sql;
import dev.sideduck.proxy.sql.expr.Strings;
import dev.sideduck.proxy.sql.expr.Temporals;
import dev.sideduck.proxy.sql.expr.Types;
import dev.sideduck.proxy.sql.expr.Widths;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Functions that pick one of their arguments. */
public final class Conditionals {
    public static final Family FAMILY = new Family(
            "Conditionals",
            List.of(
                    SqlFunction.of("CASE", 3, MANY, Conditionals::caseOf).unreserved(),
                    SqlFunction.of("IF", 3, 3, Conditionals::caseOf).unreserved(),
                    SqlFunction.of("COALESCE", 1, MANY, Conditionals::coalesce).unreserved(),
                    SqlFunction.of("IFNULL", 2, 2, Conditionals::coalesce).unreserved(),
                    SqlFunction.of("NULLIF", 2, 2, Conditionals::nullIf).unreserved(),
                    SqlFunction.of(
                                    "ANY_VALUE",
                                    1,
                                    1,
                                    call -> handedOn(call, call.arguments(), Types.asFunctionResult(call.argument(0))))
                            .unreserved(),
                    SqlFunction.of("GREATEST, LEAST", 2, MANY, Conditionals::extreme)
                            .unreserved()
                            .limitedBy("A TIME meets only other times, and a date only dates and constant text."),
                    SqlFunction.of("INTERVAL", 2, MANY, Conditionals::interval)),
            List.of());

    private static final int FLOAT_DIGITS = 6;

    private Conditionals() {}

    /** The arguments are an optional subject, each condition with its result, and the ELSE. */
    private static Expr caseOf(Call written) {

        Call call = written.size() % 2 == 1 ? written : withoutJsonTests(written);
        int first = 1 - call.size() % 2;
        List<Expr> conditions = new ArrayList<>();
        List<Expr> results = new ArrayList<>();
        for (int i = first; i + 1 < call.size(); i += 2) {
            conditions.add(call.argument(i));
            results.add(call.argument(i + 1));
        }
        results.add(call.argument(call.size() - 1));
        if (first == 1) {
            checkSubject(call, conditions);
        }
        CommonType type = CommonType.of(results, call.settings());
        Function<Function<Expr, String>, String> choice = branch -> first == 0
                ? branches(branch, conditions, results)
                : Sql.shareOrRepeat(call.argument(0), call.arguments(), shared -> {
                    List<Expr> tests = new ArrayList<>();
                    List<Expr> values = new ArrayList<>();
                    for (int i = 1; i + 1 < shared.size(); i += 2) {
                        tests.add(
                                shared.get(0).kind() == Kind.DATE
                                                || shared.get(0).kind() == Kind.DECIMAL
                                                || shared.get(i).kind() == Kind.DECIMAL
                                                || (!call.settings().mariaDb()
                                                        && shared.get(0).kind().isNumber())
                                        ? Comparison.compareLoosely(
                                                "=",
                                                Quirk.withoutPickedZero(shared.get(0)),
                                                Quirk.withoutPickedZero(shared.get(i)),
                                                call.settings())
                                        : call.apply("=", shared.get(0), shared.get(i)));
                        values.add(shared.get(i + 1));
                    }
                    values.add(shared.get(shared.size() - 1));
                    return branches(branch, tests, values);
                });
        Expr result = handedOn(
                call,
                results,
                type.result(choice.apply(type::carrier), results.stream().anyMatch(Expr::nullable)));
        boolean scalesDiffer = result.kind() == Kind.DECIMAL
                && !call.settings().mariaDb()
                && results.stream()
                        .anyMatch(value -> value.shown() != null
                                || (value.kind() != Kind.NULL && value.scale() != result.scale()));
        return scalesDiffer
                ? result.withShown(choice.apply(value ->
                        Strings.toString(value, call.settings().collation()).sql()))
                : result;
    }

    /** CASE knows no JSON: it compares its text with text, and its number with numbers. */
    private static Call withoutJsonTests(Call call) {
        if (IntStream.range(0, call.size() - 1)
                .noneMatch(i -> (i == 0 || i % 2 == 1) && call.argument(i).kind() == Kind.JSON)) {
            return call;
        }
        List<Expr> searched = new ArrayList<>();
        for (int i = 1; i + 1 < call.size(); i += 2) {
            List<Expr> pair = List.of(call.argument(0), call.argument(i));
            if (pair.stream().anyMatch(value -> value.kind().isTemporal() || value.isVolatile())
                    || call.argument(0).sql().length() > Widths.SHORT) {
                throw call.refusal("of this JSON");
            }
            searched.add(
                    call.apply("=", JsonValues.asPlain(pair, call.settings()).toArray(Expr[]::new)));
            searched.add(call.argument(i + 1));
        }
        searched.add(call.argument(call.size() - 1));
        return call.withArguments(searched);
    }

    /** CASE, IF and NULLIF ask the chosen branch for a number or a text, rather than convert their own result. */
    private static Expr handedOn(Call call, List<Expr> branches, Expr result) {
        List<Expr> values =
                branches.stream().filter(value -> value.kind() != Kind.NULL).toList();
        if (result.kind() == Kind.TEXT && !values.stream().allMatch(Conditionals::countsAsItSpells)) {
            return result.withNumber(Expr.NULL);
        }
        boolean otherText =
                result.kind() == Kind.DOUBLE && !values.stream().allMatch(value -> isWrittenAlike(value, result));
        return Quirk.picked(otherText ? result.with(Quirk.OTHER_TEXT) : result, call.settings());
    }

    private static boolean countsAsItSpells(Expr value) {
        return value.number() == null
                && !(value.type() instanceof ColumnType.Labelled)
                && !value.kind().isTemporal()
                && value.kind() != Kind.DOUBLE;
    }

    private static boolean isWrittenAlike(Expr value, Expr result) {
        return value.type().equals(result.type())
                || (value.kind().isInteger() && value.precision() <= FLOAT_DIGITS && result.scale() < 0);
    }

    /** Unlike {@code =}, CASE compares as dates only if its subject is one. */
    private static void checkSubject(Call call, List<Expr> candidates) {
        Kind subject = call.argument(0).kind();
        for (Expr candidate : candidates) {
            if (mayShareBits(call.argument(0), candidate) || mayShareBits(candidate, call.argument(0))) {
                throw call.refusal("of a BIGINT UNSIGNED with a signed integer");
            }
            if (candidate.kind().isTemporal() && !subject.isTemporal()) {
                throw call.refusal("of a " + subject + " value with a " + candidate.kind() + " value");
            }
        }
    }

    /** CASE compares two integers by their 64 bits, whatever their signs. */
    private static boolean mayShareBits(Expr large, Expr signed) {
        return large.type() instanceof ColumnType.Int type
                && type.bytes() == 8
                && type.unsigned()
                && signed.kind() == Kind.INT
                && !signed.unsigned()
                && !(signed.constant() instanceof Value.Int number
                        && number.value().signum() >= 0);
    }

    private static String branches(Function<Expr, String> branch, List<Expr> conditions, List<Expr> results) {
        List<Object> parts = new ArrayList<>();
        for (int i = 0; i < conditions.size(); i++) {
            parts.add(Numbers.toBool(conditions.get(i)));
            parts.add(branch.apply(results.get(i)));
        }
        parts.add(branch.apply(results.get(conditions.size())));
        return Sql.when(parts.toArray());
    }

    private static Expr coalesce(Call written) {
        // Beside a number, a BIT is a decimal.
        boolean mixed =
                written.arguments().stream().allMatch(value -> value.kind().isNumber())
                        && !written.settings().isOlderOrMariaDb()
                        && !written.arguments().stream().allMatch(value -> value.type() instanceof ColumnType.Bit);
        Call call = !mixed
                ? written
                : written.withArguments(written.arguments().stream()
                        .map(value -> value.type() instanceof ColumnType.Bit bit
                                ? Expr.of(
                                        Sql.cast(value, Decimals.widest(0)),
                                        Types.decimal(Math.min(20, bit.bits()), 0),
                                        value.nullable())
                                : value)
                        .toList());
        CommonType type = CommonType.of(call.arguments(), call.settings());
        String sql = Sql.call(
                "coalesce", call.arguments().stream().map(type::carrier).toArray());
        Expr result = type.result(sql, call.arguments().stream().allMatch(Expr::nullable));
        return Quirk.picked(writtenAsDouble(result), call.settings());
    }

    private static Expr nullIf(Call call) {
        Expr first = call.argument(0);
        Expr second = call.argument(1);
        boolean converted = first.kind().isTemporal()
                && !first.readsRows()
                && second.readsRows()
                && !first.type().equals(second.type());
        if (converted || (first.constant() != null && second.constant() == null && first.kind() != second.kind())) {
            throw call.refusal("of a constant and a column of another type");
        }
        String sql = Sql.share(
                call.arguments(),
                shared -> Sql.when(
                        first.kind() == Kind.DATE || second.kind() == Kind.DATE
                                ? Comparison.compareLoosely("=", shared.get(0), shared.get(1), call.settings())
                                : call.apply("=", shared.get(0), shared.get(1)),
                        "NULL",
                        shared.get(0).carrier()));
        Expr result = handedOn(
                call,
                List.of(first),
                Types.asFunctionResult(first).carriedBy(sql).withNullable(true));
        boolean asText = result.kind().isTemporal()
                && !call.settings().mariaDb()
                && call.settings().version() < 90000;
        return asText ? Strings.toString(result, call.settings().collation()) : result;
    }

    private static Expr extreme(Call call) {
        List<Kind> kinds = call.arguments().stream()
                .map(Expr::kind)
                .filter(kind -> kind != Kind.NULL)
                .toList();
        List<Expr> operands = call.arguments();
        if (operands.stream().anyMatch(value -> value.type() instanceof ColumnType.Bit)) {
            throw call.refusal("of a BIT");
        } else if (kinds.contains(Kind.TEXT) && kinds.stream().anyMatch(Kind::hasDate)) {
            return extremeOfDates(call);
        } else if (kinds.contains(Kind.TEXT)
                && !call.settings().isOlderOrMariaDb()
                && kinds.stream().anyMatch(Kind::isNumber)
                && kinds.stream().allMatch(kind -> kind.isNumber() || kind == Kind.TEXT)) {
            // They are compared as text, but arithmetic on the result compares them as numbers.
            return extreme(call.withArguments(IntStream.range(0, call.size())
                            .mapToObj(call::string)
                            .toList()))
                    .withNumber(Expr.NULL);
        }
        if (!kinds.stream().allMatch(Kind::isNumber)
                && !kinds.stream().allMatch(Kind::isString)
                && !kinds.stream().allMatch(Kind::hasDate)
                && !kinds.stream().allMatch(Kind.TIME::equals)) {
            throw call.refusal("of values of different kinds");
        }
        CommonType type = CommonType.of(operands, call.settings());
        if (type.shape().coercibility() == Coercibility.NONE) {
            throw call.refusal("of text in different collations");
        } else if (kinds.size() < operands.size()) {
            if (call.settings().isOlderOrMariaDb()) {
                throw call.refusal("of NULL");
            }
            return type.result(
                    Sql.when(
                            "FALSE",
                            type.carrier(operands.stream()
                                    .filter(value -> value.kind() != Kind.NULL)
                                    .findFirst()
                                    .orElse(Expr.NULL))),
                    true);
        }
        String sql = Sql.letAll(
                operands.stream()
                        .map(value ->
                                value.kind() == Kind.TEXT && type.carrier(value).equals(value.sql())
                                        ? value
                                        : type.carrier(value))
                        .toList(),
                names -> {
                    List<Expr> values =
                            names.stream().map(name -> type.result(name, true)).toList();
                    Comparison.Domain domain = Comparison.domain(values.get(0), values.get(0));
                    Function<Expr, String> key = Comparison.keys(domain, values, true, call.settings());
                    boolean greatest = call.name().equals("GREATEST");
                    String anyNull = String.join(" IS NULL OR ", names) + " IS NULL";
                    if (key.apply(values.get(0)).equals(names.get(0))) {
                        return Sql.when(anyNull, "NULL", Sql.call(call.name(), names.toArray()));
                    }
                    // Of equal strings, LEAST gives the first, and GREATEST the last; in MariaDB both give the first.
                    int step = greatest && call.settings().mariaDb() ? -1 : 1;
                    if (values.size() == 2) {
                        List<Expr> pair = IntStream.range(0, 2)
                                .mapToObj(i -> values.get(i)
                                        .withConstant(
                                                operands.get(i).constant() instanceof Value.Text text ? text : null))
                                .toList();
                        return Sql.when(
                                anyNull,
                                "NULL",
                                Comparison.compare(
                                        !greatest ? "<=" : step < 0 ? ">=" : ">",
                                        pair.get(0),
                                        pair.get(1),
                                        call.settings()),
                                names.get(0),
                                names.get(1));
                    }
                    Object[] ranked = IntStream.range(0, names.size())
                            .mapToObj(i -> "struct_pack(k := " + key.apply(values.get(i)) + ", i := " + i * step
                                    + ", v := " + names.get(i) + ")")
                            .toArray();
                    return Sql.when(
                            anyNull,
                            "NULL",
                            Sql.call("struct_extract", Sql.call(greatest ? "greatest" : "least", ranked), "'v'"));
                });
        return writtenAsDouble(type.result(sql, call.anyNullable()));
    }

    /** A string function is given all the digits of the FLOAT from COALESCE, GREATEST or LEAST. */
    private static Expr writtenAsDouble(Expr result) {
        boolean single = result.type() instanceof ColumnType.Floating type && type.bytes() == 4 && type.scale() < 0;
        return single ? result.with(Quirk.OTHER_TEXT) : result;
    }

    /** Dates and texts are compared as dates, and the result is the text of one. */
    private static Expr extremeOfDates(Call call) {
        boolean timed = call.arguments().stream().anyMatch(value -> value.kind() == Kind.DATETIME);
        List<Expr> dates = new ArrayList<>();
        for (Expr value : call.arguments()) {
            boolean plain = value.constant() instanceof Value.Text text
                    && text.value().matches("\\d{4}-\\d\\d-\\d\\d" + (timed ? "( \\d\\d:\\d\\d:\\d\\d)?" : ""));
            Expr read = plain ? Temporals.read(value, DateRules.Use.CALCULATED, call.settings()) : value;
            Expr date = !plain ? value : timed ? read : Temporals.toDate(read);
            if (!date.kind().hasDate() || (plain && date.nullable()) || date.scale() > 0) {
                throw call.refusal("of dates and this text");
            }
            dates.add(date);
        }
        Expr date = call.apply(call.name(), dates.toArray(Expr[]::new));
        return call.settings().mariaDb()
                ? date
                : Strings.toString(date, call.settings().collation());
    }

    /** How many of the ascending bounds the first argument has reached. */
    private static Expr interval(Call call) {
        // MySQL searches among many by halves, which is the same if they do ascend.
        List<BigDecimal> bounds = call.arguments().stream()
                .skip(1)
                .map(Expr::constant)
                .flatMap(bound -> bound instanceof Value.Int whole
                        ? Stream.of(new BigDecimal(whole.value()))
                        : bound instanceof Value.Decimal exact ? Stream.of(exact.value()) : Stream.empty())
                .toList();
        if (call.size() > 8
                && (bounds.size() < call.size() - 1
                        || !bounds.equals(bounds.stream().sorted().toList()))) {
            throw call.refusal("with more than seven bounds that are not ascending constants");
        }
        String sql = Sql.share(call.arguments().stream().map(Numbers::toNumber).toList(), values -> {
            List<Object> parts = new ArrayList<>(List.of(values.get(0).carrier() + " IS NULL", -1));
            for (int i = 1; i < values.size(); i++) {
                parts.add(call.apply("<", values.get(0), values.get(i)));
                parts.add(i - 1);
            }
            parts.add(values.size() - 1);
            return Sql.when(parts.toArray());
        });
        return Expr.of(sql, Types.bigint(2), false);
    }
}
