package dev.sideduck.replicator.types;

import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.replicator.DuckSql;
import dev.sideduck.replicator.bytes.ByteReader;
import dev.sideduck.replicator.bytes.ByteSink;
import java.math.BigDecimal;
import org.apache.arrow.vector.types.pojo.ArrowType;

/** DECIMAL of over 38 digits. Batches carry the unscaled value's digits. */
final class WideDecimalCodec extends Codec {
    private final ColumnType.Decimal type;
    private final PackedDecimal packed;

    WideDecimalCodec(ColumnType.Decimal type) {
        super(
                type.scale() == 0 ? "BIGNUM" : "STRUCT(unscaled BIGNUM, scale UTINYINT)",
                ArrowType.Utf8.INSTANCE,
                ColumnBuffer.VARIABLE);
        this.type = type;
        this.packed = new PackedDecimal(type.precision(), type.scale());
    }

    @Override
    public boolean accepts(CellFormat format) {
        return DecimalCodec.matches(type, format);
    }

    @Override
    public void readBinlog(ByteReader in, CellFormat format, ByteSink out) {
        packed.readUnscaled(in, out);
    }

    @Override
    public void readSnapshot(ByteReader in, ByteSink out) {
        for (int left = in.packedLength(); left > 0; left--) {
            int character = in.u8();
            if (character != '.') {
                out.put(character);
            }
        }
    }

    @Override
    public String toStored(String digits) {
        String unscaled = "CAST(" + digits + " AS BIGNUM)";
        return type.scale() == 0
                ? unscaled
                : "CASE WHEN " + digits + " IS NOT NULL THEN struct_pack(unscaled := " + unscaled + ", scale := "
                        + type.scale() + "::UTINYINT) END";
    }

    @Override
    public String constant(String text) {
        return toStored(DuckSql.string(
                new BigDecimal(text).setScale(type.scale()).unscaledValue().toString()));
    }
}
