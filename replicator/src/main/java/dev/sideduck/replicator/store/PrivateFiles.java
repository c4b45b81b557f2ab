package dev.sideduck.replicator.store;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;

/** Files and folders for their owner alone, whatever the umask. They hold rows that MySQL guards with grants. */
public final class PrivateFiles {
    private static final Set<PosixFilePermission> FOLDER = PosixFilePermissions.fromString("rwx------");
    private static final Set<PosixFilePermission> FILE = PosixFilePermissions.fromString("rw-------");

    private PrivateFiles() {}

    public static void createFolder(Path path) throws IOException {
        Files.createDirectory(path, PosixFilePermissions.asFileAttribute(FOLDER));
    }

    public static void createFile(Path path) throws IOException {
        Files.createFile(path, PosixFilePermissions.asFileAttribute(FILE));
    }

    /** Takes all rights from the group and from others. */
    public static void restrict(Path path) throws IOException {
        if (!isRestricted(path)) {
            Files.setPosixFilePermissions(path, Files.isDirectory(path) ? FOLDER : FILE);
        }
    }

    static boolean isRestricted(Path path) throws IOException {
        return FOLDER.containsAll(Files.getPosixFilePermissions(path));
    }
}
