package dev.sideduck.replicator.backup;

import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.replicator.DuckSql;
import dev.sideduck.replicator.StoredTable;
import dev.sideduck.replicator.store.StoreConnection;
import java.util.ArrayList;
import java.util.List;

/** Gives each column a type that any reader of Parquet knows, without losing a value. Text is as MySQL shows it. */
public final class PortableColumns {
    private static final String TIME = """
            CASE WHEN epoch_us(%1$s) < 0 THEN '-' ELSE '' END || printf('%%02d:%%02d:%%02d', abs(epoch_us(%1$s)) // 3600000000,
              abs(epoch_us(%1$s)) // 60000000 %% 60, abs(epoch_us(%1$s)) // 1000000 %% 60)
              || left(printf('.%%06d', abs(epoch_us(%1$s)) %% 1000000), %2$d)""";
    private static final String WIDE_DECIMAL = """
            regexp_replace(regexp_replace((%1$s).unscaled::VARCHAR, '^(-?)', '\\1' || repeat('0', %2$d)),
              '^(-?)0*(\\d+)(\\d{%2$d})$', '\\1\\2.\\3')""";
    private static final String ZERO = "0000-00-00 00:00:00.000000";
    private static final String WITH_ZEROS = "left(CASE WHEN isinf(%1$s) THEN '" + ZERO
            + "' ELSE strftime(%1$s, '%%Y-%%m-%%d %%H:%%M:%%S.%%f') END, %2$d)";

    private final StoreConnection store;
    private final StoredTable table;

    PortableColumns(StoreConnection store, StoredTable table) {
        this.store = store;
        this.table = table;
    }

    String selectList(List<Manifest.Column> stored) {
        List<String> values = new ArrayList<>();
        for (int i = 0; i < stored.size(); i++) {
            String name = DuckSql.identifier(stored.get(i).name());
            values.add(value(name, stored.get(i).type(), i) + " AS " + name);
        }
        return String.join(", ", values);
    }

    private String value(String name, String storedType, int index) {
        return switch (storedType) {
            case "UTINYINT" -> name + "::SMALLINT";
            case "USMALLINT" -> name + "::INTEGER";
            case "UINTEGER" -> name + "::BIGINT";
            case "UBIGINT" -> name + "::DECIMAL(20,0)";
            case "JSON", "BIGNUM" -> name + "::VARCHAR";

            case "DATE", "TIMESTAMP", "TIMESTAMP WITH TIME ZONE" ->
                date(name, zeroDate(sourceType(index)).length());

            default -> plain(name, sourceType(index));
        };
    }

    /** A TIME, a wide decimal with a fraction or a geometry, in plain types. Any other value is left as it is. */
    public static String plain(String name, ColumnType type) {
        if (type instanceof ColumnType.Time) {
            return TIME.formatted(name, fractionLength(type));
        } else if (type instanceof ColumnType.Decimal decimal && decimal.exceedsDuckDb() && decimal.scale() > 0) {
            return WIDE_DECIMAL.formatted(name, decimal.scale());
        }
        return type instanceof ColumnType.Geometry
                ? "CASE WHEN %1$s IS NOT NULL THEN struct_pack(wkb := ST_AsWKB(%1$s.shape), srid := %1$s.srid::BIGINT) END"
                        .formatted(name)
                : name;
    }

    /** As MySQL shows it in a column of this type. */
    public static String zeroDate(ColumnType type) {
        return ZERO.substring(
                0, type instanceof ColumnType.Date ? ZERO.indexOf(' ') : ZERO.indexOf('.') + fractionLength(type));
    }

    /** No date of Parquet's stands for MySQL's zero date, so a column that holds one becomes text. */
    private String date(String name, int textLength) {
        boolean hasZeros = store.count(table.sqlName() + " WHERE " + name + " = '-infinity'") > 0;
        return hasZeros ? WITH_ZEROS.formatted(name, textLength) : name;
    }

    /** With the point. */
    private static int fractionLength(ColumnType type) {
        int digits = type instanceof ColumnType.Time time
                ? time.fractionDigits()
                : type instanceof ColumnType.DateTime dateTime
                        ? dateTime.fractionDigits()
                        : ((ColumnType.Timestamp) type).fractionDigits();
        return digits == 0 ? 0 : digits + 1;
    }

    private ColumnType sourceType(int index) {
        return table.schema().columns().get(index).type();
    }
}
