package dev.sideduck.replicator.binlog;

import dev.sideduck.replicator.bytes.ByteReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/**
 * One binlog event, without its checksum.
 *
 * @param nextOffset the low 32 bits of the offset after it; 0 for an event that is in no file
 * @param rest what follows {@code bytes} in an event too large to hold; null if the event is whole
 */
record Event(
        long seconds,
        int type,
        long serverId,
        long nextOffset,
        int flags,
        long length,
        byte[] bytes,
        int end,
        @Nullable InputStream rest) {
    static final int HEADER_LENGTH = 19;

    private static final int THREAD_SPECIFIC = 0x04;
    private static final int ARTIFICIAL = 0x20;
    private static final int IGNORABLE = 0x80;

    static Event of(byte[] bytes, int end, @Nullable InputStream rest) {
        ByteReader header = new ByteReader(bytes, 0, end);
        long seconds = header.unsigned(4);
        int type = header.u8();
        long serverId = header.unsigned(4);
        long length = header.unsigned(4);
        return new Event(seconds, type, serverId, header.unsigned(4), header.u16(), length, bytes, end, rest);
    }

    ByteReader body() {
        return new ByteReader(bytes, HEADER_LENGTH, end);
    }

    boolean isWhole() {
        return rest == null;
    }

    void skipRest() throws IOException {
        if (rest != null) {
            rest.transferTo(OutputStream.nullOutputStream());
        }
    }

    boolean usesTemporaryTable() {
        return (flags & THREAD_SPECIFIC) != 0;
    }

    boolean isArtificial() {
        return (flags & ARTIFICIAL) != 0;
    }

    boolean isIgnorable() {
        return (flags & IGNORABLE) != 0;
    }
}
