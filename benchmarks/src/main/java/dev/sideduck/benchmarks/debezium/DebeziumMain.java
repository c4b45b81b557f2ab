package dev.sideduck.benchmarks.debezium;

import dev.sideduck.benchmarks.data.Source;
import dev.sideduck.testkit.MySqlServer;
import io.debezium.embedded.Connect;
import io.debezium.engine.ChangeEvent;
import io.debezium.engine.DebeziumEngine;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Properties;
import java.util.function.Consumer;
import org.apache.kafka.connect.source.SourceRecord;

/** Runs the engine until SIGTERM. {@link DebeziumProcess} starts it and reads what it prints. */
final class DebeziumMain {
    static final String DONE = "done ";

    enum Job {
        /** Throws the rows of a snapshot away. */
        SNAPSHOT,
        /** Stores its position with each change. */
        POSITION,
        /** Throws the changes in the binlog away. */
        STREAM,
        /** Applies the changes in the binlog to DuckDB. */
        APPLY,
        /** Writes a snapshot, and then the changes, to Iceberg. */
        LAKE
    }

    private final long expected;
    private final Consumer<List<ChangeEvent<SourceRecord, SourceRecord>>> sink;
    private long records;

    private DebeziumMain(long expected, Consumer<List<ChangeEvent<SourceRecord, SourceRecord>>> sink) {
        this.expected = expected;
        this.sink = sink;
    }

    /** The arguments are the job, the source's port, the state directory, the records to expect, and the threads. */
    public static void main(String[] arguments) throws SQLException {
        Job job = Job.valueOf(arguments[0]);
        Path state = Path.of(arguments[2]);
        long expected = Long.parseLong(arguments[3]);
        DebeziumMain main = new DebeziumMain(
                expected,
                switch (job) {
                    case APPLY -> new DuckDbSink(state)::apply;
                    case LAKE ->
                        new IcebergSink(DebeziumProcess.catalogUrl(Integer.parseInt(arguments[1])), state, expected)
                                ::apply;
                    default -> batch -> {};
                });
        DebeziumEngine<ChangeEvent<SourceRecord, SourceRecord>> engine = DebeziumEngine.create(Connect.class)
                .using(settings(job, arguments[1], state, arguments[4]))
                .notifying(main::handle)
                .build();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> close(engine)));
        engine.run();
    }

    private void handle(
            List<ChangeEvent<SourceRecord, SourceRecord>> batch,
            DebeziumEngine.RecordCommitter<ChangeEvent<SourceRecord, SourceRecord>> committer)
            throws InterruptedException {
        if (batch.isEmpty()) {
            return;
        }
        sink.accept(batch);
        records += batch.size();
        Instant now = Instant.now();
        committer.markProcessed(batch.get(batch.size() - 1));
        committer.markBatchFinished();
        if (records >= expected) {
            System.out.println(DONE + now + " " + records);
        }
    }

    private static Properties settings(Job job, String port, Path state, String threads) {
        Properties settings = new Properties();
        settings.setProperty("name", "benchmark");
        settings.setProperty("topic.prefix", "benchmark");
        settings.setProperty("connector.class", "io.debezium.connector.mysql.MySqlConnector");
        settings.setProperty("database.hostname", MySqlServer.HOST);
        settings.setProperty("database.port", port);
        settings.setProperty("database.user", MySqlServer.USER);
        settings.setProperty("database.password", MySqlServer.PASSWORD);
        settings.setProperty("database.ssl.mode", "disabled");
        settings.setProperty("database.allowPublicKeyRetrieval", "true");
        settings.setProperty("database.connectionTimeZone", "UTC");
        settings.setProperty("database.server.id", "5401");
        settings.setProperty("database.include.list", Source.DATABASE);
        settings.setProperty(
                "offset.storage.file.filename", state.resolve("offsets").toString());
        settings.setProperty("offset.flush.interval.ms", job == Job.POSITION ? "0" : "1000");
        settings.setProperty("schema.history.internal", "io.debezium.storage.file.history.FileSchemaHistory");
        settings.setProperty(
                "schema.history.internal.file.filename",
                state.resolve("history").toString());
        settings.setProperty("schema.history.internal.store.only.captured.databases.ddl", "true");
        settings.setProperty("include.schema.changes", "false");
        settings.setProperty("tombstones.on.delete", "false");
        settings.setProperty("snapshot.mode", job == Job.SNAPSHOT || job == Job.LAKE ? "initial" : "no_data");
        settings.setProperty("snapshot.locking.mode", "none");
        settings.setProperty("snapshot.max.threads", threads);
        settings.setProperty("max.batch.size", "16384");
        settings.setProperty("max.queue.size", "65536");
        settings.setProperty("poll.interval.ms", job == Job.APPLY ? "1" : "5");
        return settings;
    }

    private static void close(DebeziumEngine<?> engine) {
        try {
            engine.close();
        } catch (IOException e) {
            System.err.println("The engine did not close: " + e);
        }
    }
}
