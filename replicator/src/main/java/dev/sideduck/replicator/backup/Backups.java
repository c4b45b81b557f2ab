package dev.sideduck.replicator.backup;

import dev.sideduck.replicator.ReplicatorConfig;
import dev.sideduck.replicator.store.DataDirectory;
import dev.sideduck.replicator.store.Database;
import dev.sideduck.replicator.store.Folders;
import dev.sideduck.replicator.store.StoreConnection;
import dev.sideduck.replicator.view.Publisher;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Makes backups one at a time. Each is written to disk first, so that a slow client holds no snapshot. Callers who wait
 * at the same time share the next one: twenty new pods cost two exports, and none gets one older than its request.
 */
public final class Backups implements AutoCloseable {
    private static final int MOST_ON_DISK = 2;
    private static final long MOST_RESERVED_BYTES = 512L << 20;
    private static final long PULSE_MILLIS = 1000;

    private final ReplicatorConfig config;
    private final DataDirectory directory;
    private final Database database;
    private final Publisher publisher;
    // These four, and the fields of the jobs, are guarded by this.
    private final Deque<Job> waiting = new ArrayDeque<>();
    private final Set<Job> onDisk = new HashSet<>();
    private @Nullable Job running;
    private boolean closed;

    private static final class Job {
        final BackupFormat format;
        final Path folder;
        final CompletableFuture<Manifest> result = new CompletableFuture<>();
        int callers;

        @Nullable
        StoreConnection store;

        Job(BackupFormat format, Path folder) {
            this.format = format;
            this.folder = folder;
        }
    }

    public Backups(ReplicatorConfig config, DataDirectory directory, Database database, Publisher publisher) {
        this.config = config;
        this.directory = directory;
        this.database = database;
        this.publisher = publisher;
    }

    /**
     * Writes a backup as a ZIP file. While it is being made, {@code out} is flushed once a second.
     *
     * @throws BackupException if none can be made; what was flushed by then ends with the reason
     */
    public Manifest write(BackupFormat format, OutputStream out) throws IOException {
        Job job = join(format);
        try (ArchiveWriter archive = new ArchiveWriter(out)) {
            Manifest manifest = await(job, archive);
            archive.writeBackup(manifest, job.folder);
            return manifest;
        } finally {
            leave(job);
        }
    }

    private Manifest await(Job job, ArchiveWriter archive) throws IOException {
        for (boolean flushed = false; ; flushed = true) {
            try {
                return job.result.get(PULSE_MILLIS, TimeUnit.MILLISECONDS);
            } catch (TimeoutException notYet) {
                keepRoomForReplication();
                archive.showLife();
            } catch (ExecutionException e) {
                Throwable cause = Objects.requireNonNull(e.getCause());
                String reason = BackupException.reasonFor(cause);
                if (flushed) {
                    archive.writeFailure(reason);
                }
                throw new BackupException(reason, cause);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new InterruptedIOException();
            }
        }
    }

    private synchronized Job join(BackupFormat format) throws IOException {
        if (closed) {
            throw stopping();
        }
        Job job =
                waiting.stream().filter(next -> next.format == format).findAny().orElse(null);
        if (job == null) {
            job = new Job(format, directory.scratch().resolve("backup-" + UUID.randomUUID()));
            waiting.add(job);
        }
        job.callers++;
        startNext();
        return job;
    }

    private synchronized void startNext() {
        if (running == null && onDisk.size() < MOST_ON_DISK && !waiting.isEmpty()) {
            Job job = waiting.remove();
            running = job;
            onDisk.add(job);
            Thread thread = new Thread(() -> run(job), "sideduck-backup");
            thread.setDaemon(true);
            thread.start();
        }
    }

    private void run(Job job) {
        try (StoreConnection store = database.connect()) {
            Files.createDirectories(job.folder);
            if (begin(job, store)) {
                job.result.complete(new Export(config, store, job.folder).run(job.format, publisher));
            }
        } catch (IOException | InterruptedException | RuntimeException | OutOfMemoryError e) {
            job.result.completeExceptionally(e);
        } finally {
            finished(job);
        }
    }

    private synchronized boolean begin(Job job, StoreConnection store) {
        job.store = store;
        keepRoomForReplication();
        return !job.result.isDone();
    }

    private synchronized void keepRoomForReplication() {
        long free = config.dataDirectory().toFile().getUsableSpace();
        if (running != null && free < Math.min(MOST_RESERVED_BYTES, directory.bytes())) {
            abort(
                    running,
                    new BackupException("the disk of " + config.dataDirectory() + " has only " + (free >> 20)
                            + " MiB free, which replication needs; make room for a compressed copy of the tables"));
        }
    }

    private synchronized void finished(Job job) {
        running = null;
        tidy(job);
    }

    private synchronized void leave(Job job) {
        if (--job.callers == 0) {
            waiting.remove(job);
            abort(job, new BackupException("nobody waits for it"));
            tidy(job);
        }
    }

    private synchronized void tidy(Job job) {
        if (job.callers == 0 && !job.equals(running) && onDisk.remove(job)) {
            Folders.delete(job.folder);
        }
        startNext();
    }

    private static void abort(Job job, BackupException reason) {
        if (job.result.completeExceptionally(reason) && job.store != null) {
            job.store.close();
        }
    }

    private static BackupException stopping() {
        return new BackupException("the sidecar is stopping");
    }

    @Override
    public synchronized void close() {
        closed = true;
        waiting.forEach(job -> abort(job, stopping()));
        waiting.clear();
        onDisk.forEach(job -> abort(job, stopping()));
    }
}
