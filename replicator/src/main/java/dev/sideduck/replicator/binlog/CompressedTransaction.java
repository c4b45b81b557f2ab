package dev.sideduck.replicator.binlog;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.sideduck.replicator.bytes.ByteReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The events inside a Transaction_payload event, unpacked one at a time. */
final class CompressedTransaction implements AutoCloseable {
    private static final int END_OF_FIELDS = 0;
    private static final int ALGORITHM_FIELD = 2;
    private static final int ZSTD = 0;
    private static final int LENGTH_OFFSET = 9;

    private final InputStream events;

    CompressedTransaction(Event payload) throws IOException {
        ByteReader in = payload.body();
        boolean zstd = false;
        for (long field = in.packed(); field != END_OF_FIELDS; field = in.packed()) {
            int value = in.skip(in.packedLength());
            zstd |= field == ALGORITHM_FIELD && in.array()[value] == ZSTD;
        }
        InputStream raw = new ByteArrayInputStream(in.array(), in.position(), in.remaining());
        events = zstd ? new ZstdInputStreamNoFinalizer(raw) : raw;
    }

    @Nullable
    Event next() throws IOException {
        byte[] header = events.readNBytes(Event.HEADER_LENGTH);
        if (header.length == 0) {
            return null;
        }
        byte[] event =
                Arrays.copyOf(header, new ByteReader(header).seek(LENGTH_OFFSET).i32());
        int bodyLength = event.length - header.length;
        if (events.readNBytes(event, header.length, bodyLength) < bodyLength) {
            throw new DamagedBinlogException("a compressed transaction ends early", null);
        }
        return Event.of(event, 0, event.length);
    }

    @Override
    public void close() throws IOException {
        events.close();
    }
}
