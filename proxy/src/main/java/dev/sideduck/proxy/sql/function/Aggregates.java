package dev.sideduck.proxy.sql.function;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.proxy.sql.Settings;
import dev.sideduck.proxy.sql.expr.Decimals;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.Keys;
import dev.sideduck.proxy.sql.expr.Kind;
import dev.sideduck.proxy.sql.expr.Literals;
import dev.sideduck.proxy.sql.expr.Numbers;
import dev.sideduck.proxy.sql.expr.Quirk;
import dev.sideduck.proxy.sql.expr.Quotients;
import dev.sideduck.proxy.sql.expr.Sql;
import dev.sideduck.proxy.sql.expr.StoredForms;
import dev.sideduck.proxy.sql.expr.Types;
import dev.sideduck.proxy.sql.expr.WideDecimals;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/**
 * The aggregates other than GROUP_CONCAT and those of JSON.
 *
 *
 * @param streamed false where MySQL keeps its running results in a table, and so rounds them to their types
 */
public record Aggregates(AggregatedRows rows, boolean distinct, boolean streamed, Settings settings) {
    /** The digits that MySQL adds to a sum's type. */
    private static final int SUM_DIGITS = 22;

    private static final String TWO_TO_THE_62 = "4611686018427387904e0";

    public Expr apply(String name, List<Expr> arguments) {
        if (name.equals("COUNT") && (distinct || arguments.size() <= 1)) {
            return count(arguments);
        }
        boolean takesDistinct = List.of("SUM", "AVG", "MIN", "MAX").contains(name);
        if (arguments.size() != 1 || (distinct && !takesDistinct)) {
            throw QueryException.notSupported("this use of " + name);
        }
        Expr value = arguments.get(0);
        return switch (name) {
            case "SUM", "AVG" -> ofParts(name, List.of(summand(value)));
            case "MIN", "MAX" -> Quirk.picked(extreme(name.toLowerCase(Locale.ROOT), value), settings);
            case "BIT_AND" -> bits("bit_and", value, BitOperators.ALL_BITS);
            case "BIT_OR", "BIT_XOR" -> bits(name.toLowerCase(Locale.ROOT), value, "0");
            case "STD", "STDDEV", "STDDEV_POP" -> statistic("stddev_pop", value);
            case "VARIANCE" -> statistic("var_pop", value);
            default -> statistic(name.toLowerCase(Locale.ROOT), value);
        };
    }

    /** SUM or AVG of a value that is given in parts of one type, at most one of which is not NULL in a row. */
    public Expr ofParts(String name, List<Expr> parts) {
        return name.equals("SUM") ? sum(parts) : average(parts);
    }

    private Expr sum(List<Expr> parts) {
        Expr first = Quirk.PICKED_SCALE.passedOn(parts, sum(parts.get(0)));
        if (parts.size() == 1) {
            return first;
        }
        Expr second = sum(parts.get(1));
        return first.withSql(Sql.call("coalesce", Sql.infix(first, "+", second), first, second));
    }

    private Expr countOfParts(List<Expr> parts) {
        String sql =
                parts.stream().map(part -> count(List.of(part)).sql()).collect(Collectors.joining(" + ", "(", ")"));
        return Expr.of(sql, Types.bigint(21), false);
    }

    private String call(String function, String argument) {
        return rows.result(new AggregateCall(function, distinct, List.of(argument), ""));
    }

    /** An aggregate whose last digits depend on the order of its values. */
    private String inOrder(String function, String argument) {
        String order = distinct ? argument : rows.position();
        return rows.result(
                new AggregateCall(function, distinct, List.of(argument), order == null ? "" : " ORDER BY " + order));
    }

    /**
     * Many doubles are added in no fixed order, so each is split into two integers, whose sums are exact. Only a value below
     * 0.001 or beyond BIGINT leaves a rest.
     */
    private String sumOfDoubles(String value) {
        if (distinct || rows.arriveInOrder() || rows.position() != null) {
            return inOrder("sum", value);
        }
        String whole = "TRY_CAST(" + value + " AS BIGINT)";
        String fraction = Sql.infix(value, "-", whole);
        String units = Sql.cast(fraction + " * " + TWO_TO_THE_62, "BIGINT");
        String rest = Sql.call("coalesce", fraction + " - " + units + " / " + TWO_TO_THE_62, value);
        String exact = Sql.cast(call("sum", whole), "DOUBLE") + " + " + Sql.cast(call("sum", units), "DOUBLE") + " / "
                + TWO_TO_THE_62;
        return Sql.infix(Sql.call("coalesce", exact, 0), "+", call("sum", rest));
    }

    private Expr count(List<Expr> values) {
        String sql;
        if (!distinct) {
            sql = call(
                    "count",
                    values.isEmpty() || !values.get(0).nullable()
                            ? "*"
                            : values.get(0).carrier());
        } else if (values.size() == 1) {
            sql = call("count", Keys.distinction(values.get(0).possibleDatesOnly()));
        } else {
            sql = call(
                    "count",
                    Sql.letAll(
                            values.stream().map(Keys::equality).toList(),
                            keys -> Sql.when(
                                    keys.stream()
                                            .map(key -> key + " IS NOT NULL")
                                            .collect(Collectors.joining(" AND ")),
                                    Sql.call("row", keys.toArray()))));
        }
        return Expr.of(sql, Types.bigint(21), false);
    }

    /** The number that SUM and AVG take a value for. */
    public Expr summand(Expr value) {
        Expr number = Numbers.toNumber(value, settings);
        return streamed && !distinct ? number : number.settled();
    }

    private Expr sum(Expr number) {
        if (number.kind() == Kind.DOUBLE) {
            return Expr.of(
                    Numbers.finite(sumOfDoubles(number.sql())),
                    number.scale() < 0 ? Types.DOUBLE : Types.fixedDouble(number.scale()),
                    true);
        }
        ColumnType type = Types.decimal(number.precision() + SUM_DIGITS, number.scale());
        if (number.precise().isWideDecimal()) {
            Expr held = number.precise();
            Expr sum =
                    WideDecimals.ofUnscaled(call("sum", WideDecimals.unscaled(held, held.scale())), held.type(), true);
            return WideDecimals.calculate(sum, "+", Literals.integer(0), held.scale(), type);
        }
        String total = call("sum", number.precise().sql());
        return Decimals.held(
                number.kind() == Kind.INT ? Sql.cast(total, Decimals.widest(0)) : total,
                number.precise().scale(),
                type,
                true);
    }

    private Expr average(List<Expr> parts) {
        Expr number = parts.get(0);
        int scale = number.scale() + settings.divPrecisionIncrement();
        if (number.kind() == Kind.DOUBLE) {
            ColumnType type = number.scale() < 0 || scale > Types.MAX_SCALE ? Types.DOUBLE : Types.fixedDouble(scale);
            return Expr.of(Sql.infix(sum(number), "/", count(List.of(number))), type, true);
        }
        ColumnType type = Types.decimal(number.precision() + settings.divPrecisionIncrement(), scale);
        Expr average = Quotients.divide(sum(parts), countOfParts(parts), type, settings.divPrecisionIncrement(), false);
        Decimals.checkScale(average, settings);
        return Quirk.DIGIT_SHORT.passedOn(parts, average);
    }

    private Expr extreme(String function, Expr argument) {
        Expr value = streamed ? argument : argument.settled();
        if (value.kind() == Kind.NULL) {
            return value.withConstant(settings.isOlderOrMariaDb() || !streamed ? null : value.constant());
        }
        String key = value.number() == null || value.isWideDecimal() ? Keys.valueOrder(value) : value.carrier();
        String sql = rows.result(
                key.equals(value.carrier()) ? AggregateCall.of(function, key) : extremeByKey(function, value, key));
        Expr result = value.carriedBy(value.type() instanceof ColumnType.Year ? StoredForms.computedYear(sql) : sql)
                .withNullable(true);
        return settings.mariaDb() ? result : result.withType(Types.withoutZerofill(result.type()));
    }

    /** Of several spellings with one key, MySQL keeps the first. Among many rows their bytes decide. */
    private AggregateCall extremeByKey(String function, Expr value, String key) {
        boolean spelt = value.kind() == Kind.TEXT && !rows.arriveInOrder();
        String position = spelt ? rows.position() : null;
        return new AggregateCall(
                "arg_" + function,
                false,
                List.of(value.carrier(), spelt && position == null ? Sql.call("row", key, value) : key),
                position == null ? "" : " ORDER BY " + position);
    }

    private Expr bits(String function, Expr value, String ofNoRows) {
        return Expr.of(
                Sql.call("coalesce", call(function, BitOperators.bits(value)), ofNoRows),
                Types.bigint(21, true),
                false);
    }

    private Expr statistic(String function, Expr value) {
        int scale = Numbers.toNumber(value).scale();
        boolean fixed = settings.mariaDb() && scale >= 0;
        return Expr.of(
                inOrder(function, Numbers.toDouble(value).sql()),
                fixed ? Types.fixedDouble(scale + settings.divPrecisionIncrement()) : Types.DOUBLE,
                true);
    }
}
