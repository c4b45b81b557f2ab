package dev.sideduck.proxy.replay;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** The lines of a stream that may be gzipped, in bounded memory. */
final class LogLines {
    private static final int BUFFER_BYTES = 64 << 10;

    private final InputStream in;
    private final byte[] buffer = new byte[BUFFER_BYTES];
    private final ByteArrayOutputStream line = new ByteArrayOutputStream();
    private int position;
    private int limit;
    private long bytesRead;
    private boolean unfinished;

    LogLines(InputStream raw) throws IOException {
        BufferedInputStream buffered = new BufferedInputStream(raw);
        buffered.mark(2);
        boolean gzipped = (buffered.read() | buffered.read() << 8) == GZIPInputStream.GZIP_MAGIC;
        buffered.reset();
        in = gzipped ? new GZIPInputStream(buffered, BUFFER_BYTES) : buffered;
        limit = read();
        position = start().startsWith("\uFEFF") ? 3 : 0;
    }

    /** The beginning of the text, if no line has been read yet. */
    String start() {
        return new String(buffer, position, limit - position, UTF_8);
    }

    long bytesRead() {
        return bytesRead;
    }

    /** The next line without its end, or null. A line of over {@link PendingText#LONGEST} bytes loses its rest. */
    @Nullable
    String next() throws IOException {
        line.reset();
        while (position < limit || fill()) {
            int start = position;
            while (position < limit && buffer[position] != '\n') {
                position++;
            }
            if (line.size() <= PendingText.LONGEST) {
                line.write(buffer, start, position - start);
            }
            if (position < limit) {
                position++;
                return text();
            }
        }
        return line.size() == 0 ? null : text();
    }

    private String text() {
        String text = line.toString(UTF_8);
        if (line.size() > PendingText.LONGEST) {
            return text + PendingText.LOST;
        }
        return text.endsWith("\r") ? text.substring(0, text.length() - 1) : text;
    }

    private boolean fill() throws IOException {
        bytesRead += limit;
        position = 0;
        limit = read();
        return limit > 0;
    }

    /** Fills the buffer. A gzip file that is still being written ends where it can no longer be read. */
    private int read() throws IOException {
        int filled = 0;
        try {
            while (filled < buffer.length) {
                int count = in.read(buffer, filled, buffer.length - filled);
                if (count < 0) {
                    break;
                }
                filled += count;
            }
        } catch (EOFException e) {
            unfinished = true;
        }
        return filled;
    }

    boolean isUnfinished() {
        return unfinished;
    }
}
