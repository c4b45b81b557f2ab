package dev.sideduck.proxy.sql.expr;

import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.DOUBLE;

import dev.sideduck.mysql.collation.Collator;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.mysql.text.DateFields;
import dev.sideduck.mysql.text.DateText;
import dev.sideduck.proxy.sql.Settings;
import dev.sideduck.proxy.sql.Value;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Compares values as MySQL does: it picks one domain from the operands' types, and converts all of them to it. */
public final class Comparison {
    /** What the operands are compared as. */
    public enum Domain {
        EXACT,
        DOUBLE,
        STRING,
        DATETIME,
        TIME,
        JSON,
        ADDRESS
    }

    private Comparison() {}

    /** One of = <> < <= > >= and <=>. */
    public static Expr compare(String operator, Expr left, Expr right, Settings settings) {
        if (!settings.mariaDb()
                && settings.version() >= 90700
                && (isDateWithText(left, right) || isDateWithText(right, left))) {
            // Here the time of the text is dropped whatever the plan.
            UnaryOperator<Expr> day =
                    value -> value.kind() == Kind.DATE ? value : Temporals.toDate(DateKeys.comparable(value, settings));
            return compareLoosely(operator, day.apply(left), day.apply(right), settings);
        }
        return compareLoosely(
                operator,
                QuotedNumbers.against(left, right, settings),
                QuotedNumbers.against(right, left, settings),
                settings);
    }

    private static boolean isDateWithText(Expr date, Expr text) {
        return date.kind() == Kind.DATE && text.kind() == Kind.TEXT && text.readsRows();
    }

    /** As CASE compares: text against a number is always a DOUBLE. */
    public static Expr compareLoosely(String operator, Expr left, Expr right, Settings settings) {
        boolean nullSafe = operator.equals("<=>");
        boolean ordered = !nullSafe && !operator.equals("=") && !operator.equals("<>");
        if (left.kind() == Kind.TIME
                && left.term() instanceof Term.Application
                && right.kind() == Kind.TEXT
                && !settings.mariaDb()) {
            // Only a column makes MySQL read the text as a time.
            return compareLoosely(operator, Strings.toString(left, settings.collation()), right, settings);
        } else if (left.kind() == Kind.TIME && right.constant() instanceof Value.Text text && settings.mariaDb()) {
            return compareLoosely(
                    operator, left, TemporalText.requireTime(text.value()).asTime(), settings);
        }
        Domain domain = domain(left, right);
        Function<Expr, String> key = keys(domain, List.of(left, right), ordered, settings);
        String duckOperator = nullSafe ? "IS NOT DISTINCT FROM" : operator;
        boolean nullable = !nullSafe && (left.nullable() || right.nullable());
        String sign = domain == Domain.STRING && !nullSafe ? signAgainstConstant(left, right, ordered) : null;
        if (sign != null) {
            return Expr.bool(Sql.infix(sign, operator, 0), nullable);
        }
        if (domain == Domain.JSON
                && left.kind() == Kind.JSON
                && right.kind().isNumber()
                && right.kind() != Kind.BOOL
                && right.constant() != null
                && !nullSafe) {
            return Expr.bool(JsonValues.compare(left, operator, right, key), nullable);
        }
        if (domain == Domain.DOUBLE
                && left.scale() >= 0
                && right.scale() >= 0
                && left.kind() != Kind.NULL
                && right.kind() != Kind.NULL) {
            // Where both sides have a fixed number of decimals, MySQL overlooks any smaller difference.
            String tolerance = "5E-" + (Math.max(left.scale(), right.scale()) + 1);
            return Expr.bool(
                    Sql.let(
                            key.apply(left),
                            key.apply(right),
                            (a, b) -> Sql.infix(
                                    Sql.when("abs(" + a + " - " + b + ") < " + tolerance, b, a), duckOperator, b)),
                    nullable);
        }
        String test = Sql.infix(key.apply(left), duckOperator, key.apply(right));
        String first = operator.equals("=") ? StoredPaths.mayEqual(left, right) : null;
        return Expr.bool(first == null ? test : Sql.infix(first, "AND", test), nullable);
    }

    /** A text is weighed only as far as it takes to tell it from a constant. Null where keys are cheaper. */
    public static @Nullable String signAgainstConstant(Expr left, Expr right, boolean ordered) {
        if (left.kind() != Kind.TEXT
                || right.kind() != Kind.TEXT
                || (left.constant() == null) == (right.constant() == null)) {
            return null;
        }
        Strings.Common common = Strings.comparable(List.of(left, right));
        Collator collator = Collator.of(common.collation());
        boolean swapped = left.constant() != null;
        return !Keys.needsWeights(swapped ? right : left, collator, common.ascii(), ordered)
                ? null
                : swapped
                        ? Sql.infix(0, "-", Keys.TEXT_COMPARISON.call(right, left, collator.id()))
                        : Keys.TEXT_COMPARISON.call(left, right, collator.id());
    }

    public static Domain domain(Expr left, Expr right) {
        Kind a = left.kind() == Kind.NULL ? right.kind() : left.kind();
        Kind b = right.kind() == Kind.NULL ? a : right.kind();
        if (a == Kind.JSON || b == Kind.JSON) {
            return Domain.JSON;
        } else if (left.type() instanceof ColumnType.Address || right.type() instanceof ColumnType.Address) {
            return Domain.ADDRESS;
        } else if (a.isTemporal() && b.isTemporal()) {
            if (a.hasDate() != b.hasDate()) {
                throw QueryException.notSupported("comparing a time with a date");
            }
            return a.hasDate() ? Domain.DATETIME : Domain.TIME;
        } else if (a.isTemporal() || b.isTemporal()) {
            return a.isTemporal() ? withTemporal(left, right) : withTemporal(right, left);
        } else if (a.isString() && b.isString()) {
            return Domain.STRING;
        }
        return isExact(left, right) && isExact(right, left) ? Domain.EXACT : Domain.DOUBLE;
    }

    private static Domain withTemporal(Expr temporal, Expr other) {
        if (temporal.kind().hasDate() && other.kind() == Kind.TEXT) {
            return Domain.DATETIME;
        }
        // MySQL converts a constant to the type of a column, but not to that of a function. Here both ways agree.
        boolean agree = temporal.kind() == Kind.TIME
                ? other.constant() instanceof Value.Text && temporal.isColumn()
                : other.constant() instanceof Value.Int number
                        && isDate(number.value())
                        && (temporal.isColumn() || number.value().toString().length() == temporal.precision());
        if (agree) {
            return temporal.kind() == Kind.TIME ? Domain.TIME : Domain.DATETIME;
        }
        boolean asNumbers = other.readsRows()
                || (temporal.term() instanceof Term.Application && temporal.readsRows())
                || (temporal.kind().hasDate()
                        && other.constant() instanceof Value.Int number
                        && DateText.dateTime(new BigDecimal(number.value())) == null);
        if (other.kind().isNumber() && asNumbers && !(other.type() instanceof ColumnType.Year)) {
            return Domain.DOUBLE;
        }
        if (temporal.kind() == Kind.TIME
                && temporal.isColumn()
                && other.constant() instanceof Value.Int number
                && number.value().abs().toString().matches("(\\d{0,2}[0-5]\\d)?[0-5]\\d|\\d?([0-5]\\d)?")) {
            return Domain.DOUBLE;
        }
        if (temporal.kind() == Kind.TIME
                && other.constant() instanceof Value.Text text
                && text.value().matches("\\d\\d:[0-5]\\d:[0-5]\\d")
                && temporal.scale() == 0) {
            return Domain.TIME;
        }
        throw QueryException.notSupported("comparing this " + temporal.kind() + " with a " + other.kind() + " value");
    }

    private static boolean isDate(BigInteger number) {
        DateFields date = DateText.dateTime(new BigDecimal(number));
        return date != null && (date.isZero() || !(date.hasZeroPart() || date.isImpossible()));
    }

    private static boolean isExact(Expr value, Expr other) {
        if (value.constant() instanceof Value.Real real) {
            return other.kind() == Kind.INT
                    && other.isColumn()
                    && real.value() == Math.rint(real.value())
                    && Math.abs(real.value()) < 0x1p63;
        }
        if (value.constant() instanceof Value.Text text) {
            // A BIGINT column keeps all its digits against such text. Others would lose none as doubles.
            return other.kind() == Kind.INT && text.value().matches(other.isColumn() ? "-?\\d{1,20}" : "-?\\d{1,15}");
        }
        return value.kind() == Kind.NULL
                || value.kind().isInteger()
                || value.kind() == Kind.DECIMAL
                || value.number() != null;
    }

    /** How to make each operand's key. Keys compare in DuckDB as the operands do in MySQL; for order only if asked. */
    public static Function<Expr, String> keys(Domain domain, List<Expr> operands, boolean ordered, Settings settings) {
        checkYears(operands);
        Function<Expr, String> key = switch (domain) {
            case EXACT -> exactKeys(operands, settings);
            case DOUBLE -> value -> Numbers.toDouble(value).sql();
            case STRING -> stringKeys(operands, ordered);
            case DATETIME -> DateKeys.of(operands, settings);
            case TIME ->
                value -> Sql.call(
                        "epoch_us",
                        value.constant() instanceof Value.Text text
                                ? TemporalText.requireTime(text.value()).asTime()
                                : value);
            case ADDRESS -> value -> addressKey(value, operands, ordered);
            case JSON -> value -> JsonValues.key(value, ordered);
        };
        return value -> value.kind() == Kind.NULL ? value.sql() : key.apply(value);
    }

    /** MariaDB's UUID and INET types are stored in one spelling for each value, which does not sort as they do. */
    private static String addressKey(Expr value, List<Expr> operands, boolean ordered) {
        ColumnType type = operands.stream()
                .map(Expr::type)
                .filter(ColumnType.Address.class::isInstance)
                .findFirst()
                .orElseThrow();
        if (!ordered && value.type().equals(type)) {
            return value.sql();
        } else if (!ordered
                && ((ColumnType.Address) type).kind() == ColumnType.AddressKind.UUID
                && value.constant() instanceof Value.Text text
                && text.value().matches("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}")) {
            return Sql.call("lower", value);
        }
        throw QueryException.notSupported("this comparison of a UUID or an address");
    }

    /** MySQL reads a small number as a year of two digits where it is compared with a YEAR. */
    private static void checkYears(List<Expr> operands) {
        if (operands.stream().anyMatch(operand -> operand.type() instanceof ColumnType.Year)) {
            for (Expr operand : operands) {
                boolean plain = operand.constant() instanceof Value.Int number
                        ? number.value().signum() == 0 || number.value().compareTo(BigInteger.valueOf(99)) > 0
                        : operand.constant() instanceof Value.Text text
                                ? text.value().matches("\\d{4}")
                                : operand.kind() == Kind.NULL || (operand.kind() == Kind.INT && operand.readsRows());
                if (!plain) {
                    throw QueryException.notSupported("comparing a YEAR with anything but a year of four digits");
                }
            }
        }
    }

    private static Function<Expr, String> exactKeys(List<Expr> operands, Settings settings) {
        Function<Expr, Expr> number = value -> value.constant() instanceof Value.Text text
                ? Literals.integer(new BigInteger(text.value()), false)
                : value.constant() instanceof Value.Real real
                        ? whole(real.value(), settings)
                        : settings.mariaDb()
                                ? Numbers.toNumber(value)
                                : Numbers.toNumber(value).precise();
        List<Expr> numbers = operands.stream()
                .filter(value -> value.kind() != Kind.NULL)
                .map(number)
                .toList();
        if (settings.derivesParameterTypes()
                && operands.stream()
                        .anyMatch(value ->
                                value.type() instanceof ColumnType.Int type && type.bytes() == 8 && type.unsigned())
                && operands.stream()
                        .anyMatch(value -> value.nullable()
                                && value.constant() instanceof Value.Int parameter
                                && parameter.value().signum() < 0)) {
            // MySQL takes its bits for an unsigned number, and drivers rely on that.
            throw QueryException.notSupported("comparing a BIGINT UNSIGNED with a negative parameter");
        }
        int scale = numbers.stream().mapToInt(Expr::scale).max().orElse(0);
        return numbers.stream().anyMatch(Expr::isWideDecimal)
                ? value -> WideDecimals.unscaled(number.apply(value), scale)
                : value -> number.apply(value).sql();
    }

    /** MySQL makes an integer of such a constant, and MariaDB a double of the column. */
    private static Expr whole(double constant, Settings settings) {
        if (settings.mariaDb() && Math.abs(constant) >= 0x1p53) {
            throw QueryException.notSupported("comparing an integer with so large a DOUBLE");
        }
        return Literals.integer((long) constant);
    }

    private static Function<Expr, String> stringKeys(List<Expr> operands, boolean ordered) {
        List<Expr> strings =
                operands.stream().filter(value -> value.kind() != Kind.NULL).toList();
        Strings.Common common = Strings.comparable(strings);
        if (common.collation().equals(Collation.BINARY)) {
            return value -> Strings.toBytes(value).sql();
        }
        Collator collator = Collator.of(common.collation());
        boolean byUpperCase = common.ascii() && collator.ignoresCase() && Letters.cheapest(strings) == Letters.UPPER;
        return value -> {
            Expr text = value.kind() == Kind.TEXT ? value : common.convert(value);
            return ordered
                    ? Keys.textOrder(text, collator, common.ascii())
                    : byUpperCase
                            ? Keys.upperCaseEquality(text, collator)
                            : Keys.textEquality(text, collator, common.ascii());
        };
    }
}
