package dev.sideduck.proxy.sql;

import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.proxy.result.CellWriter;
import dev.sideduck.proxy.sql.expr.Expr;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.duckdb.DuckDBResultSet;

/** A result as a client of the text protocol sees it, with the types reduced to what decides a value's Java class. */
record Answer(List<String> labels, List<String> types, List<List<String>> rows) {
    private static final String NULL = "∅";

    static Answer fromMySql(Connection mysql, String sql) throws SQLException {
        try (var statement = mysql.createStatement()) {
            statement.setEscapeProcessing(false);
            ResultSet result = statement.executeQuery(sql);
            ResultSetMetaData columns = result.getMetaData();
            Answer answer = new Answer(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
            for (int i = 1; i <= columns.getColumnCount(); i++) {
                answer.labels.add(columns.getColumnLabel(i));
                answer.types.add(family(columns.getColumnTypeName(i)));
            }
            while (result.next()) {
                List<String> row = new ArrayList<>();
                for (int i = 1; i <= columns.getColumnCount(); i++) {
                    row.add(cell(result.getBytes(i), answer.types.get(i - 1)));
                }
                answer.rows.add(row);
            }
            return answer;
        }
    }

    static Answer fromDuckDb(Connection duckDb, Translation translation, ZoneId zone) throws SQLException {
        List<OutputColumn> columns = translation.columns();
        Answer answer = new Answer(
                columns.stream().map(OutputColumn::label).toList(),
                columns.stream().map(column -> family(column.type())).toList(),
                new ArrayList<>());
        try (var allocator = new RootAllocator();
                var statement = duckDb.createStatement();
                var batches = (ArrowReader) ((DuckDBResultSet) statement.executeQuery(translation.sql()))
                        .arrowExportStream(allocator, 2048)) {
            while (batches.loadNextBatch()) {
                answer.add(batches.getVectorSchemaRoot(), columns, zone);
            }
        } catch (IOException e) {
            throw RuntimeErrors.fromArrow(e);
        }
        return answer;
    }

    private void add(VectorSchemaRoot batch, List<OutputColumn> columns, ZoneId zone) {
        int first = rows.size();
        for (int row = 0; row < batch.getRowCount(); row++) {
            rows.add(new ArrayList<>());
        }
        for (int i = 0; i < columns.size(); i++) {
            CellWriter writer = CellWriter.of(columns.get(i).type(), batch.getVector(i), zone);
            for (int row = 0; row < batch.getRowCount(); row++) {
                rows.get(first + row).add(cell(writer.isNull(row) ? null : bytes(writer, row), types.get(i)));
            }
        }
    }

    private static byte[] bytes(CellWriter writer, int row) {
        ByteBuf text = Unpooled.buffer();
        writer.writeText(row, text);
        return ByteBufUtil.getBytes(text);
    }

    private static String cell(byte[] bytes, String type) {
        if (bytes == null) {
            return NULL;
        }
        return type.equals("BYTES")
                ? "0x" + HexFormat.of().formatHex(bytes)
                : new String(bytes, StandardCharsets.UTF_8);
    }

    /** The size of a computed integer is left out: MySQL's own depends on the plan that it picks. */
    private static String family(String name) {
        if (name.contains("INT") && !name.contains("POINT")) {
            return name.endsWith("UNSIGNED") ? "UNSIGNED" : "SIGNED";
        } else if (name.matches(".*(BINARY|BLOB)|BIT|GEOMETRY|VECTOR")) {
            return "BYTES";
        }
        return name.matches(".*(CHAR|TEXT)|ENUM|SET") ? "TEXT" : name.replace(" UNSIGNED", "");
    }

    private static String family(ColumnType type) {
        if (type == null) {
            return "NULL";
        } else if (type instanceof ColumnType.Year || type instanceof ColumnType.Timestamp) {
            return type instanceof ColumnType.Year ? "YEAR" : "TIMESTAMP";
        }
        Expr value = Expr.of("", type, true);
        return switch (value.kind()) {
            case INT -> type instanceof ColumnType.Bit ? "BYTES" : value.unsigned() ? "UNSIGNED" : "SIGNED";
            case DOUBLE -> ((ColumnType.Floating) type).bytes() == 4 ? "FLOAT" : "DOUBLE";
            case OPAQUE -> "BYTES";
            default -> value.kind().name();
        };
    }
}
