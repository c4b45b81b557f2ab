package dev.sideduck.replicator.types;

import dev.sideduck.replicator.bytes.ByteReader;
import dev.sideduck.replicator.bytes.ByteSink;
import java.util.List;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;

/** VECTOR: little-endian floats on both paths. */
final class VectorCodec extends Codec {
    VectorCodec() {
        super("FLOAT[]", ArrowType.List.INSTANCE, ColumnBuffer.VARIABLE);
    }

    @Override
    public Field arrowField(String name) {
        Field element = Field.nullable("item", new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE));
        return new Field(name, FieldType.nullable(ArrowType.List.INSTANCE), List.of(element));
    }

    @Override
    public boolean accepts(CellFormat format) {
        return format.type() == WireType.VECTOR;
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
    public String constant(String hex) {
        if (!hex.isEmpty()) {
            throw new UndecodableException("a VECTOR column has a default");
        }
        return super.constant("[]");
    }
}
