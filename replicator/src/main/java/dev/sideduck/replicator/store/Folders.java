package dev.sideduck.replicator.store;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/** Clears away temporary files. */
public final class Folders {
    private Folders() {}

    /** Deletes a file, or a folder with all that it holds. Links are not followed, and a failure is only logged. */
    public static void delete(Path path) {
        try (Stream<Path> all = Files.walk(path)) {
            for (Path file : all.sorted(Comparator.reverseOrder()).toList()) {
                Files.deleteIfExists(file);
            }
        } catch (NoSuchFileException gone) {
            // There is nothing to delete.
        } catch (IOException | UncheckedIOException e) {
            LoggerFactory.getLogger(Folders.class).warn("Cannot delete {}: {}", path, e.toString());
        }
    }
}
