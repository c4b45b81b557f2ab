package dev.sideduck.replicator.types;

import dev.sideduck.mysql.schema.Column;
import dev.sideduck.mysql.schema.ColumnType;

/** Picks the codec for a column. */
public final class Codecs {
    private Codecs() {}

    /** For a batch's column of numbers that belongs to no table. */
    public static Codec counter() {
        return new IntegerCodec(Integer.BYTES, false);
    }

    public static Codec of(Column column, boolean datesAsText, Charsets charsets) {
        ColumnType type = column.type();
        if (type instanceof ColumnType.Int integer) {
            return new IntegerCodec(integer.bytes(), integer.unsigned());
        } else if (type instanceof ColumnType.Year) {
            return new YearCodec();
        } else if (type instanceof ColumnType.Bit bit) {
            return new BitCodec(bit.bits());
        } else if (type instanceof ColumnType.Floating floating) {
            return new FloatCodec(floating.bytes());
        } else if (type instanceof ColumnType.Decimal decimal) {
            return decimal.exceedsDuckDb() ? new WideDecimalCodec(decimal) : new DecimalCodec(decimal);
        } else if (type instanceof ColumnType.Text text) {
            return new TextCodec(text.collation().charset(), charsets);
        } else if (type instanceof ColumnType.Binary binary) {
            return new BinaryCodec(binary.size() == ColumnType.Size.FIXED ? (int) binary.length() : 0);
        } else if (type instanceof ColumnType.Labelled labelled) {
            return new LabelCodec(column.name(), labelled);
        } else if (type instanceof ColumnType.Date) {
            return new DateCodec(column.name(), DateCodec.NO_TIME, datesAsText);
        } else if (type instanceof ColumnType.DateTime dateTime) {
            return new DateCodec(column.name(), dateTime.fractionDigits(), datesAsText);
        } else if (type instanceof ColumnType.Timestamp timestamp) {
            return new TimestampCodec(timestamp.fractionDigits());
        } else if (type instanceof ColumnType.Time time) {
            return new TimeCodec(time.fractionDigits());
        } else if (type instanceof ColumnType.Json) {
            return new JsonCodec(charsets.server().version() >= 80000);
        } else if (type instanceof ColumnType.Geometry) {
            return new GeometryCodec();
        } else if (type instanceof ColumnType.Vector) {
            return new VectorCodec();
        }
        return new AddressCodec(((ColumnType.Address) type).kind());
    }
}
