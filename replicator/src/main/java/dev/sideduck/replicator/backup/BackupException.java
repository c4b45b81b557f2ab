package dev.sideduck.replicator.backup;

import dev.sideduck.replicator.store.StoreFault;
import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A backup cannot be made or used. The message says why, as a clause without a full stop. */
public final class BackupException extends IOException {
    private static final long serialVersionUID = 1;

    public BackupException(String reason) {
        this(reason, null);
    }

    public BackupException(String reason, @Nullable Throwable cause) {
        super(reason, cause);
    }

    /** DuckDB's advice on memory names settings that users of Sideduck do not have. */
    static String reasonFor(Throwable failure) {
        String message = Objects.requireNonNullElse(failure.getMessage(), failure.toString());
        return failure instanceof OutOfMemoryError || StoreFault.of(message) == StoreFault.MEMORY
                ? "memory ran out; try again beside fewer queries, or raise --memory"
                : message;
    }
}
