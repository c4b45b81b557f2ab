package dev.sideduck.proxy.cli;

import dev.sideduck.replicator.backup.BackupException;
import dev.sideduck.replicator.backup.Seed;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** A backup on disk. */
record FileSeed(Path path) implements Seed {
    @Override
    public String name() {
        return path.toString();
    }

    @Override
    public InputStream open() throws IOException {
        if (Files.isDirectory(path)) {
            throw new BackupException("it is a folder; give the file that 'sideduck backup' writes without --format");
        } else if (!Files.isReadable(path)) {
            throw new BackupException(Files.exists(path) ? "this user may not read it" : "there is no such file");
        }
        return Files.newInputStream(path);
    }
}
