package dev.sideduck.proxy.cli;

import dev.sideduck.proxy.config.SeedLocation;
import dev.sideduck.replicator.backup.BackupException;
import dev.sideduck.replicator.backup.Seed;
import dev.sideduck.replicator.lake.catalog.ObjectStorage;
import java.io.IOException;
import java.io.InputStream;

/** A backup in object storage. */
record StorageSeed(SeedLocation.Storage location) implements Seed {
    @Override
    public String name() {
        return location.address();
    }

    @Override
    public InputStream open() throws IOException {
        try {
            return new ObjectStorage(location.properties()).openOnce(location.address());
        } catch (IOException e) {
            throw new BackupException(String.valueOf(e.getMessage()), e);
        }
    }
}
