package dev.sideduck.replicator.binlog;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The stream holds something that cannot be read, such as an event that fails its checksum. */
public final class DamagedBinlogException extends IOException {
    private static final long serialVersionUID = 1;

    DamagedBinlogException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
