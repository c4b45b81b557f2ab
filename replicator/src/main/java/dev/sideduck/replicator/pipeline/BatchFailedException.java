package dev.sideduck.replicator.pipeline;

import dev.sideduck.replicator.tables.Suspect;
import org.jspecify.annotations.Nullable;

/** The writer failed in a way that names no table. */
final class BatchFailedException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final transient @Nullable Suspect suspect;

    BatchFailedException(@Nullable Suspect suspect, Throwable cause) {
        super(cause);
        this.suspect = suspect;
    }

    @Nullable
    Suspect suspect() {
        return suspect;
    }
}
