package dev.sideduck.replicator.lake.files;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.DateTimeUtil;
import org.apache.iceberg.util.UnicodeUtil;
import org.jspecify.annotations.Nullable;

/** The counts and bounds by which engines skip files, from the statistics in a Parquet file's footer. */
final class ColumnBounds {
    private static final int TEXT_LENGTH = 16;

    private final Map<Integer, Long> sizes = new HashMap<>();
    private final Map<Integer, Long> values = new HashMap<>();
    private final Map<Integer, Long> nulls = new HashMap<>();
    private final Map<Integer, Long> nans = new HashMap<>();
    private final Map<Integer, ByteBuffer> lower = new HashMap<>();
    private final Map<Integer, ByteBuffer> upper = new HashMap<>();

    /** One column in one row group. DuckDB leaves out the bounds of long values. */
    private record Chunk(
            int column,
            long bytes,
            long values,
            long nulls,
            @Nullable String least,
            @Nullable String most) {}

    private ColumnBounds() {}

    static Metrics read(SerialStore store, Path file, Schema schema, long rows) {
        Map<Integer, List<Chunk>> chunks = store
                .query(
                        "SELECT column_id, total_compressed_size, num_values, stats_null_count, stats_min_value, stats_max_value FROM parquet_metadata(?)",
                        row -> new Chunk(
                                row.getInt(1),
                                row.getLong(2),
                                row.getLong(3),
                                row.getLong(4),
                                row.getString(5),
                                row.getString(6)),
                        file.toString())
                .stream()
                .collect(Collectors.groupingBy(Chunk::column));
        ColumnBounds bounds = new ColumnBounds();
        int leaf = 0;
        for (Types.NestedField field : schema.columns()) {
            if (field.type().isPrimitiveType()) {
                bounds.add(field.fieldId(), field.type(), Objects.requireNonNull(chunks.get(leaf++)));
            } else {
                leaf += field.type().asNestedType().fields().size();
            }
        }
        return new Metrics(rows, bounds.sizes, bounds.values, bounds.nulls, bounds.nans, bounds.lower, bounds.upper);
    }

    private void add(int id, Type type, List<Chunk> chunks) {
        sizes.put(id, chunks.stream().mapToLong(Chunk::bytes).sum());
        values.put(id, chunks.stream().mapToLong(Chunk::values).sum());
        nulls.put(id, chunks.stream().mapToLong(Chunk::nulls).sum());
        if (type.typeId() == Type.TypeID.FLOAT || type.typeId() == Type.TypeID.DOUBLE) {
            nans.put(id, 0L);
        }
        List<Chunk> filled =
                chunks.stream().filter(chunk -> chunk.nulls() < chunk.values()).toList();
        if (type.typeId() == Type.TypeID.BINARY
                || filled.isEmpty()
                || filled.stream().anyMatch(chunk -> chunk.least() == null || chunk.most() == null)) {
            return;
        }
        Comparator<Object> order = Comparators.forType(type.asPrimitiveType());
        Object least = filled.stream()
                .map(chunk -> parse(type, Objects.requireNonNull(chunk.least()), "-0.0"))
                .min(order)
                .orElseThrow();
        Object most = filled.stream()
                .map(chunk -> parse(type, Objects.requireNonNull(chunk.most()), "0.0"))
                .max(order)
                .orElseThrow();
        if (type.typeId() == Type.TypeID.STRING) {
            least = UnicodeUtil.truncateStringMin((String) least, TEXT_LENGTH);
            most = UnicodeUtil.truncateStringMax((String) most, TEXT_LENGTH);
        }
        if (most != null) {
            lower.put(id, Conversions.toByteBuffer(type, least));
            upper.put(id, Conversions.toByteBuffer(type, most));
        }
    }

    /** DuckDB takes both floating zeros for equal and Iceberg does not, so a bound gets the outer one. */
    private static Object parse(Type type, String text, String zero) {
        return switch (type.typeId()) {
            case STRING -> text;
            case FLOAT, DOUBLE -> Conversions.fromPartitionString(type, Double.parseDouble(text) == 0 ? zero : text);
            case TIMESTAMP ->
                DateTimeUtil.isoTimestampToMicros(text.replace(' ', 'T').replace("+00", ""));
            default -> Conversions.fromPartitionString(type, text);
        };
    }
}
