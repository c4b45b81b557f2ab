package dev.sideduck.testkit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A temporary directory that goes away when closed, or else when this JVM ends. */
public final class ScratchDirectory implements AutoCloseable {
    private final Path path;
    private final Reaper reaper;

    public ScratchDirectory(String prefix) {
        try {
            path = Files.createTempDirectory(prefix + "-");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        // The pause lets the processes that write here be killed first.
        reaper = new Reaper("sh", "-c", "sleep 1; rm -rf \"$0\"", path.toString());
    }

    public Path path() {
        return path;
    }

    public Path resolve(String name) {
        return path.resolve(name);
    }

    @Override
    public void close() {
        Programs.output(List.of("rm", "-rf", path.toString()), "");
        reaper.disarm();
    }
}
