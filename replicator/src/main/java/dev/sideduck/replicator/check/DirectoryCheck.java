package dev.sideduck.replicator.check;

import dev.sideduck.replicator.DuckSql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;

/** Whether the data directory is, or can be made, a writable folder with room. */
final class DirectoryCheck {
    private static final String NAME = "data directory";
    private static final long LITTLE_ROOM_MEBIBYTES = 1024;

    private DirectoryCheck() {}

    static boolean holdsCopy(Path directory) {
        return Files.exists(directory.resolve(DuckSql.DATABASE + ".duckdb"));
    }

    static Finding run(Path directory) {
        Path existing = directory.toAbsolutePath();
        while (!Files.exists(existing, LinkOption.NOFOLLOW_LINKS) && existing.getParent() != null) {
            existing = existing.getParent();
        }
        if (!Files.isDirectory(existing)) {
            return Finding.failure(NAME, existing + " is not a folder", "Give a folder as --data.");
        }
        try {
            // Permission bits do not tell of a read-only mount.
            Files.delete(Files.createTempFile(existing, "sideduck-check", null));
            long free = Files.getFileStore(existing).getUsableSpace() >> 20;
            return free < LITTLE_ROOM_MEBIBYTES
                    ? Finding.warning(
                            NAME,
                            directory + " has only " + free + " MiB free",
                            "Free some space, or give a folder on a larger disk as --data.")
                    : Finding.ok(NAME, directory + ", " + (free >> 10) + " GiB free");
        } catch (IOException e) {
            return Finding.failure(
                    NAME,
                    "user " + System.getProperty("user.name") + " cannot write to " + existing,
                    "Make it writable for that user, or give another folder as --data.");
        }
    }
}
