package dev.sideduck.proxy.temporary;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.arrow.memory.BufferAllocator;

/** The disk space that the temporary tables of all connections share. Safe for use by many threads. */
public final class TemporarySpace {
    private static final int MOST_FILES = 2048;

    private final Path directory;
    private final BufferAllocator allocator;
    private final AtomicInteger files = new AtomicInteger();
    private final AtomicLong bytes = new AtomicLong();

    public TemporarySpace(Path directory, BufferAllocator allocator) {
        this.directory = directory;
        this.allocator = allocator;
    }

    BufferAllocator allocator() {
        return allocator;
    }

    /** On Unix the file loses its name at once, so that a crash leaves nothing behind. */
    FileChannel open() throws IOException {
        if (files.get() >= MOST_FILES) {
            throw full("all connections together may fill " + MOST_FILES + " of them; drop some");
        }
        FileChannel file = FileChannel.open(
                directory.resolve("temporary-" + UUID.randomUUID()),
                StandardOpenOption.CREATE_NEW,
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
        files.incrementAndGet();
        return file;
    }

    void grew(long more) {
        if (3 * bytes.addAndGet(more) > directory.toFile().getUsableSpace()) {
            throw full("they may take a quarter of the free space in data_dir; drop some, or enlarge the disk");
        }
    }

    void closed(long size) {
        files.decrementAndGet();
        bytes.addAndGet(-size);
    }

    static QueryException full(String why) {
        return new QueryException(ErrorCode.TABLE_FULL, "There is no room for this temporary table: " + why);
    }
}
