package dev.sideduck.replicator.verify;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.ReplicaStatus;
import dev.sideduck.replicator.TableRule;
import dev.sideduck.replicator.store.Database;
import dev.sideduck.replicator.verify.TableResult.Outcome;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs verifications one at a time, on request and on a schedule, and remembers what they found. */
public final class Verifier implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(Verifier.class);
    private static final int MOST_WAITING = 8;
    private static final int REMEMBERED = 2 * MOST_WAITING;
    private static final long STOP_SECONDS = 2;

    /**
     * The sums since the start.
     *
     * @param runs by how they ended
     * @param latest each table's last result that compared it
     */
    public record Totals(
            boolean running,
            Map<Verification.State, Long> runs,
            long rowsRead,
            long rowsRepaired,
            List<TableResult> latest) {}

    private final VerifySettings settings;
    private final Replication replication;
    private final Database database;
    private final long bufferBytes;
    private final ScheduledExecutorService thread =
            Executors.newSingleThreadScheduledExecutor(work -> new Thread(work, "sideduck-verify"));
    private final Deque<Verification> recent = new ArrayDeque<>();
    private final Map<TableName, TableResult> latest = new TreeMap<>();
    private final Map<Verification.State, Long> runs = new EnumMap<>(Verification.State.class);
    private volatile Set<TableName> unlogged = Set.of();
    private long lastId;
    private long rowsReadBefore;
    private long rowsRepaired;

    /** {@code bufferBytes} bounds the rows on the heap. */
    public Verifier(VerifySettings settings, Replication replication, Database database, long bufferBytes) {
        this.settings = settings;
        this.replication = replication;
        this.database = database;
        this.bufferBytes = bufferBytes;
        schedule();
    }

    /** Queues a run, unless too many are waiting. */
    public synchronized Optional<Verification> submit(Verification.Request request) {
        if (recent.stream().filter(run -> !run.state().isFinal()).count() >= MOST_WAITING) {
            return Optional.empty();
        }
        boolean whole = Set.copyOf(request.tables())
                .containsAll(replication.replica().status().tables().stream()
                        .map(ReplicaStatus.Table::name)
                        .toList());
        Verification run = new Verification(++lastId, request);
        recent.addLast(run);
        if (recent.size() > REMEMBERED) {
            rowsReadBefore += recent.removeFirst().progress().rowsRead();
        }
        thread.execute(() -> execute(run, whole));
        return Optional.of(run);
    }

    /** One of the last few runs. */
    public synchronized Optional<Verification> find(long id) {
        return recent.stream().filter(run -> run.id() == id).findFirst();
    }

    /** The run under way, or else the last one. */
    public synchronized Optional<Verification> current() {
        return recent.stream()
                .filter(run -> !run.state().isFinal())
                .findFirst()
                .or(() -> Optional.ofNullable(recent.peekLast()));
    }

    /** Ends the run under way and those that wait. What was repaired stays so. */
    public synchronized void cancel() {
        recent.forEach(Verification::cancel);
    }

    public synchronized Totals totals() {
        latest.keySet().removeIf(name -> replication.tracked(name) == null && !unlogged.contains(name));
        return new Totals(
                recent.stream().anyMatch(run -> !run.state().isFinal()),
                Map.copyOf(runs),
                rowsReadBefore
                        + recent.stream()
                                .mapToLong(run -> run.progress().rowsRead())
                                .sum(),
                rowsRepaired,
                List.copyOf(latest.values()));
    }

    // At multiples of the interval since 1970, so that restarts cannot put the next run off for ever.
    @SuppressWarnings("FutureReturnValueIgnored")
    private synchronized void schedule() {
        Duration every = settings.every();
        if (every != null && !thread.isShutdown()) {
            long interval = Math.max(1, every.toMillis());
            thread.schedule(
                    this::runScheduled, interval - System.currentTimeMillis() % interval, TimeUnit.MILLISECONDS);
        }
    }

    private synchronized void runScheduled() {
        ReplicaStatus status = replication.replica().status();
        if (status.ready() && !status.tables().isEmpty() && !thread.isShutdown()) {
            List<TableName> tables =
                    status.tables().stream().map(ReplicaStatus.Table::name).toList();
            submit(new Verification.Request(tables, settings.repairs(), true));
        }
        if (!thread.isShutdown()) {
            // Behind the run, so that times which pass during it are left out.
            thread.execute(this::schedule);
        }
    }

    private void execute(Verification run, boolean whole) {
        run.begin();
        Verification.Request request = run.request();
        Throttle throttle = new Throttle(run, request.throttled() ? settings.rowsPerSecond() : 0);
        try (TableVerifier verifier = new TableVerifier(run, replication, database, throttle, bufferBytes)) {
            Set<TableName> polled = replication.replica().status().tables().stream()
                    .filter(table -> table.mode() != TableRule.Mode.BINLOG)
                    .map(ReplicaStatus.Table::name)
                    .collect(Collectors.toSet());
            for (TableName name : request.tables()) {
                run.checkWanted();
                record(
                        run,
                        polled.contains(name)
                                ? TableResult.whole(
                                        name,
                                        Outcome.SKIPPED,
                                        "It is not fed by the binlog, so it is behind between its syncs.")
                                : verifier.verify(name));
            }
            if (whole && polled.size() < request.tables().size()) {
                Set<TableName> found = new HashSet<>();
                for (TableResult result : verifier.unloggedTables()) {
                    found.add(result.table());
                    record(run, result);
                }
                unlogged = found;
            }
            run.gotThrough();
        } catch (CancellationException | InterruptedException e) {
            run.cancel();
        } catch (Interruption e) {
            log.warn("Verification {} could not look for missing tables. {}", run.id(), e.getMessage());
        } catch (RuntimeException | OutOfMemoryError e) {
            log.error("Verification {} failed", run.id(), e);
        } finally {
            end(run);
        }
    }

    private synchronized void record(Verification run, TableResult result) {
        run.add(result);
        if (result.outcome().isCompared()) {
            latest.put(result.table(), result);
        }
        String found = result.note() != null ? result.note() : "It had " + result.differences() + ".";
        switch (result.outcome()) {
            case DIFFERENT ->
                log.warn("Table {} differs from the source. {} Run `sideduck verify --repair`.", result.table(), found);
            case REPAIRED -> {
                rowsRepaired += result.differences().total();
                log.warn("Table {} was repaired. {}", result.table(), found);
            }
            case FAILED -> log.warn("Table {} could not be verified. {}", result.table(), found);
            case EQUAL, SKIPPED -> {}
        }
    }

    private synchronized void end(Verification run) {
        Verification.State verdict = run.verdict();
        runs.merge(verdict, 1L, Long::sum);
        run.end(verdict);
        log.info(
                "Verification {} read {} rows and ended as {}",
                run.id(),
                run.progress().rowsRead(),
                verdict.name().toLowerCase(Locale.ROOT));
    }

    @Override
    public void close() {
        synchronized (this) {
            cancel();
            thread.shutdownNow();
        }
        try {
            thread.awaitTermination(STOP_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
