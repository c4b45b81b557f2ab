package dev.sideduck.benchmarks.debezium;

import dev.sideduck.benchmarks.data.DuckDbCopy;
import dev.sideduck.benchmarks.data.Source;
import dev.sideduck.testkit.RunSql;
import io.debezium.engine.ChangeEvent;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;

/** Applies updates of the narrow table: the last per key, one delete, one insert and one commit for each batch. */
final class DuckDbSink {
    static final String FILE = "copy.duckdb";
    static final String VISIBLE = "visible ";

    private final DuckDBConnection duckdb;
    private final Connection reader;
    private final Executor reading = Executors.newSingleThreadExecutor();
    private final PreparedStatement delete;
    private final PreparedStatement insert;
    private final PreparedStatement clear;

    DuckDbSink(Path state) throws SQLException {
        duckdb = DuckDbCopy.open(state.resolve(FILE)).unwrap(DuckDBConnection.class);
        RunSql.execute(
                duckdb,
                "SET dynamic_or_filter_threshold = 5000",
                "CREATE TEMP TABLE staged AS SELECT * REPLACE (0::BIGINT AS created_at, 0 AS due) FROM t LIMIT 0");
        reader = duckdb.duplicate();
        duckdb.setAutoCommit(false);
        delete = duckdb.prepareStatement("DELETE FROM t USING staged WHERE t.id = staged.id");
        insert = duckdb.prepareStatement("INSERT INTO t SELECT * REPLACE (make_timestamp(created_at) AS created_at,"
                + " DATE '1970-01-01' + due AS due) FROM staged");
        clear = duckdb.prepareStatement("DELETE FROM staged");
        duckdb.commit();
    }

    void apply(List<ChangeEvent<SourceRecord, SourceRecord>> batch) {
        Map<Long, Struct> latest = new HashMap<>();
        for (ChangeEvent<SourceRecord, SourceRecord> event : batch) {
            Struct row = ((Struct) event.value().value()).getStruct("after");
            latest.put(row.getInt64("id"), row);
        }
        try {
            clear.execute();
            try (DuckDBAppender appender = duckdb.createAppender("temp", "main", "staged")) {
                for (Struct row : latest.values()) {
                    append(appender, row);
                }
            }
            delete.execute();
            insert.execute();
            duckdb.commit();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
        if (latest.containsKey(1L)) {
            reading.execute(this::readProbe);
        }
    }

    private void readProbe() {
        String quantity = RunSql.value(reader, Source.READ_PROBE);
        System.out.println(VISIBLE + Instant.now() + " " + quantity);
    }

    private static void append(DuckDBAppender appender, Struct row) throws SQLException {
        appender.beginRow()
                .append(row.getInt64("id"))
                .append(row.getInt32("customer_id"))
                .append(row.getInt32("quantity"))
                .append(row.getString("status"))
                .append((BigDecimal) row.get("amount"))
                .append(row.getFloat64("weight"))
                .append(row.getInt64("created_at"))
                .append(row.getInt32("due"))
                .append(row.getString("code"))
                .append(row.getString("note"))
                .endRow();
    }
}
