package dev.sideduck.proxy.temporary;

import dev.sideduck.mysql.schema.Column;
import dev.sideduck.mysql.schema.ColumnDefault;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.mysql.schema.Index;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.TableSchema;
import dev.sideduck.proxy.sql.query.StoredValues;
import dev.sideduck.replicator.DuckSql;
import dev.sideduck.replicator.StoredTable;
import java.io.IOException;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.arrow.c.ArrowArrayStream;
import org.apache.arrow.c.Data;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/** The rows of a temporary table at one moment. They never change, so undoing a write is going back to earlier ones. */
public final class TemporaryRows {
    /** DuckDB's name for a row's place, which in these tables is its order of arrival. */
    public static final String POSITION = "rowid";

    private static final String STREAM =
            "sideduck_stream_" + UUID.randomUUID().toString().replace("-", "");
    private static final AtomicLong NAMES = new AtomicLong();
    private static final int SPARE_BATCHES = 32;
    private static final int ROWS_PER_BATCH = 100;

    private final TableSchema schema;
    private final @Nullable RowFile file;
    private final long length;
    private final long count;
    private final int batches;
    private final List<Integer> loaded;
    private final TableName storedName;

    private TemporaryRows(
            TableSchema schema,
            @Nullable RowFile file,
            long length,
            long count,
            int batches,
            List<Integer> loaded,
            TableName storedName) {
        this.schema = schema;
        this.file = file;
        this.length = length;
        this.count = count;
        this.batches = batches;
        this.loaded = loaded;
        this.storedName = storedName;
    }

    public static TemporaryRows none(TableSchema schema) {
        return new TemporaryRows(
                schema,
                null,
                0,
                0,
                0,
                IntStream.range(0, schema.columns().size()).boxed().toList(),
                newName());
    }

    private static TableName newName() {
        return new TableName(StoredTable.TEMPORARY, STREAM + "_" + NAMES.incrementAndGet());
    }

    TemporaryRows plus(RowFile in, VectorSchemaRoot rows) throws IOException {
        return new TemporaryRows(
                schema, in, in.append(length, rows), count + rows.getRowCount(), batches + 1, loaded, newName());
    }

    @Nullable
    RowFile file() {
        return file;
    }

    public TableSchema schema() {
        return schema;
    }

    public long count() {
        return count;
    }

    /** Whether many small writes have made the rows slow to read. */
    public boolean isFragmented() {
        return batches > SPARE_BATCHES + count / ROWS_PER_BATCH;
    }

    /** The same rows, with the columns {@code c0}, {@code c1} and so on, and then {@link #POSITION}. */
    public TemporaryRows numbered(TableName name) {
        List<Column> columns = new ArrayList<>();
        schema.columns().forEach(column -> columns.add(plain("c" + columns.size(), column.type(), column.nullable())));
        columns.add(plain(POSITION, new ColumnType.Int(Long.BYTES, false, false, ColumnType.UNSPECIFIED), false));
        Index key = new Index("PRIMARY", Index.Kind.PRIMARY, List.of(new Index.Part(POSITION, 0, false)));
        return new TemporaryRows(
                new TableSchema(name, columns, List.of(key), List.of(), schema.engine(), schema.defaultCollation(), ""),
                file,
                length,
                count,
                batches,
                loaded,
                newName());
    }

    private static Column plain(String name, ColumnType type, boolean nullable) {
        return new Column(name, type, nullable, new ColumnDefault.None(), false, false, null, "");
    }

    /** The same table, of which DuckDB gets only the columns that a translation names, or else the first. */
    public TemporaryRows readBy(String sql) {
        List<Integer> named = loaded.stream()
                .filter(i ->
                        sql.contains(DuckSql.identifier(schema.columns().get(i).name())))
                .toList();
        return new TemporaryRows(
                schema, file, length, count, batches, named.isEmpty() ? List.of(0) : named, storedName);
    }

    /** The table that {@link #load} makes. No other rows ever have its name. */
    public StoredTable table() {
        return new StoredTable(schema, storedName, false, Set.of(), Set.of());
    }

    /** Puts the rows into the connection's open transaction, with which they go. DuckDB spills them if it must. */
    public void load(DuckDBConnection connection) throws SQLException {
        String name = table().sqlName();
        String columns = loaded.stream()
                .map(schema.columns()::get)
                .map(column -> DuckSql.identifier(column.name()) + " "
                        + (column.type() instanceof ColumnType.Json ? "JSON" : StoredValues.duckDbType(column.type())))
                .collect(Collectors.joining(", "));
        try (Statement statement = connection.createStatement()) {
            statement.execute("CREATE TEMPORARY TABLE " + name + " (" + columns + ")");
            if (file != null) {
                try (ArrowArrayStream stream = ArrowArrayStream.allocateNew(file.allocator())) {
                    Data.exportArrayStream(file.allocator(), file.read(length), stream);
                    try {
                        connection.registerArrowStream(STREAM, stream);
                        String positions =
                                loaded.stream().map(i -> "#" + (i + 1)).collect(Collectors.joining(", "));
                        if (statement.executeLargeUpdate(
                                        "INSERT INTO " + name + " SELECT " + positions + " FROM " + STREAM)
                                != count) {
                            throw new SQLException(
                                    "The rows of the temporary table " + schema.name() + " could not be read");
                        }
                    } finally {
                        if (stream.snapshot().release != 0) {
                            stream.release();
                        }
                    }
                }
            }
        }
    }
}
