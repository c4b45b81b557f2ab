package dev.sideduck.replicator.store;

import dev.sideduck.replicator.DuckSql;
import dev.sideduck.replicator.SetupException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;

/** The folder that holds the copy, locked against other processes. */
public final class DataDirectory implements AutoCloseable {
    private final Path path;
    private final FileChannel lock;

    private DataDirectory(Path path, FileChannel lock) {
        this.path = path;
        this.lock = lock;
    }

    public static DataDirectory lock(Path path) {
        try {
            Files.createDirectories(path);
            FileChannel channel =
                    FileChannel.open(path.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            if (!tryLock(channel)) {
                channel.close();
                throw new SetupException("Another Sideduck is using the data directory " + path
                        + ". Stop it, or give this one its own --data.");
            }
            DataDirectory directory = new DataDirectory(path.toAbsolutePath(), channel);
            Folders.delete(directory.scratch());
            return directory;
        } catch (IOException e) {
            throw new SetupException(
                    "Cannot write to the data directory " + path + " (" + e + "). Give a writable folder as --data.",
                    e);
        }
    }

    private static boolean tryLock(FileChannel channel) throws IOException {
        try {
            return channel.tryLock() != null;
        } catch (OverlappingFileLockException heldInThisProcess) {
            return false;
        }
    }

    public Path databaseFile() {
        return path.resolve(DuckSql.DATABASE + ".duckdb");
    }

    /** Where DuckDB spills, and the only folder in which it may use other files. It is emptied with each new lock. */
    public Path scratch() {
        return path.resolve(databaseFile().getFileName() + ".tmp");
    }

    Path walFile() {
        return path.resolve(databaseFile().getFileName() + ".wal");
    }

    private List<Path> files() {
        return List.of(walFile(), databaseFile());
    }

    public long bytes() {
        return files().stream().mapToLong(file -> file.toFile().length()).sum();
    }

    /** Takes another directory's database in place of its own. Both must be closed, the other after a checkpoint. */
    void replaceWith(DataDirectory other) throws IOException {
        Files.deleteIfExists(walFile());
        Files.move(other.databaseFile(), databaseFile(), StandardCopyOption.ATOMIC_MOVE);
    }

    /** Moves the database out of the way, and returns the folder that now holds it. */
    Path setAside() throws IOException {
        Path folder = Files.createTempDirectory(path, "damaged-");
        for (Path file : files()) {
            if (Files.exists(file)) {
                Files.move(file, folder.resolve(file.getFileName()));
            }
        }
        return folder;
    }

    @Override
    public void close() {
        try {
            lock.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
