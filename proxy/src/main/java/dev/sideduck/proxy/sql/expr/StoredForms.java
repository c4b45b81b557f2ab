package dev.sideduck.proxy.sql.expr;

import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.proxy.sql.RuntimeErrors;
import java.time.Instant;
import java.time.ZoneId;

/** The ways between the forms in which columns are stored and results arrive, and the kinds of expressions. */
public final class StoredForms {
    private StoredForms() {}

    public static Expr read(String sql, ColumnType type, boolean nullable, boolean dateAsText, ZoneId zone) {
        Expr column = Expr.of(sql, type, nullable);
        if (dateAsText) {
            return column.storedAs(sql, text -> dateFromText(text, column.kind() == Kind.DATE ? "DATE" : "TIMESTAMP"));
        } else if (type instanceof ColumnType.Enumeration labels
                && labels.labels().contains("")) {
            // Beside an empty label, the invalid value is stored as a space.
            return column.storedAs(sql, label -> Sql.call("rtrim", label, "' '"));
        } else if (type instanceof ColumnType.Timestamp) {
            return column.storedAs(sql, instant -> local(instant, zone));
        } else if (type instanceof ColumnType.Decimal decimal && decimal.exceedsDuckDb()) {
            return WideDecimals.read(sql, type, nullable);
        } else if (type instanceof ColumnType.Floating floating && floating.bytes() == 4) {
            return column.storedAs(sql, single -> Sql.cast(single, "DOUBLE"));
        }
        return column;
    }

    /** The value as a result column must arrive. */
    public static String write(Expr value, ZoneId zone) {
        if (value.shown() != null) {
            return value.shown();
        } else if (value.kind() != Kind.TEXT && (value.stored() != null || value.isTableColumn())) {
            return value.carrier();
        }
        return switch (value.kind()) {
            case NULL, OPAQUE -> value.sql();
            case TEXT -> value.isTableColumn() ? value.sql() : Sql.cast(value, "VARCHAR");
            case DATETIME ->
                value.type() instanceof ColumnType.Timestamp
                        ? instant(Sql.cast(value, "TIMESTAMP"), zone)
                        : Sql.cast(value, "TIMESTAMP");
            default -> Sql.cast(value, duckDbType(value.type()));
        };
    }

    /** MySQL pads a column's year 0 to four digits, but not a function's. */
    public static String computedYear(String sql) {
        return Sql.let(sql, year -> Sql.unless(year + " = 0", "the year 0 as a computed YEAR", year));
    }

    /** The DuckDB type that holds every value of a MySQL type in the way its kind says, or FLOAT for a FLOAT. */
    public static String duckDbType(ColumnType type) {
        return switch (Kind.of(type)) {
            case INT -> integerType(type);
            case DECIMAL ->
                Types.precision(type) <= Decimals.NARROW
                        ? "DECIMAL(" + Decimals.NARROW + "," + Types.scale(type) + ")"
                        : Decimals.widest(Types.scale(type));
            case DOUBLE -> ((ColumnType.Floating) type).bytes() == 4 ? "FLOAT" : "DOUBLE";
            case BYTES -> "BLOB";
            case DATE -> "DATE";
            case DATETIME -> "TIMESTAMP";
            case TIME -> "INTERVAL";
            default -> "VARCHAR";
        };
    }

    private static String integerType(ColumnType type) {
        if (type instanceof ColumnType.Year) {
            return "SMALLINT";
        }
        int bytes = type instanceof ColumnType.Bit bit ? (bit.bits() + 7) / 8 : ((ColumnType.Int) type).bytes();
        String signed = bytes == 1 ? "TINYINT" : bytes == 2 ? "SMALLINT" : bytes <= 4 ? "INTEGER" : "BIGINT";
        return Types.unsigned(type) ? "U" + signed : signed;
    }

    /** The TIMESTAMP that a TIMESTAMPTZ shows as in a zone. This is several times faster than DuckDB's calendar. */
    public static String local(String instant, ZoneId zone) {
        return Sql.let(
                instant,
                value -> Sql.when(
                        Sql.call("isinf", value),
                        "TIMESTAMP '-infinity'",
                        Sql.call("make_timestamp", ZoneOffsets.toLocal(Sql.call("epoch_us", value), zone))));
    }

    /** The TIMESTAMPTZ that shows as this TIMESTAMP in a zone. */
    public static String instant(String local, ZoneId zone) {
        return zone.getRules().isFixedOffset()
                ? Sql.cast(Sql.infix(local, "-", Sql.call("to_microseconds", offsetMicros(zone))), "TIMESTAMPTZ")
                : Sql.let(
                        local,
                        time -> Sql.cast(
                                Sql.when(
                                        Sql.call("isinf", time),
                                        time,
                                        Sql.call(
                                                "make_timestamp",
                                                ZoneOffsets.toInstant(Sql.call("epoch_us", time), zone))),
                                "TIMESTAMPTZ"));
    }

    private static long offsetMicros(ZoneId zone) {
        return zone.getRules().getOffset(Instant.EPOCH).getTotalSeconds() * 1_000_000L;
    }

    private static String dateFromText(String stored, String duckDbType) {
        return Sql.let(
                stored,
                text -> Sql.when(
                        text + " IS NULL",
                        "NULL",
                        Sql.call("regexp_full_match", text, "'[-0 :.]*'"),
                        duckDbType + " '-infinity'",
                        text + " < '0001' OR TRY_CAST(" + text + " AS " + duckDbType + ") IS NULL",
                        RuntimeErrors.refuse("calculating with an impossible date"),
                        Sql.cast(text, duckDbType)));
    }
}
