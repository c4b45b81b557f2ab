package dev.sideduck.replicator.binlog;

import dev.sideduck.replicator.bytes.ByteReader;

/**
 * One binlog event, without its checksum.
 *
 * @param nextOffset the low 32 bits of the offset after it; 0 for an event that is in no file
 */
record Event(long seconds, int type, long serverId, long nextOffset, int flags, byte[] bytes, int start, int end) {
    static final int HEADER_LENGTH = 19;

    private static final int THREAD_SPECIFIC = 0x04;
    private static final int ARTIFICIAL = 0x20;
    private static final int IGNORABLE = 0x80;

    static Event of(byte[] bytes, int start, int end) {
        ByteReader header = new ByteReader(bytes, start, end);
        long seconds = header.unsigned(4);
        int type = header.u8();
        long serverId = header.unsigned(4);
        header.skip(4);
        return new Event(seconds, type, serverId, header.unsigned(4), header.u16(), bytes, start, end);
    }

    ByteReader body() {
        return new ByteReader(bytes, start + HEADER_LENGTH, end);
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
