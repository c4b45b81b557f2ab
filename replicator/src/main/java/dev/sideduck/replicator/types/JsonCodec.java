package dev.sideduck.replicator.types;

import dev.sideduck.replicator.DuckSql;
import dev.sideduck.replicator.bytes.ByteReader;
import dev.sideduck.replicator.bytes.ByteSink;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;

/** JSON, as the text that MySQL shows. */
final class JsonCodec extends Codec {
    private final boolean marksWholeDoubles;

    /** MySQL 8 shows a whole double as 1.0, and 5.7 as 1. */
    JsonCodec(boolean marksWholeDoubles) {
        super("JSON", ArrowType.Utf8.INSTANCE, ColumnBuffer.VARIABLE);
        this.marksWholeDoubles = marksWholeDoubles;
    }

    // Marked as JSON already, so that DuckDB does not parse every document again.
    @Override
    public Field arrowField(String name) {
        Map<String, String> extension = Map.of("ARROW:extension:name", "arrow.json");
        return new Field(name, new FieldType(true, ArrowType.Utf8.INSTANCE, null, extension), List.of());
    }

    // DuckDB replays its log before it knows the name JSON, so a column's default must not use it.
    @Override
    public String constant(String text) {
        return DuckSql.string(text);
    }

    @Override
    public boolean accepts(CellFormat format) {
        return format.type() == WireType.JSON;
    }

    @Override
    public void readBinlog(ByteReader in, CellFormat format, ByteSink out) {
        BinaryJson.print(in, format.length(in), marksWholeDoubles, out);
    }

    @Override
    public void readSnapshot(ByteReader in, ByteSink out) {
        out.put(in, in.packedLength());
    }
}
