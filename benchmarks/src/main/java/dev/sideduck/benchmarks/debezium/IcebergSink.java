package dev.sideduck.benchmarks.debezium;

import dev.sideduck.benchmarks.data.Source;
import io.debezium.engine.ChangeEvent;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.BaseTaskWriter;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.io.WriteResult;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.DateTimeUtil;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;

/** Writes the narrow table with Iceberg's equality-delta writer, and commits each minute and at each expected record. */
final class IcebergSink {
    static final TableIdentifier TABLE = TableIdentifier.of("baseline", Source.TABLE);

    private static final Duration EVERY = Duration.ofMinutes(1);
    private static final long FILE_BYTES = 128L << 20;
    private static final Schema SCHEMA = new Schema(
            Types.NestedField.required(1, "id", Types.LongType.get()),
            Types.NestedField.optional(2, "customer_id", Types.IntegerType.get()),
            Types.NestedField.optional(3, "quantity", Types.IntegerType.get()),
            Types.NestedField.optional(4, "status", Types.StringType.get()),
            Types.NestedField.optional(5, "amount", Types.DecimalType.of(12, 2)),
            Types.NestedField.optional(6, "weight", Types.DoubleType.get()),
            Types.NestedField.optional(7, "created_at", Types.TimestampType.withoutZone()),
            Types.NestedField.optional(8, "due", Types.DateType.get()),
            Types.NestedField.optional(9, "code", Types.StringType.get()),
            Types.NestedField.optional(10, "note", Types.StringType.get()));
    private static final Schema KEY = SCHEMA.select("id");

    private final Table table;
    private final long expected;
    private final Record row = GenericRecord.create(SCHEMA);
    private final Record key = GenericRecord.create(KEY);
    private Writer writer;
    private Instant committed = Instant.now();
    private long records;

    IcebergSink(String catalogUrl, Path state, long expected) {
        JdbcCatalog catalog = new JdbcCatalog();
        catalog.setConf(new Configuration());
        catalog.initialize(
                "lake", Map.of("uri", catalogUrl, "warehouse", "file://" + state, "jdbc.schema-version", "V1"));
        // The same compression as Sideduck's.
        table = catalog.tableExists(TABLE)
                ? catalog.loadTable(TABLE)
                : catalog.createTable(
                        TABLE,
                        SCHEMA,
                        PartitionSpec.unpartitioned(),
                        Map.of(TableProperties.PARQUET_COMPRESSION_LEVEL, "1"));
        this.expected = expected;
        writer = new Writer(table);
    }

    void apply(List<ChangeEvent<SourceRecord, SourceRecord>> batch) {
        try {
            for (ChangeEvent<SourceRecord, SourceRecord> event : batch) {
                write((Struct) event.value().value());
            }
            records += batch.size();
            if (records % expected == 0 || Instant.now().isAfter(committed.plus(EVERY))) {
                commit();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void write(Struct change) throws IOException {
        Struct after = change.getStruct("after");
        for (int i = 0; i < row.size(); i++) {
            row.set(i, after.get(after.schema().fields().get(i)));
        }
        row.setField("created_at", DateTimeUtil.timestampFromMicros(after.getInt64("created_at")));
        row.setField("due", LocalDate.ofEpochDay(after.getInt32("due")));
        if (change.getString("op").equals("r")) {
            writer.write(row);
        } else {
            key.set(0, row.get(0));
            writer.changes.deleteKey(key);
            writer.changes.write(row);
        }
    }

    private void commit() throws IOException {
        WriteResult files = writer.complete();
        RowDelta delta = table.newRowDelta();
        Stream.of(files.dataFiles()).forEach(delta::addRows);
        Stream.of(files.deleteFiles()).forEach(delta::addDeletes);
        delta.commit();
        committed = Instant.now();
        writer = new Writer(table);
    }

    /** A snapshot's rows are plainly appended, which spares the delta writer's map of keys. */
    private static final class Writer extends BaseTaskWriter<Record> {
        private final RollingFileWriter appended = new RollingFileWriter(null);
        private final Changes changes = new Changes();

        Writer(Table table) {
            super(
                    table.spec(),
                    FileFormat.PARQUET,
                    new GenericFileWriterFactory.Builder(table)
                            .equalityFieldIds(new int[] {1})
                            .equalityDeleteRowSchema(KEY)
                            .build(),
                    OutputFileFactory.builderFor(table, 0, 0)
                            .format(FileFormat.PARQUET)
                            .build(),
                    table.io(),
                    FILE_BYTES);
        }

        @Override
        public void write(Record row) throws IOException {
            appended.write(row);
        }

        @Override
        public void close() throws IOException {
            appended.close();
            changes.close();
        }

        private final class Changes extends BaseEqualityDeltaWriter {
            Changes() {
                super(null, SCHEMA, KEY);
            }

            // The key is a long, which needs no conversion.
            @Override
            protected StructLike asStructLike(Record row) {
                return row;
            }

            @Override
            protected StructLike asStructLikeKey(Record key) {
                return key;
            }
        }
    }
}
