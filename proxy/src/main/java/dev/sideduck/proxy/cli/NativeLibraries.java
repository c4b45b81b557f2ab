package dev.sideduck.proxy.cli;

import dev.sideduck.replicator.SetupException;
import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.arrow.c.jni.JniWrapper;
import org.jspecify.annotations.Nullable;

/**
 * DuckDB and Arrow unpack their libraries into the temporary folder and delete them only at exit, so each hard kill
 * would leave 70 MB. They are deleted as soon as they are loaded. Until then a locked marker lies beside them, by which
 * the next start knows what a process that was killed in between has left. The zstd library removes its own file.
 */
final class NativeLibraries {
    private static final String UNPACKED = "(libduckdb_java\\d+\\.so|jnilib-\\d+\\.tmp)";
    private static final Pattern MAPPED = Pattern.compile("/.*/" + UNPACKED + "$", Pattern.MULTILINE);
    private static final String MARKER = "sideduck-unpacking-";
    private static final Duration LONGEST_UNPACKING = Duration.ofMinutes(1);

    private static boolean tried;
    private static @Nullable String failure;

    private NativeLibraries() {}

    /** Unpacking DuckDB's library is the longest step of start-up, so it runs beside the others. */
    static void loadEarly() {
        Jvm.daemon("load-libraries", NativeLibraries::loadOnce);
    }

    static synchronized void load() {
        loadOnce();
        if (failure != null) {
            throw new SetupException("DuckDB's library cannot be loaded (" + failure + "). It needs glibc, and 80 MB in"
                    + " a temporary folder that allows execution; choose one with -Djava.io.tmpdir=DIR.");
        }
    }

    private static synchronized void loadOnce() {
        if (tried) {
            return;
        }
        tried = true;
        File folder = new File(System.getProperty("java.io.tmpdir"));
        sweep(folder);
        try {
            File marker = File.createTempFile(MARKER, ".lock", folder);
            marker.deleteOnExit();
            try (FileChannel channel =
                    FileChannel.open(marker.toPath(), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
                channel.lock();
                JniWrapper.get();
                Class.forName("org.duckdb.DuckDBNative");
                deleteLoaded();
                Files.deleteIfExists(marker.toPath());
            }
        } catch (IOException | ClassNotFoundException | LinkageError | IllegalStateException e) {
            failure = e.toString();
        }
    }

    private static void deleteLoaded() {
        try {
            MAPPED.matcher(Files.readString(Path.of("/proc/self/maps")))
                    .results()
                    .forEach(library -> new File(library.group()).delete());
        } catch (IOException notLinux) {
            // The files stay until exit.
        }
    }

    /** Libraries are listed first, so that any that a starting sidecar still needs has its marker by then. */
    private static void sweep(File folder) {
        List<File> libraries = list(folder, UNPACKED);
        List<File> markers = list(folder, MARKER + ".*");
        if (!markers.stream().allMatch(NativeLibraries::isAbandoned)) {
            return;
        }
        for (File marker : markers) {
            for (File library : libraries) {
                long later = library.lastModified() - marker.lastModified();
                if (later >= 0 && later < LONGEST_UNPACKING.toMillis()) {
                    library.delete();
                }
            }
            marker.delete();
        }
    }

    private static List<File> list(File folder, String names) {
        Pattern pattern = Pattern.compile(names);
        return List.of(Objects.requireNonNullElse(
                folder.listFiles(
                        (parent, name) -> pattern.matcher(name).matches() && new File(parent, name).canWrite()),
                new File[0]));
    }

    private static boolean isAbandoned(File marker) {
        try (FileChannel channel = FileChannel.open(marker.toPath(), StandardOpenOption.WRITE)) {
            return channel.tryLock() != null;
        } catch (IOException goneMeanwhile) {
            return false;
        }
    }
}
