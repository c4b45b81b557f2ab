package dev.sideduck.replicator.binlog;

import dev.sideduck.replicator.bytes.ByteReader;
import dev.sideduck.replicator.position.FileOffset;

/** Follows the file and offset of a dump. Event headers hold only 32 bits of the offset, which wrap at 4 GB. */
final class OffsetTracker {
    private static final long WRAP = 1L << 32;

    private String file = "";
    private long offset;
    private long fileCreated;
    private boolean described;

    void advance(Event event) {
        if (event.type() == EventType.ROTATE) {
            ByteReader in = event.body();
            offset = in.i64();
            file = in.utf8(in.remaining());
            described = false;
            return;
        }
        if (event.type() == EventType.FORMAT_DESCRIPTION) {
            fileCreated = event.seconds();
            described = true;
        }
        // Events that the server makes up may repeat an old offset; only one that was read from the file can wrap.
        boolean madeUp = event.type() == EventType.HEARTBEAT
                || event.type() == EventType.FORMAT_DESCRIPTION
                || event.isArtificial();
        long next = (offset & -WRAP) | event.nextOffset();
        if (next >= offset) {
            offset = next;
        } else if (!madeUp && event.nextOffset() != 0) {
            offset = next + WRAP;
        }
    }

    /** False between a rotation and the new file's description. */
    boolean isDescribed() {
        return described;
    }

    FileOffset at() {
        return new FileOffset(file, offset);
    }

    long fileCreated() {
        return fileCreated;
    }
}
