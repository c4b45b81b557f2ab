package dev.sideduck.replicator.types;

import dev.sideduck.replicator.bytes.ByteReader;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;

/** MariaDB's framing of compressed events and columns: a header byte, the original length, then deflate. */
public final class MariaDbZlib {
    private static final int LENGTH_SIZE_MASK = 0x07;
    private static final int NO_WRAPPER = 0x08;

    private MariaDbZlib() {}

    /** Inflates all that is left in the reader. */
    public static byte[] inflate(ByteReader in) {
        int header = in.u8();
        byte[] original = new byte[(int) in.bigEndian(header & LENGTH_SIZE_MASK)];
        Inflater inflater = new Inflater((header & NO_WRAPPER) != 0);
        try {
            inflater.setInput(in.array(), in.position(), in.remaining());
            if (inflater.inflate(original) != original.length) {
                throw new DataFormatException("it ends early");
            }
            return original;
        } catch (DataFormatException e) {
            throw new UndecodableException("compressed data in the binlog is damaged", e);
        } finally {
            inflater.end();
        }
    }
}
