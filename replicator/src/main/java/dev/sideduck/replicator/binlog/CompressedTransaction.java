package dev.sideduck.replicator.binlog;

import com.github.luben.zstd.ZstdIOException;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.sideduck.replicator.bytes.ByteReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.io.SequenceInputStream;
import org.jspecify.annotations.Nullable;

/**
 * The events inside a Transaction_payload event, unpacked one at a time.
 *
 * @see <a href="https://dev.mysql.com/doc/refman/8.4/en/binary-log-transaction-compression.html">Transaction compression</a>
 */
final class CompressedTransaction implements AutoCloseable {
    private static final int END_OF_FIELDS = 0;
    private static final int ALGORITHM_FIELD = 2;
    private static final int ZSTD = 0;

    private final PushbackInputStream events;
    private final EventReader reader;

    CompressedTransaction(Event payload, EventReader reader) throws IOException {
        ByteReader in = payload.body();
        boolean zstd = false;
        for (long field = in.packed(); field != END_OF_FIELDS; field = in.packed()) {
            int value = in.skip(in.packedLength());
            zstd |= field == ALGORITHM_FIELD && in.array()[value] == ZSTD;
        }
        InputStream head = new ByteArrayInputStream(in.array(), in.position(), in.remaining());
        InputStream raw = payload.rest() == null ? head : new SequenceInputStream(head, payload.rest());
        events = new PushbackInputStream(zstd ? new ZstdInputStreamNoFinalizer(raw) : raw);
        this.reader = reader;
    }

    /** Of an event over the limit, only the beginning. */
    @Nullable
    Event next() throws IOException, InterruptedException {
        try {
            Event event = reader.read(events);
            if (event != null) {
                event.skipRest();
                // The checksum of a large payload comes at its end, and has to hold before the commit is handed on.
                int following = events.read();
                if (following >= 0) {
                    events.unread(following);
                }
            }
            return event;
        } catch (ZstdIOException e) {
            throw new DamagedBinlogException("a compressed transaction cannot be unpacked", e);
        }
    }

    @Override
    public void close() throws IOException {
        events.close();
    }
}
