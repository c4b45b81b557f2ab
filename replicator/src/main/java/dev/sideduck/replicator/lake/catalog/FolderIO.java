package dev.sideduck.replicator.lake.catalog;

import java.io.BufferedOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.iceberg.io.SeekableInputStream;
import org.apache.iceberg.io.SupportsPrefixOperations;

/** Iceberg's access to local files. A file is on disk, with its name, once its stream is closed. */
public final class FolderIO implements SupportsPrefixOperations {
    private static final long serialVersionUID = 1;

    static Path path(String location) {
        return Path.of(location.replaceFirst("^file:(//)?", ""));
    }

    /** The rows are guarded by grants in MySQL, so a new lake is closed to others. A folder that exists keeps its rights. */
    static void createRoot(String location) {
        try {
            if (!Files.isDirectory(path(location))) {
                Files.setPosixFilePermissions(
                        Files.createDirectories(path(location)), PosixFilePermissions.fromString("rwx------"));
            }
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot create the folder " + path(location) + " (" + e + ")", e);
        }
    }

    /** Forces a file, or the names in a folder, to disk. */
    public static void force(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path)) {
            channel.force(true);
        }
    }

    @Override
    public InputFile newInputFile(String location) {
        return new Input(
                location, org.apache.iceberg.Files.localInput(path(location).toFile()));
    }

    @Override
    public OutputFile newOutputFile(String location) {
        return new Output(location);
    }

    @Override
    public void deleteFile(String location) {
        try {
            Files.deleteIfExists(path(location));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public Iterable<FileInfo> listPrefix(String prefix) {
        try (Stream<Path> all = Files.walk(path(prefix))) {
            return all.map(Path::toFile)
                    .filter(File::isFile)
                    .map(file -> new FileInfo("file://" + file, file.length(), file.lastModified()))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void deletePrefix(String prefix) {
        listPrefix(prefix).forEach(file -> deleteFile(file.location()));
    }

    @Override
    public Map<String, String> properties() {
        return Map.of();
    }

    /** Catalogs compare locations as text, and Iceberg's own local file forgets the scheme. */
    private record Input(@Override String location, InputFile local) implements InputFile {
        @Override
        public long getLength() {
            return local.getLength();
        }

        @Override
        public SeekableInputStream newStream() {
            return local.newStream();
        }

        @Override
        public boolean exists() {
            return local.exists();
        }
    }

    private record Output(@Override String location) implements OutputFile {
        @Override
        public PositionOutputStream create() {
            return open(StandardOpenOption.CREATE_NEW);
        }

        @Override
        public PositionOutputStream createOrOverwrite() {
            return open(StandardOpenOption.CREATE);
        }

        private PositionOutputStream open(StandardOpenOption creation) {
            Path file = path(location);
            try {
                Path folder = Files.createDirectories(Objects.requireNonNull(file.getParent()));
                return new ForcedStream(
                        FileChannel.open(
                                file, creation, StandardOpenOption.WRITE, StandardOpenOption.TRUNCATE_EXISTING),
                        folder);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        @Override
        public InputFile toInputFile() {
            return new FolderIO().newInputFile(location);
        }
    }

    private static final class ForcedStream extends PositionOutputStream {
        private final FileChannel channel;
        private final Path folder;
        private final OutputStream out;
        private long position;

        ForcedStream(FileChannel channel, Path folder) {
            this.channel = channel;
            this.folder = folder;
            this.out = new BufferedOutputStream(Channels.newOutputStream(channel), 1 << 16);
        }

        @Override
        public long getPos() {
            return position;
        }

        @Override
        public void write(int value) throws IOException {
            out.write(value);
            position++;
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            out.write(bytes, offset, length);
            position += length;
        }

        @Override
        public void close() throws IOException {
            if (channel.isOpen()) {
                try (channel) {
                    out.flush();
                    channel.force(true);
                    force(folder);
                }
            }
        }
    }
}
