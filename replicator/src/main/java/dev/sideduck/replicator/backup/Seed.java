package dev.sideduck.replicator.backup;

import java.io.IOException;
import java.io.InputStream;

/** Where an empty data directory gets a backup from. */
public interface Seed {
    /** The place, without secrets. */
    String name();

    /** Reading must fail rather than wait for ever. No exception's message may hold a secret. */
    InputStream open() throws IOException;
}
