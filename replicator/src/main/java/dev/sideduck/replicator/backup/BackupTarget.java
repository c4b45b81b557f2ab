package dev.sideduck.replicator.backup;

import dev.sideduck.replicator.SetupException;
import dev.sideduck.replicator.store.Folders;
import dev.sideduck.replicator.store.PrivateFiles;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Objects;
import java.util.stream.Stream;
import java.util.zip.ZipFile;

/** The file or folder that a downloaded backup goes to. It gets its name only once it is whole, checked and on disk. */
public final class BackupTarget implements AutoCloseable {
    private final Path path;
    private final Path partial;
    private final BackupFormat format;
    private final Thread onExit;

    /** Throws a {@link SetupException} if the path is taken or cannot be written. */
    public BackupTarget(Path path, BackupFormat format) {
        this.path = path.toAbsolutePath().normalize();
        this.partial = this.path.resolveSibling(this.path.getFileName() + ".partial");
        this.format = format;
        String[] contents = path.toFile().list();
        if (Files.exists(path) && !(format == BackupFormat.PARQUET && contents != null && contents.length == 0)) {
            throw new SetupException(path + " exists already. Give the backup a new name.");
        }
        try {
            Files.createDirectories(Objects.requireNonNull(partial.getParent()));
            Folders.delete(partial);
            if (format == BackupFormat.PARQUET) {
                PrivateFiles.createFolder(partial);
            } else {
                PrivateFiles.createFile(partial);
            }
        } catch (IOException e) {
            throw new SetupException("Cannot write " + partial + " (" + e + "). Give a path in a writable folder.", e);
        }
        onExit = new Thread(() -> Folders.delete(partial));
        Runtime.getRuntime().addShutdownHook(onExit);
    }

    /** Throws a {@link SetupException}, and leaves nothing, unless all of the backup arrives unharmed. */
    public Manifest save(InputStream network) {
        InputStream download = namingBreaks(network);
        try {
            Manifest manifest = format == BackupFormat.PARQUET ? unpack(download) : copy(download);
            try (Stream<Path> all = Files.walk(partial)) {
                for (Path file : all.filter(Files::isRegularFile).toList()) {
                    try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
                        channel.force(true);
                    }
                    PrivateFiles.restrict(file);
                }
            }
            Files.move(partial, path, StandardCopyOption.ATOMIC_MOVE);
            return manifest;
        } catch (IOException e) {
            throw new SetupException("No backup was written: " + e.getMessage(), e);
        }
    }

    /** Deletes a saved backup. */
    public static void delete(Path path) {
        Folders.delete(path);
    }

    /** The JDK's words for a lost connection, such as "Premature EOF", do not say which end failed. */
    private static InputStream namingBreaks(InputStream network) {
        return new FilterInputStream(network) {
            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                try {
                    return super.read(into, offset, length);
                } catch (IOException e) {
                    throw new IOException(
                            "the download broke off (" + e.getMessage()
                                    + "); check that the sidecar still runs, and try again",
                            e);
                }
            }
        };
    }

    private Manifest unpack(InputStream download) throws IOException {
        try (ArchiveReader archive = new ArchiveReader(download)) {
            archive.unpack(partial);
            return archive.manifest();
        }
    }

    private Manifest copy(InputStream download) throws IOException {
        try (OutputStream out = Files.newOutputStream(partial)) {
            download.transferTo(out);
        } catch (IOException broken) {
            throw explain(broken);
        }
        try (ArchiveReader archive = new ArchiveReader(Files.newInputStream(partial))) {
            archive.check();
            // Other tools read the index at the file's end, which opening it checks.
            new ZipFile(partial.toFile()).close();
            return archive.manifest();
        }
    }

    /** A sidecar that gives up says why before it breaks the connection. */
    private IOException explain(IOException broken) {
        try (ArchiveReader archive = new ArchiveReader(Files.newInputStream(partial))) {
            archive.manifest();
            return broken;
        } catch (IOException e) {
            return e instanceof BackupException && partial.toFile().length() > 0 ? e : broken;
        }
    }

    @Override
    public void close() {
        Folders.delete(partial);
        Runtime.getRuntime().removeShutdownHook(onExit);
    }
}
