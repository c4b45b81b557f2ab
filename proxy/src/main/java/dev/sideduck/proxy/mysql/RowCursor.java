package dev.sideduck.proxy.mysql;

import dev.sideduck.protocol.mysql.PacketWriter;
import dev.sideduck.proxy.query.execution.Cancellation;
import dev.sideduck.proxy.result.DisplaySettings;
import dev.sideduck.proxy.result.RowPayloads;
import dev.sideduck.proxy.result.Rows;
import io.netty.buffer.ByteBuf;
import org.jspecify.annotations.Nullable;

/** A place in a result. */
final class RowCursor implements AutoCloseable {
    private final Rows rows;
    private final DisplaySettings format;
    private final Cancellation cancellation;
    private @Nullable RowPayloads batch;
    private int position;
    private long sent;

    RowCursor(Rows rows, DisplaySettings format, Cancellation cancellation) {
        this.rows = rows;
        this.format = format;
        this.cancellation = cancellation;
    }

    long sent() {
        return sent;
    }

    void keepAlive() {
        rows.keepAlive();
    }

    /** May be called from any thread. */
    void cancel() {
        cancellation.cancel();
    }

    /** Writes up to this many rows. False once the result has run out. */
    boolean write(PacketWriter writer, long limit, boolean binary) {
        for (long left = limit; left > 0; ) {
            RowPayloads current = batch;
            if (current == null || position == current.size()) {
                current = batch = rows.next(format);
                position = 0;
            }
            if (current == null) {
                return false;
            }
            int count = (int) Math.min(left, current.size() - position);
            write(writer, current, position, position + count, binary);
            position += count;
            sent += count;
            left -= count;
        }
        return true;
    }

    private static void write(PacketWriter writer, RowPayloads batch, int from, int to, boolean binary) {
        for (int row = from; row < to; row++) {
            ByteBuf out = writer.begin();
            batch.write(row, binary, out);
            writer.end(out);
        }
    }

    @Override
    public void close() {
        rows.close();
    }
}
