package dev.sideduck.replicator.backup;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Writes a backup as a ZIP file: the manifest, then the files in its order. Parquet is compressed already. */
final class ArchiveWriter extends ZipOutputStream {
    ArchiveWriter(OutputStream target) throws IOException {
        super(target);
        buf = new byte[64 << 10];
        setLevel(Deflater.NO_COMPRESSION);
        putNextEntry(new ZipEntry(ManifestJson.FILE));
    }

    /** Sends white space ahead of the manifest, so that clients and proxies can tell a slow backup from a dead one. */
    void showLife() throws IOException {
        write('\n');
        for (int length; (length = def.deflate(buf, 0, buf.length, Deflater.SYNC_FLUSH)) > 0; ) {
            out.write(buf, 0, length);
        }
        flush();
    }

    void writeBackup(Manifest manifest, Path folder) throws IOException {
        write(ManifestJson.write(manifest));
        for (Manifest.Table table : manifest.tables()) {
            putNextEntry(new ZipEntry(table.file()));
            Files.copy(folder.resolve(table.file()), this);
        }
        finish();
    }

    /** Gives the reason, and leaves the archive without its end. */
    void writeFailure(String reason) throws IOException {
        write(ManifestJson.writeFailure(reason));
        closeEntry();
        flush();
    }

    /** Leaves the target open, and adds nothing that would make a broken archive look whole. */
    @Override
    public void close() {
        def.end();
    }
}
