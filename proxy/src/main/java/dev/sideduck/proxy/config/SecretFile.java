package dev.sideduck.proxy.config;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.slf4j.LoggerFactory;

/** A secret in a file that may be rotated. It is read again at most once a second. */
final class SecretFile implements Supplier<String> {
    private static final long REREAD_NANOS = 1_000_000_000;

    private final Path file;
    private volatile String secret;
    private volatile long readAt = System.nanoTime();

    SecretFile(Item setting) {
        file = setting.path();
        try {
            secret = read(file);
        } catch (IOException e) {
            throw setting.mistake(FileProblems.describe(file, e));
        }
    }

    private static String read(Path file) throws IOException {
        return Files.readString(file).replaceAll("^\uFEFF|[\r\n]+\\z", "");
    }

    @Override
    public String get() {
        long now = System.nanoTime();
        if (now - readAt > REREAD_NANOS) {
            readAt = now;
            try {
                // A file is empty for a moment while it is rewritten, and that must not open the door.
                String latest = read(file);
                secret = latest.isEmpty() ? secret : latest;
            } catch (IOException e) {
                LoggerFactory.getLogger(SecretFile.class)
                        .warn("The old password stays in use: {}", FileProblems.describe(file, e));
            }
        }
        return secret;
    }
}
