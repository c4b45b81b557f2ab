package dev.sideduck.proxy.query;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.proxy.query.planning.DuckDbTypes;
import dev.sideduck.proxy.query.request.Dialect;
import dev.sideduck.proxy.query.request.Plan;
import dev.sideduck.proxy.result.CellWriter;
import dev.sideduck.proxy.result.DisplaySettings;
import dev.sideduck.proxy.result.RowPayloads;
import dev.sideduck.proxy.result.Rows;
import dev.sideduck.proxy.sql.OutputColumn;
import java.util.List;
import java.util.Set;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.types.Types;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/** Puts rows that were made in Java, as those of SHOW are, into Arrow: integers as such, and all else as text. */
final class ListedRows {
    private static final ColumnType INTEGER = new ColumnType.Int(Long.BYTES, false, false, ColumnType.UNSPECIFIED);

    private ListedRows() {}

    static Plan plan(Rows rows) {
        List<OutputColumn> columns = rows.columns().stream()
                .map(column -> new OutputColumn(
                        column.label(),
                        column.type() instanceof ColumnType.Int ? INTEGER : DuckDbTypes.TEXT,
                        true,
                        null))
                .toList();
        return new Plan(Dialect.MYSQL, "", List.of(), null, columns, List.of(), Set.of(), List.of(), 0, false, false);
    }

    static StoredRows store(Rows rows, DisplaySettings format, BufferAllocator allocator) {
        Schema schema = new Schema(rows.columns().stream()
                .map(column -> Field.nullable(
                        column.label(),
                        (column.type() instanceof ColumnType.Int ? Types.MinorType.BIGINT : Types.MinorType.VARCHAR)
                                .getType()))
                .toList());
        try (VectorSchemaRoot vectors = VectorSchemaRoot.create(schema, allocator)) {
            int count = 0;
            for (RowPayloads batch = rows.next(format); batch != null; batch = rows.next(format)) {
                for (int column = 0; column < schema.getFields().size(); column++) {
                    append(batch.column(column), batch.size(), vectors.getVector(column), count);
                }
                count += batch.size();
            }
            vectors.setRowCount(count);
            try (ArrowRecordBatch all = new VectorUnloader(vectors).getRecordBatch()) {
                return new StoredRows(schema, List.of(all));
            }
        }
    }

    private static void append(CellWriter cells, int rows, FieldVector vector, int start) {

        for (int row = 0; row < rows; row++) {
            if (!cells.isNull(row)) {
                byte[] text = cells.toBytes(row);
                if (vector instanceof BigIntVector numbers) {
                    numbers.setSafe(start + row, Long.parseLong(new String(text, US_ASCII)));
                } else {
                    ((VarCharVector) vector).setSafe(start + row, text);
                }
            }
        }
    }
}
