package dev.sideduck.replicator.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.replicator.backup.BackupFormat;
import dev.sideduck.replicator.backup.BackupTarget;
import dev.sideduck.testkit.RunSql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class DataDirectoryTest {
    @TempDir
    Path folder;

    private static String mode(Path path) throws IOException {
        return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
    }

    /** Runs a statement, and leaves the files as open as the first release did. */
    private void openAsBefore(String sql) throws Exception {
        try (Connection file =
                DriverManager.getConnection("jdbc:duckdb:" + folder.resolve("sideduck_replica.duckdb"))) {
            RunSql.execute(file, sql);
        }
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
    }

    private Path assertOpensPrivately() throws IOException {
        try (DataDirectory directory = DataDirectory.lock(folder);
                Database database = new Database(directory, 64 << 20);
                StoreConnection store = database.connect()) {
            assertThat(store.count("kept")).isEqualTo(1);
            assertThat(mode(directory.databaseFile())).isEqualTo("rw-------");
            assertThat(mode(directory.databaseFile().getParent())).isEqualTo("rwx------");
            assertThat(directory.scratch().getParent())
                    .isEqualTo(directory.databaseFile().getParent());
            return directory.databaseFile();
        }
    }

    @Test
    void closesADirectoryThatOthersCouldRead() throws Exception {
        openAsBefore("CREATE TABLE kept AS SELECT 1");
        assertThat(assertOpensPrivately()).hasParentRaw(folder);
    }

    @Test
    void leavesAFolderWithOtherUsesOpenAndMovesInside() throws Exception {
        openAsBefore("CREATE TABLE kept AS SELECT 1");
        Files.createFile(folder.resolve("notes.txt"));
        Path file = assertOpensPrivately();
        assertThat(mode(folder)).isEqualTo("rwxr-xr-x");
        openAsBefore("FROM kept");
        Files.delete(folder.resolve("notes.txt"));
        assertThat(assertOpensPrivately()).isEqualTo(file);
    }

    @ParameterizedTest
    @EnumSource
    void aBackupIsPrivateFromItsFirstByte(BackupFormat format) throws IOException {
        BackupTarget target = new BackupTarget(folder.resolve("backup"), format);
        try (target) {
            assertThat(mode(folder.resolve("backup.partial"))).endsWith("------");
        }
    }
}
