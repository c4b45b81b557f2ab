package dev.sideduck.proxy.sql.expr;

import static dev.sideduck.mysql.schema.ColumnType.UNSPECIFIED;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.proxy.sql.Settings;
import dev.sideduck.proxy.sql.Value;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The one type that MySQL gives to the branches of a CASE, a COALESCE or a UNION.
 *
 * @param shape a value of that type, whose {@link Expr#carriedBy} takes any of the converted values' carriers
 */
public record CommonType(Expr shape, UnaryOperator<Expr> conversion) {
    public static CommonType of(List<Expr> values, Settings settings) {
        CommonType type = merged(values, settings);
        Stream<Quirk> quirks =
                Stream.concat(Stream.of(type.shape), values.stream()).flatMap(value -> value.quirks().stream());
        return new CommonType(type.shape.withQuirks(quirks), type.conversion);
    }

    private static CommonType merged(List<Expr> all, Settings settings) {
        Collation connection = settings.collation();
        List<Expr> values =
                all.stream().filter(value -> value.kind() != Kind.NULL).toList();
        if (values.isEmpty()) {
            return new CommonType(Expr.NULL, value -> value);
        }
        Expr first = values.get(0);
        boolean alike = all(values, value -> value.type().equals(first.type()) && value.stored() != null);
        if ((alike || first.kind() == Kind.OPAQUE)
                && all(values, value -> value.type().equals(first.type()))) {
            return new CommonType(first, value -> value);
        } else if (all(values, value -> value.kind() == Kind.BOOL)) {
            return new CommonType(first.withSql(""), value -> value);
        } else if (all(values, value -> value.kind().isNumber())) {
            return numbers(values, settings);
        } else if (all(values, value -> value.kind().isTemporal())) {
            return temporals(values);
        } else if (all(values, value -> value.kind() == Kind.JSON)) {
            return plain(Types.JSON, value -> Sql.cast(value, "VARCHAR"));
        }
        List<Expr> strings = values.stream()
                .map(value -> Strings.toString(value, connection))
                .toList();
        Strings.Common common = Strings.common(strings);
        long length = strings.stream()
                .map(common::convert)
                .mapToLong(Expr::length)
                .max()
                .orElse(0);
        return new CommonType(
                common.result("", length, true), value -> common.convert(Strings.toString(value, connection)));
    }

    /** For values that MySQL stores into a column of the common type, as it does those of a UNION or a window. */
    public static CommonType stored(List<Expr> values, Settings settings) {
        if (all(values, value -> value.type() instanceof ColumnType.Year)) {
            return plain(values.get(0).type(), Expr::sql);
        }
        CommonType type = of(values, settings);
        if (type.shape().kind() == Kind.DOUBLE
                && values.stream().anyMatch(value -> value.stored() != null && value.kind() == Kind.DOUBLE)
                && values.stream()
                        .anyMatch(value -> value.kind().isInteger()
                                && (bytes(value) >= 4 || type.shape().type().equals(Types.DOUBLE)))) {
            throw QueryException.notSupported("a column that mixes FLOAT with integers");
        }
        if (type.shape().kind().isString() && !all(values, CommonType::isStoredAsShown)) {
            throw QueryException.notSupported(
                    "a column that mixes strings with floats, computed decimals, BIT, YEAR or ZEROFILL");
        }
        return new CommonType(type.shape, value -> type.conversion.apply(Quirk.unclamped(value, type.shape)));
    }

    private static boolean isStoredAsShown(Expr value) {
        return switch (value.kind()) {
            case INT ->
                value.type() instanceof ColumnType.Int integer && !integer.zerofill() && !value.has(Quirk.DIGIT_SHORT);
            case DECIMAL ->
                (value.constant() != null || value.isColumn()) && !((ColumnType.Decimal) value.type()).zerofill();
            default -> value.kind() != Kind.DOUBLE;
        };
    }

    /** The SQL of one branch. */
    public String carrier(Expr value) {
        return value.kind() == Kind.NULL ? value.sql() : conversion.apply(value).carrier();
    }

    /** The expression that picks among the branches' carriers. */
    public Expr result(String sql, boolean nullable) {
        return shape.kind() == Kind.NULL ? shape : shape.carriedBy(sql).withNullable(nullable);
    }

    private static CommonType plain(ColumnType type, Function<Expr, String> sql) {
        return new CommonType(Expr.of("", type, true), value -> Expr.of(sql.apply(value), type, true));
    }

    private static CommonType numbers(List<Expr> values, Settings settings) {
        ColumnType first = values.get(0).type();
        if (!(first instanceof ColumnType.Int)
                && values.get(0).kind() == Kind.INT
                && all(values, value -> value.type().equals(first))) {
            return plain(
                    first,
                    value -> first instanceof ColumnType.Year ? StoredForms.computedYear(value.sql()) : value.sql());
        } else if (!all(values, value -> !(value.type() instanceof ColumnType.Bit))) {
            throw QueryException.notSupported("a result that is either a BIT or another type");
        } else if (!all(values, value -> value.kind() != Kind.DOUBLE)) {
            return floats(values, settings);
        }
        boolean unsigned = all(values, Expr::unsigned);
        int bytes = max(values, value -> bytes(value) + (value.unsigned() && !unsigned ? 1 : 0));
        boolean mixed = !unsigned && !all(values, value -> !value.unsigned());
        if (bytes <= 8
                && !(mixed && settings.isOlderOrMariaDb())
                && all(values, value -> value.kind().isInteger())) {
            ColumnType type = new ColumnType.Int(
                    bytes > 4 ? 8 : bytes, unsigned, false, max(values, Expr::precision) + (unsigned ? 0 : 1));
            return plain(type, value -> Sql.cast(value, StoredForms.duckDbType(type)))
                    .markedIf(isDigitShort(values, mixed), Quirk.DIGIT_SHORT);
        }
        long scales = values.stream()
                .filter(value -> !isZero(value))
                .map(value -> value.precise().scale())
                .distinct()
                .count();
        return decimals(values).markedIf(scales > 1, Quirk.PICKED_SCALE);
    }

    private CommonType markedIf(boolean condition, Quirk quirk) {
        return condition ? new CommonType(shape.with(quirk), conversion) : this;
    }

    private static boolean isZero(Expr value) {
        return value.constant() instanceof Value.Int number && number.value().signum() == 0;
    }

    /** MySQL takes the longest text among the values, and counts one of its characters as the sign. */
    private static boolean isDigitShort(List<Expr> values, boolean mixed) {
        return mixed && max(values, value -> (int) value.length()) <= max(values, Expr::precision);
    }

    private static int bytes(Expr value) {
        return value.type() instanceof ColumnType.Int integer && !value.calls(Set.of("YEAR")) ? integer.bytes() : 2;
    }

    private static CommonType decimals(List<Expr> values) {
        int scale = max(values, Expr::scale);
        int whole = max(values, value -> value.precision() - value.scale());
        ColumnType type = Types.decimal(whole + scale, scale);
        if (!all(values, value -> !value.isWideDecimal())) {
            if (whole + scale > Types.MAX_PRECISION) {
                throw QueryException.notSupported("a decimal result of more than 65 digits");
            }
            return new CommonType(
                    WideDecimals.read("", type, true),
                    value ->
                            WideDecimals.ofUnscaled(WideDecimals.unscaled(Numbers.toNumber(value), scale), type, true));
        }
        int held = max(values, value -> value.precise().scale());
        String duckDbType = whole + held <= Decimals.NARROW
                ? "DECIMAL(" + Decimals.NARROW + "," + held + ")"
                : Decimals.widest(held);
        return new CommonType(
                Decimals.held("", held, type, true),
                value -> Decimals.held(Sql.cast(Numbers.toNumber(value).precise(), duckDbType), held, type, true));
    }

    private static CommonType floats(List<Expr> values, Settings settings) {
        boolean single = true;
        boolean afterFloat = false;
        for (Expr value : values) {
            if (value.type() instanceof ColumnType.Floating floating) {
                single &= floating.bytes() == 4;
                afterFloat = true;
            } else {
                // MySQL merges the types in order: a BIGINT leaves a FLOAT as it is, but not the other way round.
                single &= value.kind().isInteger()
                        && (bytes(value) < 4 || (bytes(value) == 8 && afterFloat && !settings.mariaDb()));
            }
        }
        int scale = all(values, value -> value.scale() >= 0) ? max(values, Expr::scale) : UNSPECIFIED;
        int precision = scale < 0 ? UNSPECIFIED : max(values, value -> (int) value.length() - value.scale()) + scale;
        return plain(
                new ColumnType.Floating(single ? 4 : 8, precision, scale, false, false),
                value -> Numbers.toDouble(value).sql());
    }

    private static CommonType temporals(List<Expr> values) {
        int digits = max(values, Expr::scale);
        if (all(values, value -> value.kind() == Kind.TIME)) {
            return plain(new ColumnType.Time(digits), Expr::sql);
        } else if (all(values, value -> value.kind() == Kind.DATE)) {
            return plain(Types.DATE, Expr::sql);
        }
        ColumnType type = all(values, value -> value.type() instanceof ColumnType.Timestamp)
                ? new ColumnType.Timestamp(digits)
                : new ColumnType.DateTime(digits);
        return plain(type, value -> Temporals.toDateTime(value).sql());
    }

    private static boolean all(List<Expr> values, Predicate<Expr> test) {
        return values.stream().allMatch(test);
    }

    private static int max(List<Expr> values, ToIntFunction<Expr> measure) {
        return values.stream().mapToInt(measure).max().orElse(0);
    }
}
