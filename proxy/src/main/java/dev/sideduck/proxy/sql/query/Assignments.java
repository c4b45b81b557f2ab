package dev.sideduck.proxy.sql.query;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.proxy.sql.Settings;
import dev.sideduck.proxy.sql.expr.Coercibility;
import dev.sideduck.proxy.sql.expr.DateRules;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.Kind;
import dev.sideduck.proxy.sql.expr.Literals;
import dev.sideduck.proxy.sql.expr.Numbers;
import dev.sideduck.proxy.sql.expr.Sql;
import dev.sideduck.proxy.sql.expr.StoredForms;
import dev.sideduck.proxy.sql.expr.Strings;
import dev.sideduck.proxy.sql.expr.Temporals;
import dev.sideduck.proxy.sql.expr.Types;
import dev.sideduck.replicator.DuckSql;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * What becomes of a value that MySQL stores into a column or a typed variable. One that would be cut, or read in a way
 * that depends on {@code sql_mode}, is refused.
 */
final class Assignments {
    private static final String INTEGER_TEXT = "'-?[0-9]+'";
    private static final String DECIMAL_TEXT = "'-?[0-9]+(\\.[0-9]+)?'";

    private final Expr target;
    private final Settings settings;
    private final String misfit;

    private Assignments(ColumnType type, Settings settings, String misfit) {
        target = Expr.of("", type, true);
        this.settings = settings;
        this.misfit = misfit;
    }

    /** Takes the construct to name in a refusal. */
    static Expr stored(Expr value, ColumnType type, Settings settings, String misfit) {
        return Expr.applied(
                "stored", List.of(value), values -> new Assignments(type, settings, misfit).convert(values.get(0)));
    }

    private Expr convert(Expr value) {
        if (value.type().equals(target.type()) && value.isColumn()) {
            return value.kind().isString() ? value.withText(Coercibility.IMPLICIT, value.ascii()) : value;
        }
        if (target.kind() == Kind.OPAQUE
                || (target.kind() == Kind.DECIMAL
                        && target.precision() > ColumnType.Decimal.DUCKDB_MAX_PRECISION
                        && value.isWideDecimal())) {
            throw QueryException.notSupported(misfit);
        }
        String sql = value.kind() == Kind.NULL
                ? Sql.cast(value, duckDbType())
                : switch (target.kind()) {
                    case TEXT -> text(value);
                    case BYTES -> bytes(value);
                    case INT, DECIMAL -> exact(value);
                    case DOUBLE -> floating(value);
                    case DATE, DATETIME, TIME -> temporal(value);
                    default -> require(value.kind() == target.kind(), Sql.cast(value, "VARCHAR"));
                };
        Expr result =
                Expr.of(target.kind() == Kind.DOUBLE ? Sql.cast(sql, "DOUBLE") : sql, target.type(), value.nullable());
        return result.kind() == Kind.TEXT ? result.withText(Coercibility.IMPLICIT, value.ascii()) : result;
    }

    private String duckDbType() {
        return target.kind() == Kind.DECIMAL
                ? "DECIMAL(" + Math.min(target.precision(), ColumnType.Decimal.DUCKDB_MAX_PRECISION) + ","
                        + target.scale() + ")"
                : StoredForms.duckDbType(target.type());
    }

    private String require(boolean possible, String sql) {
        if (!possible) {
            throw QueryException.notSupported(misfit);
        }
        return sql;
    }

    private String unless(Object value, UnaryOperator<String> fault) {
        return Sql.let(value, own -> Sql.unless(fault.apply(own), misfit, own));
    }

    private String text(Expr value) {
        Expr string = Strings.toString(value, target.collation());
        if (string.kind() == Kind.BYTES) {
            string = Literals.text(Strings.decode(string, target.collation()), target.collation());
        }
        Strings.checkConvertible(string, target.collation());
        if (target.type() instanceof ColumnType.Enumeration labels) {
            String list = labels.labels().stream().map(DuckSql::string).collect(Collectors.joining(", ", "(", ")"));
            return require(value.kind() == Kind.TEXT, unless(string, text -> text + " NOT IN " + list));
        }
        if (!(target.type() instanceof ColumnType.Text type)) {
            throw QueryException.notSupported(misfit);
        }
        boolean fixed = type.size() == ColumnType.Size.FIXED;
        String measure = fixed || type.size() == ColumnType.Size.VARYING ? "length" : "strlen";
        return unless(
                fixed ? Sql.call("rtrim", string, "' '") : string,
                text -> Sql.call(measure, text) + " > " + type.length());
    }

    private String bytes(Expr value) {
        String beyond = ((ColumnType.Binary) target.type()).size() == ColumnType.Size.FIXED ? " <> " : " > ";
        return unless(
                Strings.toBytes(Strings.toString(value, settings.collation())),
                bytes -> Sql.call("octet_length", bytes) + beyond + target.length());
    }

    /** Text and JSON must spell nothing but the number. */
    private String spelt(Expr value, String pattern) {
        return require(
                (value.kind() == Kind.TEXT && !(value.type() instanceof ColumnType.Labelled))
                        || value.kind() == Kind.JSON,
                unless(Sql.cast(value, "VARCHAR"), text -> "NOT " + Sql.call("regexp_full_match", text, pattern)));
    }

    private String exact(Expr value) {
        String number;
        if (!value.kind().isNumber()) {
            number = spelt(value, target.kind() == Kind.INT ? INTEGER_TEXT : DECIMAL_TEXT);
        } else if (value.kind() == Kind.DOUBLE && target.kind() == Kind.DECIMAL) {
            // MySQL rounds a double's shortest digits, and not its binary value.
            number = Sql.cast(value, "VARCHAR");
        } else {
            number = Numbers.toNumber(value).precise().sql();
        }
        String cast = Sql.cast(number, duckDbType());
        if (target.type() instanceof ColumnType.Int integer && integer.bytes() == 3) {
            return unless(
                    cast, own -> own + (integer.unsigned() ? " > 16777215" : " NOT BETWEEN -8388608 AND 8388607"));
        }
        if (target.type() instanceof ColumnType.Year) {
            return unless(cast, own -> own + " NOT BETWEEN 1901 AND 2155");
        }
        boolean unsigned = target.type() instanceof ColumnType.Decimal decimal && decimal.unsigned();
        return require(!(target.type() instanceof ColumnType.Bit), unsigned ? unless(cast, own -> own + " < 0") : cast);
    }

    private String floating(Expr value) {
        String number = value.kind().isNumber()
                ? Numbers.toDouble(value).sql()
                : Sql.cast(spelt(value, DECIMAL_TEXT), "DOUBLE");
        return require(
                target.scale() < 0 && !((ColumnType.Floating) target.type()).unsigned(),
                Sql.cast(number, duckDbType()));
    }

    private String temporal(Expr value) {
        if (target.kind() == Kind.TIME) {
            return require(value.kind() == Kind.TIME && value.scale() <= target.scale(), value.sql());
        }
        Expr time = value.kind().hasDate()
                ? value
                : Temporals.read(
                        Expr.of(
                                spelt(value, "'[0-9]{4}-[0-9]{2}-[0-9]{2}( [0-9]{2}:[0-9]{2}:[0-9]{2})?'"),
                                Types.string(19, Types.JSON_COLLATION),
                                true),
                        DateRules.Use.CALCULATED,
                        settings);
        String sql = (target.kind() == Kind.DATE ? Temporals.toDate(time) : Temporals.toDateTime(time)).sql();
        if (!value.kind().hasDate()) {
            return Sql.let(
                    value,
                    sql,
                    (text, date) -> Sql.unless(text + " IS NOT NULL AND " + date + " IS NULL", misfit, date));
        }
        // MySQL rounds the digits that do not fit, and MariaDB cuts them.
        return require(value.scale() <= target.scale(), sql);
    }
}
