package dev.sideduck.replicator.backup;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** Whom a backup is for. Both kinds are a manifest and a Parquet file for each table. */
public enum BackupFormat {
    /** All that the data directory holds, to seed another. */
    SIDEDUCK,
    /** The tables that can be queried, in types that other engines read. */
    PARQUET;

    public static Optional<BackupFormat> named(String name) {
        return Arrays.stream(values())
                .filter(format -> format.word().equalsIgnoreCase(name.strip()))
                .findFirst();
    }

    @JsonValue
    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }
}
