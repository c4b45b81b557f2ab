package dev.sideduck.replicator.backup;

import dev.sideduck.replicator.ReplicatorConfig;
import dev.sideduck.replicator.store.AdminRequests;
import dev.sideduck.replicator.store.DataDirectory;
import dev.sideduck.replicator.store.Database;
import dev.sideduck.replicator.store.Folders;
import dev.sideduck.replicator.store.StoreConnection;
import dev.sideduck.replicator.tables.Definitions;
import dev.sideduck.replicator.view.CommitView;
import dev.sideduck.replicator.view.Publisher;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Fills an empty data directory from a seed, in the background, so that probes are answered meanwhile. The new database
 * is built in the scratch folder and takes the empty one's place by one rename.
 */
public final class Seeding implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(Seeding.class);
    private static final int DOWNLOADS = 3;

    private final ReplicatorConfig config;
    private final Database database;
    private final Publisher publisher;
    private final AdminRequests adminRequests;
    private final Path folder;
    // Both guarded by this.
    private boolean closed;
    private @Nullable Database building;

    public Seeding(
            ReplicatorConfig config,
            DataDirectory directory,
            Database database,
            Publisher publisher,
            AdminRequests adminRequests) {
        this.adminRequests = adminRequests;
        this.config = config;
        this.database = database;
        this.publisher = publisher;
        this.folder = directory.scratch().resolve("seed");
    }

    /** Runs {@code replicate} once the seed is in place or given up, or at once if there is nothing to seed. */
    public void start(@Nullable Seed seed, Runnable replicate) {
        if (seed == null || !isEmpty(publisher.latest())) {
            replicate.run();
            return;
        }
        Thread thread = new Thread(() -> run(seed, replicate), "sideduck-seed");
        thread.setDaemon(true);
        thread.start();
    }

    private static boolean isEmpty(CommitView view) {
        Definitions definitions = view.contents().definitions();
        return view.checkpoint() == null
                && definitions.tables().isEmpty()
                && definitions.stored().findAny().isEmpty();
    }

    private void run(Seed seed, Runnable replicate) {
        log.info("Seeding from {}", seed.name());
        try (DataDirectory staged = DataDirectory.lock(folder)) {
            Manifest manifest = download(seed, staged.scratch());
            build(manifest, staged);
            install(staged);
            log.info("Seeded from {}, as of {}", seed.name(), manifest.position());
        } catch (IOException | InterruptedException | RuntimeException | OutOfMemoryError e) {
            unlessClosed(() -> log.warn(
                    "Copying from MySQL, as the seed {} cannot be used: {}",
                    seed.name(),
                    BackupException.reasonFor(e)));
        } finally {
            unlessClosed(() -> {
                Folders.delete(folder);
                replicate.run();
            });
        }
    }

    /** A transfer that breaks is tried again, as an address may lead to another peer the next time. */
    private Manifest download(Seed seed, Path files) throws IOException {
        for (int attempt = 1; ; attempt++) {
            InputStream in = seed.open();
            try (ArchiveReader archive = new ArchiveReader(in)) {
                new SeedCheck(config, archive.manifest()).settings();
                requireOpen();
                archive.unpack(files);
                return archive.manifest();
            } catch (IOException e) {
                requireOpen();
                if (e instanceof BackupException || attempt == DOWNLOADS) {
                    throw e;
                }
                Folders.delete(files);
            }
        }
    }

    private void build(Manifest manifest, DataDirectory staged) throws IOException, InterruptedException {
        try (Database built = openNew(staged, manifest);
                StoreConnection store = built.connect()) {
            Restore restore = new Restore(store, manifest, staged.scratch());
            restore.state();
            new SeedCheck(config, manifest).source(Export.checkpoint(store));
            adminRequests.saveIn(built);
            restore.rows();
            // Reads the state as a start would, while a failure still costs nothing.
            if (isEmpty(new Publisher(config, built).latest())) {
                throw new BackupException("it holds nothing");
            }
        }
    }

    private synchronized Database openNew(DataDirectory staged, Manifest manifest) throws BackupException {
        requireOpen();
        building = new Database(staged, config.duckDbMemoryBytes());
        try {
            Restore.createTables(building, manifest);
            return building;
        } catch (RuntimeException e) {
            building.close();
            throw e;
        }
    }

    private synchronized void install(DataDirectory staged) throws BackupException {
        requireOpen();
        publisher.reload(() -> database.replaceWith(staged));
    }

    private synchronized void requireOpen() throws BackupException {
        if (closed) {
            throw new BackupException("the sidecar is stopping");
        }
    }

    private synchronized void unlessClosed(Runnable action) {
        if (!closed) {
            action.run();
        }
    }

    /** From now on the data directory stays as it is, and replication is not started. */
    @Override
    public synchronized void close() {
        closed = true;
        if (building != null) {
            building.close();
        }
    }
}
