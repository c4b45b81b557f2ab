package dev.sideduck.replicator.verify;

import dev.sideduck.replicator.apply.WriterCommand;
import dev.sideduck.replicator.batch.TableLayout;
import dev.sideduck.replicator.position.FileOffset;
import dev.sideduck.replicator.source.BinlogStatus;
import dev.sideduck.replicator.tables.TrackedTable;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One try at one live table, tied to the table's definition and to the replication session in which it began. */
record Attempt(
        Verification run,
        TrackedTable table,
        Replication replication,
        SourcePool pool,
        Throttle throttle,
        long bufferBytes) {

    /** A new one at each call, as a layout serves one thread. */
    TableLayout layout() {
        return TableLayout.of(
                Objects.requireNonNull(table.lastSchema()),
                Objects.requireNonNull(table.stored()),
                pool.link().charsets());
    }

    BinlogStatus source() throws SQLException, IOException {
        return pool.line(0).status();
    }

    SourceRows rows() {
        return new SourceRows(pool, throttle, this::layout, bufferBytes);
    }

    void awaitFresh() throws InterruptedException {
        replication.awaitFresh(run, table.name());
    }

    <T> T onWriter(@Nullable FileOffset after, WriterCommand<T> command) throws InterruptedException {
        return replication.call(run, pool.link(), after, command);
    }

    /** Does not wait, so it also works once the run is cancelled. */
    @SuppressWarnings("FutureReturnValueIgnored")
    void onWriterLater(WriterCommand.Action command) {
        pool.link().writer().submit(null, command);
    }
}
