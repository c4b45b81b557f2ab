package dev.sideduck.replicator.backup;

import java.io.IOException;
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
}
