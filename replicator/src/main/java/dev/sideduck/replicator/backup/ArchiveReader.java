package dev.sideduck.replicator.backup;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a backup from front to back, and checks each file's name, length and checksum. A stream that ends early throws
 * an {@link EOFException}, and a damaged one a {@link BackupException}.
 */
final class ArchiveReader implements AutoCloseable {
    private static final int LONGEST_MANIFEST = 64 << 20;

    private final ZipInputStream zip;
    private final byte[] buffer = new byte[64 << 10];
    private @Nullable Manifest manifest;

    ArchiveReader(InputStream in) {
        zip = new ZipInputStream(new BufferedInputStream(in, buffer.length));
    }

    Manifest manifest() throws IOException {
        if (manifest == null) {
            try {
                ZipEntry first = zip.getNextEntry();
                if (first == null || !first.getName().equals(ManifestJson.FILE)) {
                    throw ManifestJson.notOurs(null);
                }
                manifest = ManifestJson.read(zip.readNBytes(LONGEST_MANIFEST));
            } catch (ZipException | IllegalArgumentException e) {
                throw damaged(ManifestJson.FILE, e);
            }
        }
        return manifest;
    }

    /** Writes the tables' files, and then the manifest. */
    void unpack(Path folder) throws IOException {
        for (Manifest.Table table : manifest().tables()) {
            Path file = folder.resolve(table.file());
            Files.createDirectories(file.getParent());
            try (OutputStream out = Files.newOutputStream(file)) {
                copy(table, out);
            }
        }
        Files.createDirectories(folder);
        Files.write(folder.resolve(ManifestJson.FILE), ManifestJson.write(manifest()));
    }

    /** Reads all files only to check them. */
    void check() throws IOException {
        for (Manifest.Table table : manifest().tables()) {
            copy(table, OutputStream.nullOutputStream());
        }
    }

    private void copy(Manifest.Table table, OutputStream out) throws IOException {
        try {
            ZipEntry entry = zip.getNextEntry();
            if (entry == null) {
                throw new EOFException("it ends before " + table.file());
            }
            long left = table.bytes();
            for (int length; left >= 0 && (length = zip.read(buffer)) >= 0; left -= length) {
                out.write(buffer, 0, length);
            }
            if (left != 0 || !entry.getName().equals(table.file())) {
                throw new ZipException("it is not what the manifest lists");
            }
        } catch (ZipException | IllegalArgumentException e) {
            throw damaged(table.file(), e);
        } catch (EOFException e) {
            throw new EOFException("it is cut short, at " + table.file());
        }
    }

    private static BackupException damaged(String file, Exception cause) {
        return new BackupException("it is damaged in " + file + " (" + cause.getMessage() + ")", cause);
    }

    @Override
    public void close() throws IOException {
        zip.close();
    }
}
