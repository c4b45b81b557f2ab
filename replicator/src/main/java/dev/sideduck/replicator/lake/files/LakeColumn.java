package dev.sideduck.replicator.lake.files;

import dev.sideduck.mysql.schema.Column;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.replicator.DuckSql;
import dev.sideduck.replicator.backup.PortableColumns;
import java.util.Locale;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/**
 * A column of an Iceberg table.
 *
 * @param type nested fields have no ids yet
 * @param duckType what DuckDB writes to Parquet, and reads back
 * @param value the expression over the stored table's columns
 */
record LakeColumn(String name, Type type, String duckType, String value) {
    private static final Types.StructType GEOMETRY = Types.StructType.of(
            Types.NestedField.optional(0, "wkb", Types.BinaryType.get()),
            Types.NestedField.optional(1, "srid", Types.LongType.get()));

    /** The type depends on the definition alone, never on the values. */
    static LakeColumn of(Column column, boolean datesAsText) {
        ColumnType source = column.type();
        Type type = typeOf(source);
        String duckType = duckTypeOf(type);
        String name = DuckSql.identifier(column.name());
        String value = !isDate(source)
                ? PortableColumns.plain(name, source)
                : datesAsText
                        ? "CASE WHEN %1$s >= '0001' THEN try_cast(%1$s AS %2$s) END".formatted(name, duckType)
                        : "nullif(" + name + ", '-infinity')";
        return new LakeColumn(column.name(), type, duckType, "CAST(" + value + " AS " + duckType + ")");
    }

    /** MySQL's text of just those values of a date column that are no dates. */
    static LakeColumn textOf(Column column, boolean datesAsText, String name) {
        String stored = DuckSql.identifier(column.name());
        String text = datesAsText ? stored : DuckSql.string(PortableColumns.zeroDate(column.type()));
        return new LakeColumn(
                name,
                Types.StringType.get(),
                "VARCHAR",
                "CASE WHEN %s IS NOT NULL AND %s IS NULL THEN %s END"
                        .formatted(stored, of(column, datesAsText).value(), text));
    }

    static boolean isDate(ColumnType type) {
        return type instanceof ColumnType.Date
                || type instanceof ColumnType.DateTime
                || type instanceof ColumnType.Timestamp;
    }

    private static Type typeOf(ColumnType source) {
        if (source instanceof ColumnType.Int integer) {
            return integer(8 * integer.bytes() - (integer.unsigned() ? 0 : 1));
        } else if (source instanceof ColumnType.Bit bit) {
            return integer(bit.bits());
        } else if (source instanceof ColumnType.Year) {
            return Types.IntegerType.get();
        } else if (source instanceof ColumnType.Floating floating) {
            return floating.bytes() == Float.BYTES ? Types.FloatType.get() : Types.DoubleType.get();
        } else if (source instanceof ColumnType.Decimal decimal && !decimal.exceedsDuckDb()) {
            return Types.DecimalType.of(decimal.precision(), decimal.scale());
        } else if (source instanceof ColumnType.Binary) {
            return Types.BinaryType.get();
        } else if (source instanceof ColumnType.Date) {
            return Types.DateType.get();
        } else if (source instanceof ColumnType.DateTime) {
            return Types.TimestampType.withoutZone();
        } else if (source instanceof ColumnType.Timestamp) {
            return Types.TimestampType.withZone();
        } else if (source instanceof ColumnType.Geometry) {
            return GEOMETRY;
        } else if (source instanceof ColumnType.Vector) {
            return Types.ListType.ofOptional(0, Types.FloatType.get());
        }
        // TIME is among these: it spans 838 hours either way, and Spark has no type for Iceberg's time of day.
        return Types.StringType.get();
    }

    /** Iceberg has no unsigned types, and Trino would read an unsigned Parquet column as a signed one. */
    private static Type integer(int valueBits) {
        return valueBits < Integer.SIZE
                ? Types.IntegerType.get()
                : valueBits < Long.SIZE ? Types.LongType.get() : Types.DecimalType.of(20, 0);
    }

    private static String duckTypeOf(Type type) {
        return switch (type.typeId()) {
            case LONG -> "BIGINT";
            case STRING -> "VARCHAR";
            case BINARY -> "BLOB";
            case STRUCT -> "STRUCT(wkb BLOB, srid BIGINT)";
            case LIST -> "FLOAT[]";
            default -> type.toString().toUpperCase(Locale.ROOT);
        };
    }
}
