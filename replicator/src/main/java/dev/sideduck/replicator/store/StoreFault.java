package dev.sideduck.replicator.store;

import java.sql.SQLException;
import java.util.List;
import java.util.Locale;

/** What a DuckDB error means for replication. The driver gives only a message. */
public enum StoreFault {
    /** The statement's data is at fault; the rest of the store is fine. */
    DATA("conversion error", "invalid input error", "out of range error"),
    DISK_FULL("no space left", "disk quota", "file too large"),
    DAMAGED(
            "corrupt",
            "not a valid duckdb database",
            "could not read enough bytes",
            "failure while replaying wal",
            "serialization error"),
    MEMORY("out of memory error", "could not allocate block", "failed to allocate data", "failed to pin block"),
    OTHER;

    @SuppressWarnings("ImmutableEnumChecker")
    private final List<String> phrases;

    StoreFault(String... phrases) {
        this.phrases = List.of(phrases);
    }

    public static StoreFault of(SQLException error) {
        return of(String.valueOf(error.getMessage()));
    }

    public static StoreFault of(String text) {
        String message = text.toLowerCase(Locale.ROOT);
        // DATA comes first because its messages quote values, which may hold any of the other phrases.
        for (StoreFault fault : values()) {
            if (fault.phrases.stream().anyMatch(message::contains)
                    && (fault != DATA || !message.contains("fatal error"))) {
                return fault;
            }
        }
        return OTHER;
    }
}
