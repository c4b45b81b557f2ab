package dev.sideduck.replicator.store;

import dev.sideduck.replicator.DuckSql;
import dev.sideduck.replicator.SetupException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.Stream;

/** The folder that holds the copy, locked against other processes and closed to other users. */
public final class DataDirectory implements AutoCloseable {
    private static final String LOCK = "lock";
    private static final String DATABASE_FILE = DuckSql.DATABASE + ".duckdb";
    private static final String DAMAGED = "damaged-";
    private static final String INNER = "sideduck-private";

    private final Path path;
    private final FileChannel lock;
    private volatile int mostColumns;

    private DataDirectory(Path path, FileChannel lock) {
        this.path = path;
        this.lock = lock;
    }

    public static DataDirectory lock(Path path) {
        try {
            Files.createDirectories(path);
            FileChannel channel =
                    FileChannel.open(path.resolve(LOCK), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            if (!tryLock(channel)) {
                channel.close();
                throw new SetupException("Another Sideduck is using the data directory " + path
                        + ". Stop it, or give this one its own --data.");
            }
            DataDirectory directory = new DataDirectory(closeToOthers(path.toAbsolutePath()), channel);
            Folders.delete(directory.scratch());
            directory.mostColumns = (int) directory.columnsFile().toFile().length();
            return directory;
        } catch (IOException e) {
            throw new SetupException(
                    "Cannot write to the data directory " + path + " (" + e + "). Give a writable folder as --data.",
                    e);
        }
    }

    /**
     * Returns the folder for the files. DuckDB creates them under the umask, which Java cannot set, so it is the folder
     * that must keep others out. One that has other uses or another owner, such as a volume's root, gets a folder inside.
     */
    private static Path closeToOthers(Path path) throws IOException {
        List<Path> entries;
        try (Stream<Path> all = Files.list(path)) {
            entries = all.toList();
        }
        Path inner = path.resolve(INNER);
        boolean mayRestrict = Files.getOwner(path).equals(Files.getOwner(path.resolve(LOCK)))
                && entries.stream()
                        .allMatch(entry -> isStored(entry) || entry.endsWith(LOCK) || entry.endsWith("lost+found"));
        if (!entries.contains(inner) && (mayRestrict || PrivateFiles.isRestricted(path))) {
            PrivateFiles.restrict(path);
            return path;
        }
        PrivateFiles.restrict(Files.createDirectories(inner));
        for (Path entry : entries) {
            if (isStored(entry) && !Files.isSymbolicLink(entry)) {
                Files.move(entry, inner.resolve(entry.getFileName()));
            }
        }
        if (!Files.isSymbolicLink(path.resolve(DATABASE_FILE))) {
            Files.createSymbolicLink(path.resolve(DATABASE_FILE), Path.of(INNER, DATABASE_FILE));
        }
        return inner;
    }

    private static boolean isStored(Path entry) {
        String name = entry.getFileName().toString();
        return name.startsWith(DATABASE_FILE) || name.startsWith(DAMAGED);
    }

    private static boolean tryLock(FileChannel channel) throws IOException {
        try {
            return channel.tryLock() != null;
        } catch (OverlappingFileLockException heldInThisProcess) {
            return false;
        }
    }

    public Path databaseFile() {
        return path.resolve(DATABASE_FILE);
    }

    /** Where DuckDB spills, and may use other files. It is emptied with each new lock. */
    public Path scratch() {
        return path.resolve(databaseFile().getFileName() + ".tmp");
    }

    /** The lake's local files, which DuckDB may use too. All of them can be made again. */
    public Path lake() {
        return path.resolve(DATABASE_FILE + ".lake");
    }

    /** The width of the widest table. It is kept beside the database, as it must be known before the log is replayed. */
    int mostColumns() {
        return mostColumns;
    }

    // As the length of a file, which no crash can leave unreadable.
    void setMostColumns(int columns) {
        try (RandomAccessFile file = new RandomAccessFile(columnsFile().toFile(), "rw")) {
            file.setLength(columns);
            PrivateFiles.restrict(columnsFile());
            mostColumns = columns;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Path columnsFile() {
        return path.resolve(DATABASE_FILE + ".columns");
    }

    Path walFile() {
        return path.resolve(databaseFile().getFileName() + ".wal");
    }

    private List<Path> files() {
        return List.of(walFile(), databaseFile());
    }

    long freeBytes() {
        return path.toFile().getUsableSpace();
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
        Path folder = Files.createTempDirectory(path, DAMAGED);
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
