package dev.sideduck.proxy.http;

import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.protocol.http.JsonStreams;
import dev.sideduck.proxy.query.QueryResult;
import io.netty.buffer.ByteBufUtil;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.ipc.WriteChannel;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.ipc.message.IpcOption;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/** A result as an Arrow IPC stream of DuckDB's own vectors. A decimal of over 38 digits goes as text. */
final class ArrowRows implements RowsWriter {
    private final QueryResult result;
    private final ZoneId zone;

    ArrowRows(QueryResult result, ZoneId zone) {
        this.result = result;
        this.zone = zone;
    }

    /** The schema holds the lag. */
    @Override
    public boolean repeats() {
        return false;
    }

    @Override
    public void writeTo(OutputStream out) throws IOException {
        List<FieldVector> vectors = new ArrayList<>(result.batch().getFieldVectors());
        Map<Integer, VarCharVector> texts = new HashMap<>();
        try {
            for (int i = 0; i < vectors.size(); i++) {
                if (result.columns().get(i).type() instanceof ColumnType.Decimal decimal
                        && decimal.exceedsDuckDb()
                        && !(vectors.get(i) instanceof DecimalVector)) {
                    texts.put(i, new VarCharVector("text", vectors.get(i).getAllocator()));
                }
            }
            texts.forEach(vectors::set);
            write(new WriteChannel(Channels.newChannel(out)), vectors, texts);
        } finally {
            texts.values().forEach(VarCharVector::close);
        }
    }

    private void write(WriteChannel channel, List<FieldVector> vectors, Map<Integer, VarCharVector> texts)
            throws IOException {
        List<Field> fields = new ArrayList<>();
        for (int i = 0; i < vectors.size(); i++) {
            Field field = vectors.get(i).getField();
            fields.add(new Field(result.columns().get(i).label(), field.getFieldType(), field.getChildren()));
        }
        Map<String, String> about = new HashMap<>(Map.of("sideduck.position", result.position()));
        if (Double.isFinite(result.lagSeconds())) {
            about.put("sideduck.lag_seconds", JsonStreams.seconds(result.lagSeconds()));
        }
        MessageSerializer.serialize(channel, new Schema(fields, about));
        while (result.next()) {
            int rows = result.batch().getRowCount();
            texts.forEach((column, text) -> fill(text, Cells.of(result, zone).get(column), rows));
            try (ArrowRecordBatch batch =
                    new VectorUnloader(new VectorSchemaRoot(fields, vectors, rows)).getRecordBatch()) {
                MessageSerializer.serialize(channel, batch);
            }
        }
        ArrowStreamWriter.writeEndOfStream(channel, IpcOption.DEFAULT);
    }

    private static void fill(VarCharVector text, Cells cells, int rows) {
        text.reset();
        for (int row = 0; row < rows; row++) {
            if (!cells.isNull(row)) {
                text.setSafe(row, ByteBufUtil.getBytes(cells.text(row)));
            }
        }
        text.setValueCount(rows);
    }
}
