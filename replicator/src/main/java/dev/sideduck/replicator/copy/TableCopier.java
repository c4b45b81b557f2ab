package dev.sideduck.replicator.copy;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.ReplicationListener;
import dev.sideduck.replicator.TextFact;
import dev.sideduck.replicator.apply.FinishedCopy;
import dev.sideduck.replicator.apply.Writer;
import dev.sideduck.replicator.apply.WriterCommand;
import dev.sideduck.replicator.batch.TableLayout;
import dev.sideduck.replicator.copy.CopyWorkers.Desk;
import dev.sideduck.replicator.position.FileOffset;
import dev.sideduck.replicator.source.BinlogStatus;
import dev.sideduck.replicator.source.Queries;
import dev.sideduck.replicator.store.CopyProgress;
import dev.sideduck.replicator.store.TableRows;
import dev.sideduck.replicator.types.Charsets;
import dev.sideduck.replicator.types.UndecodableException;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Fills one staging table and hands it to the writer. */
final class TableCopier {
    private static final int SMALL_ROWS = 2000;
    private static final int SMALL_TABLES_PER_COMMIT = 100;

    private record Ready(Writer writer, List<FinishedCopy> copies, FileOffset end) {
        CompletableFuture<Boolean> publish() {
            return writer.submit(end, new WriterCommand.Publish(copies));
        }
    }

    /** A small table is ready after its first piece of work, and does not queue again behind large ones. */
    private record Planned(List<ScanRange> ranges, @Nullable Ready ready) {}

    private final CopyWorkers workers;
    private final Writer writer;
    private final Charsets charsets;
    private final ReplicationListener listener;
    private final long batchBytes;

    TableCopier(CopyWorkers workers, Writer writer, Charsets charsets, ReplicationListener listener, long batchBytes) {
        this.workers = workers;
        this.writer = writer;
        this.charsets = charsets;
        this.listener = listener;
        this.batchBytes = batchBytes;
    }

    /** Whether a job that has not begun is one for {@link #copySmall}. The source's estimate may be far off. */
    static boolean seemsSmall(CopyJob job) {
        return !job.isExact() && job.estimatedRows() < SMALL_ROWS;
    }

    /**
     * Copies many tables in each transaction, since a commit costs more than a small table. Those that fail or turn out
     * large are then copied on their own. Returns a future for each job, as {@link #copy} does.
     */
    List<CompletableFuture<Boolean>> copySmall(List<CopyJob> jobs) {
        List<CompletableFuture<Boolean>> results = new ArrayList<>();
        for (int from = 0; from < jobs.size(); from += SMALL_TABLES_PER_COMMIT) {
            List<CopyJob> group = jobs.subList(from, Math.min(jobs.size(), from + SMALL_TABLES_PER_COMMIT));
            CompletableFuture<Map<CopyJob, Ready>> copied =
                    workers.submit(desk -> readSmall(group, desk)).exceptionally(failure -> Map.of());
            for (CopyJob job : group) {
                results.add(copied.thenCompose(done -> {
                    Ready ready = done.get(job);
                    return ready != null ? ready.publish() : copy(job, true);
                }));
            }
        }
        return results;
    }

    private Map<CopyJob, Ready> readSmall(List<CopyJob> group, Desk desk)
            throws SQLException, IOException, InterruptedException {
        Map<CopyJob, ScanRange> whole = new HashMap<>();
        for (CopyJob job : group) {
            ScanRange read = load(job, desk).readLeavingOpen(desk.channel(), " LIMIT " + 2 * SMALL_ROWS, () -> {});
            if (read.rows() < 2 * SMALL_ROWS) {
                whole.put(job, read);
            }
        }
        FileOffset end = desk.source().end();
        Map<CopyJob, Ready> done = new HashMap<>();
        whole.forEach((job, read) -> done.put(job, ready(job, List.of(read), end)));
        return done;
    }

    /** Completes once no thread works on the job any more, with whether the copy was published. */
    CompletableFuture<Boolean> copy(CopyJob job, boolean mayHaveBegun) {
        return workers.submit(desk -> {
                    List<ScanRange> ranges = plan(job, desk, mayHaveBegun);
                    return new Planned(
                            ranges,
                            ranges.stream().allMatch(ScanRange::done)
                                    ? ready(job, ranges, desk.source().end())
                                    : null);
                })
                .thenCompose(planned ->
                        planned.ready() != null ? planned.ready().publish() : finishAll(job, planned.ranges()));
    }

    private CompletableFuture<Boolean> finishAll(CopyJob job, List<ScanRange> ranges) {
        List<CompletableFuture<ScanRange>> finished =
                ranges.stream().map(range -> finish(job, range)).toList();
        return CompletableFuture.allOf(finished.toArray(CompletableFuture<?>[]::new))
                .thenCompose(all -> workers.submit(desk -> ready(
                        job,
                        finished.stream().map(CompletableFuture::join).toList(),
                        desk.source().end())))
                .thenCompose(Ready::publish);
    }

    private List<ScanRange> plan(CopyJob job, Desk desk, boolean mayHaveBegun)
            throws SQLException, IOException, InterruptedException {
        job.checkWanted();
        TableLayout layout = layout(job);
        if (mayHaveBegun) {
            job.forgetCopied();
            List<ScanRange> begun = CopyProgress.latest(desk.store(), job.id(), ScanRange.class);
            begun.forEach(range -> job.copied(range.rows()));
            if (!begun.isEmpty()) {
                return begun;
            }
            new TableRows(desk.store(), layout).clear();
        }
        if (!ScanRange.canSeek(layout)) {
            return List.of(load(job, desk).readAll(desk.channel(), "", () -> {}));
        }
        List<ScanRange> ranges = ScanRange.split(
                desk.source().connection(), layout, job.staging().textFacts(), 2 * CopyWorkers.COUNT);
        if (ranges.size() == 1) {
            return List.of(load(job, desk).readFurther(desk.channel(), ranges.get(0)));
        }
        ranges.forEach(range -> CopyProgress.add(desk.store(), job.id(), range.number(), range.step(), range));
        return ranges;
    }

    // A range that fails ends the others, and its failure is the one to report.
    private CompletableFuture<ScanRange> finish(CopyJob job, ScanRange range) {
        if (range.done()) {
            return CompletableFuture.completedFuture(range);
        }
        return workers.submit(desk -> {
                    job.checkWanted();
                    return load(job, desk).readFurther(desk.channel(), range);
                })
                .whenComplete((further, failure) -> job.fail(failure))
                .thenCompose(further -> finish(job, further));
    }

    /**
     * As {@link #copy}, for tables that are read in one snapshot and share the first one's spool.
     *
     * @param sources the tables whose changes can change them
     */
    CompletableFuture<Boolean> copyExactly(List<CopyJob> jobs, Set<TableName> sources) {
        return workers.submit(desk -> copyExactly(jobs, sources, desk)).thenCompose(Ready::publish);
    }

    private Ready copyExactly(List<CopyJob> jobs, Set<TableName> sources, Desk desk)
            throws SQLException, IOException, InterruptedException {
        CopyJob job = jobs.get(0);
        job.checkWanted();
        BinlogStatus observer = workers.borrow();
        try {
            ExactSnapshot snapshot = new ExactSnapshot(job, writer, desk.source(), observer);
            AtomicReference<@Nullable FileOffset> at = new AtomicReference<>();
            List<FinishedCopy> copies = new ArrayList<>();
            if (job.schema().engine().equalsIgnoreCase("InnoDB")) {
                at.set(snapshot.open(sources));
                for (CopyJob member : jobs) {
                    copies.add(finished(
                            member, List.of(load(member, desk).readAll(desk.channel(), "", () -> {})), at.get()));
                }
                Queries.execute(desk.source().connection(), "COMMIT");
            } else {
                // Without snapshots, a SELECT sees the table as it is when it starts.
                FileOffset from = snapshot.openWindow();
                ScanRange all = load(job, desk)
                        .readAll(
                                desk.channel(),
                                "",
                                () -> at.set(
                                        snapshot.closeWindow(from)
                                                .orElseThrow(
                                                        () -> new UndecodableException(
                                                                "it has neither a key nor transactions, and changed while its copy began"))));
                copies.add(finished(job, List.of(all), at.get()));
            }
            return new Ready(writer, copies, observer.end());
        } finally {
            workers.giveBack(observer);
        }
    }

    /** {@code end} is a position that nothing read lies beyond. */
    private Ready ready(CopyJob job, List<ScanRange> ranges, FileOffset end) {
        return new Ready(writer, List.of(finished(job, ranges, null)), end);
    }

    private static FinishedCopy finished(CopyJob job, List<ScanRange> ranges, @Nullable FileOffset exactlyAt) {
        Set<TextFact> textFacts = new HashSet<>(job.staging().textFacts());
        ranges.forEach(range -> textFacts.retainAll(range.textFacts()));
        return new FinishedCopy(
                job.table(),
                job.id(),
                ranges.stream().mapToLong(ScanRange::rows).sum(),
                textFacts,
                exactlyAt);
    }

    private StagingLoad load(CopyJob job, Desk desk) {
        return new StagingLoad(job, layout(job), desk.store(), listener, batchBytes);
    }

    private TableLayout layout(CopyJob job) {
        return TableLayout.of(job.schema(), job.staging(), charsets);
    }
}
