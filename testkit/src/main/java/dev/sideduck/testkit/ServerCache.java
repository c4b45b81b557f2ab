package dev.sideduck.testkit;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Where unpacked servers and their initial data directories are kept between runs. */
final class ServerCache {
    private static final Path ROOT = Path.of(
            System.getenv().getOrDefault("DBSERVER_CACHE", System.getProperty("user.home") + "/.cache/dbserver"));

    private ServerCache() {}

    interface Builder {
        void build(Path entry) throws IOException;
    }

    /** The entry of that name, built first if it is not whole. Safe across threads and processes. */
    static synchronized Path entry(String name, Builder builder) {
        Path entry = ROOT.resolve(name);
        Path marker = entry.resolve(".installed");
        if (Files.exists(marker)) {
            return entry;
        }
        try {
            Files.createDirectories(ROOT);
            try (FileChannel lock = FileChannel.open(ROOT.resolve(name + ".lock"), CREATE, WRITE)) {
                lock.lock();
                if (!Files.exists(marker)) {
                    Programs.output(List.of("rm", "-rf", entry.toString()), "");
                    builder.build(entry);
                    Files.createFile(marker);
                }
            }
            return entry;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
