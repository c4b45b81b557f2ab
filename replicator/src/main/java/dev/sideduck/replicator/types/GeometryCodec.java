package dev.sideduck.replicator.types;

import dev.sideduck.replicator.bytes.ByteReader;
import dev.sideduck.replicator.bytes.ByteSink;
import org.apache.arrow.vector.types.pojo.ArrowType;

/** Spatial types: a little-endian SRID, then WKB. A NOT NULL column that was never given a value has neither. */
final class GeometryCodec extends Codec {
    GeometryCodec() {
        super("STRUCT(shape GEOMETRY, srid UINTEGER)", ArrowType.Binary.INSTANCE, ColumnBuffer.VARIABLE);
    }

    @Override
    public boolean accepts(CellFormat format) {
        return format.type() == WireType.GEOMETRY;
    }

    @Override
    public void readBinlog(ByteReader in, CellFormat format, ByteSink out) {
        out.put(in, format.length(in));
    }

    @Override
    public void readSnapshot(ByteReader in, ByteSink out) {
        out.put(in, in.packedLength());
    }

    @Override
    public String toStored(String bytes) {
        return """
                CASE WHEN octet_length(%1$s) > 0 THEN struct_pack(shape := ST_GeomFromWKB(%1$s[5:]),
                  srid := CAST('0x' || hex(%1$s[4:4] || %1$s[3:3] || %1$s[2:2] || %1$s[1:1]) AS UINTEGER))
                WHEN %1$s IS NOT NULL THEN struct_pack(shape := NULL::GEOMETRY, srid := NULL::UINTEGER) END""".formatted(bytes);
    }

    @Override
    public String constant(String hex) {
        return toStored("(" + BinaryCodec.fromHex(hex) + ")");
    }
}
