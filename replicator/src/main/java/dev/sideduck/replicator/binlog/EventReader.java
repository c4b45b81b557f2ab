package dev.sideduck.replicator.binlog;

import dev.sideduck.replicator.bytes.ByteReader;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * Reads events and verifies their checksums. Of an event over the limit it holds only the beginning.
 *
 * @see <a href="https://dev.mysql.com/doc/dev/mysql-server/latest/page_protocol_replication_binlog_event.html">Binlog events</a>
 */
final class EventReader {
    private static final int TYPE_OFFSET = 4;
    private static final int LENGTH_OFFSET = 9;
    private static final int CHECKSUM_LENGTH = 4;
    /** Room for the fields that open any event. */
    private static final int HEAD_LENGTH = 1024;

    /** Holds the reader back until the events before a large one have left the memory. */
    interface Gate {
        void awaitRoom() throws InterruptedException;
    }

    private final long maxBytes;
    private final Gate gate;
    private final byte[] header = new byte[Event.HEADER_LENGTH];
    private final CRC32 crc = new CRC32();
    private boolean checksummed;

    /** An update may take twice {@code maxBytes}. {@code checksummed} holds until a format description says otherwise. */
    EventReader(long maxBytes, boolean checksummed, Gate gate) {
        this.gate = gate;
        this.maxBytes = Math.max(2 * HEAD_LENGTH, Math.min(maxBytes, Integer.MAX_VALUE / 4));
        this.checksummed = checksummed;
    }

    /** Null at the end of the input. The {@link Event#rest} of an event must be used up before the next is read. */
    @Nullable
    Event read(InputStream in) throws IOException, InterruptedException {
        int count = in.readNBytes(header, 0, header.length);
        if (count == 0) {
            return null;
        }
        long length = new ByteReader(header).seek(LENGTH_OFFSET).unsigned(4);
        int trailer = checksummed ? CHECKSUM_LENGTH : 0;
        if (count < header.length || length < header.length + trailer) {
            throw new DamagedBinlogException("an event is shorter than its header", null);
        }
        boolean fits = length <= maxBytes * EventType.imagesPerRow(header[TYPE_OFFSET] & 0xff);
        if (fits && length > maxBytes / 2) {
            gate.awaitRoom();
        }
        byte[] bytes = Arrays.copyOf(header, fits ? (int) length : HEAD_LENGTH);
        readFully(in, bytes, header.length);
        crc.reset();
        if (bytes.length < length) {
            crc.update(bytes);
            return Event.of(bytes, bytes.length, new Rest(in, length - bytes.length - trailer));
        } else if (header[TYPE_OFFSET] == EventType.FORMAT_DESCRIPTION) {
            // It names the algorithm for its file, just before a checksum that the server may have outdated.
            checksummed = bytes[bytes.length - CHECKSUM_LENGTH - 1] != 0;
        } else if (checksummed) {
            crc.update(bytes, 0, bytes.length - trailer);
            verify(bytes);
        }
        return Event.of(bytes, bytes.length - trailer, null);
    }

    private void verify(byte[] endsInChecksum) throws DamagedBinlogException {
        if ((int) crc.getValue()
                != new ByteReader(endsInChecksum)
                        .seek(endsInChecksum.length - CHECKSUM_LENGTH)
                        .i32()) {
            throw new DamagedBinlogException("an event fails its checksum", null);
        }
    }

    private static void readFully(InputStream in, byte[] bytes, int from) throws IOException {
        if (in.readNBytes(bytes, from, bytes.length - from) < bytes.length - from) {
            throw endsEarly();
        }
    }

    private static DamagedBinlogException endsEarly() {
        return new DamagedBinlogException("an event is shorter than its header says", null);
    }

    /** The unread part of a large event. It gives out its last bytes only if the checksum holds. */
    private final class Rest extends InputStream {
        private final InputStream in;
        private long left;

        Rest(InputStream in, long length) {
            this.in = in;
            this.left = length;
        }

        @Override
        public int read() throws IOException {
            byte[] one = readNBytes(1);
            return one.length == 0 ? -1 : one[0] & 0xff;
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            if (left == 0) {
                return -1;
            }
            int count = in.read(bytes, offset, (int) Math.min(length, left));
            if (count < 0) {
                throw endsEarly();
            }
            crc.update(bytes, offset, count);
            left -= count;
            if (left == 0 && checksummed) {
                byte[] checksum = new byte[CHECKSUM_LENGTH];
                readFully(in, checksum, 0);
                verify(checksum);
            }
            return count;
        }
    }
}
