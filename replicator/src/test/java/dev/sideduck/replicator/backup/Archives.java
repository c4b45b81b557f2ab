package dev.sideduck.replicator.backup;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.replicator.ReplicationListener;
import dev.sideduck.replicator.Sidecar;
import dev.sideduck.testkit.MySqlServer;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;

/** Backups held in memory. */
public final class Archives {
    /** Opens a seed's stream. */
    interface Opener {
        InputStream open() throws IOException;
    }

    private Archives() {}

    public static byte[] of(Sidecar sidecar, BackupFormat format) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try {
            sidecar.replicator().backups().write(format, bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    /** Checks that a sidecar that starts from the backup ends equal to the source, without copying a row from it. */
    public static void assertSeeds(byte[] archive, MySqlServer server, String database) {
        AtomicLong copied = new AtomicLong();
        ReplicationListener listener = new ReplicationListener() {
            @Override
            public void rowsApplied(Operation operation, long rows) {
                copied.addAndGet(operation == Operation.COPY ? rows : 0);
            }
        };
        try (Sidecar seeded = new Sidecar(server, database)
                .listener(listener)
                .seed(seed(archive))
                .start()) {
            seeded.assertEqual();
            assertThat(copied).hasValue(0);
        }
    }

    public static Seed seed(byte[] archive) {
        return seed(() -> new ByteArrayInputStream(archive));
    }

    static Seed seed(Opener opener) {
        return new Seed() {
            @Override
            public String name() {
                return "memory";
            }

            @Override
            public InputStream open() throws IOException {
                return opener.open();
            }
        };
    }

    static Manifest unpack(byte[] archive, Path folder) throws IOException {
        try (ArchiveReader reader = new ArchiveReader(new ByteArrayInputStream(archive))) {
            reader.unpack(folder);
            return reader.manifest();
        }
    }

    /** A sound ZIP file with another manifest. */
    static byte[] withManifest(byte[] archive, UnaryOperator<String> edit) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipInputStream in = new ZipInputStream(new ByteArrayInputStream(archive));
                ZipOutputStream out = new ZipOutputStream(bytes)) {
            for (ZipEntry entry; (entry = in.getNextEntry()) != null; ) {
                out.putNextEntry(new ZipEntry(entry.getName()));
                byte[] content = in.readAllBytes();
                out.write(
                        entry.getName().equals(ManifestJson.FILE)
                                ? edit.apply(new String(content, StandardCharsets.UTF_8))
                                        .getBytes(StandardCharsets.UTF_8)
                                : content);
            }
        }
        return bytes.toByteArray();
    }

    /** The files in a data directory beside the database and its lock. */
    static List<Path> residue(Sidecar sidecar) {
        try (Stream<Path> all = Files.walk(sidecar.dataDirectory())) {
            return all.map(sidecar.dataDirectory()::relativize)
                    .filter(path -> path.getNameCount() > 1)
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
