package dev.sideduck.benchmarks.scenario;

import dev.sideduck.benchmarks.data.Source;
import dev.sideduck.benchmarks.report.Section;
import dev.sideduck.benchmarks.report.Unit;
import dev.sideduck.benchmarks.report.Usage;
import dev.sideduck.testkit.RunSql;
import dev.sideduck.testkit.SameAnswers;
import java.util.function.Consumer;

/**
 * A MySQL replica with parallel workers, no binlog of its own and no flush at commit.
 *
 * @param loader brings a new server to the source's state at {@code start}
 */
record NativeReplica(Source source, Position start, Consumer<Source> loader) {
    static final String NAME = "MySQL replica";

    record Position(String file, String offset) {
        static Position of(Source source) {
            var status =
                    RunSql.rows(source.connection(), "SHOW BINARY LOG STATUS").get(0);
            return new Position(String.valueOf(status.get(0)), String.valueOf(status.get(1)));
        }
    }

    static NativeReplica fromNow(Source source, Consumer<Source> loader) {
        return new NativeReplica(source, Position.of(source), loader);
    }

    void measure(long changes, Section section) throws Exception {
        Position end = Position.of(source);
        try (Source replica = new Source(
                "--server-id=2",
                "--skip-log-bin",
                "--innodb-flush-log-at-trx-commit=0",
                "--replica-parallel-workers=4",
                "--replica-preserve-commit-order=OFF",
                "--replica-checkpoint-period=20")) {
            loader.accept(replica);
            replica.settle();
            replica.server()
                    .administer(
                            "CHANGE MASTER TO %s, MASTER_AUTO_POSITION = 0, MASTER_LOG_FILE = '%s', MASTER_LOG_POS = %s"
                                    .formatted(source.server().asPrimary(), start.file(), start.offset()));
            Usage before = Usage.of(replica.pid());
            String wait = "DO SOURCE_POS_WAIT('%s', %s, %s)"
                    .formatted(end.file(), end.offset(), SidecarDriver.TIMEOUT.toSeconds());
            double seconds = Stopwatch.seconds(() -> replica.execute("START REPLICA", wait));
            section.add(
                    NAME,
                    Unit.ROWS_PER_SECOND,
                    changes / seconds,
                    Usage.of(replica.pid()).since(before));
            SameAnswers comparison = new SameAnswers(source.connection(), replica.connection());
            replica.tables().forEach(table -> comparison.assertSameTable(Source.DATABASE, table));
        }
    }
}
