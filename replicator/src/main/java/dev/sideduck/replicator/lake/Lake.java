package dev.sideduck.replicator.lake;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.LakeStatus;
import dev.sideduck.replicator.ReplicatorConfig;
import dev.sideduck.replicator.TableRule;
import dev.sideduck.replicator.lake.catalog.LakeCatalog;
import dev.sideduck.replicator.lake.catalog.LakeSettings;
import dev.sideduck.replicator.lake.files.TableUpkeep;
import dev.sideduck.replicator.store.DataDirectory;
import dev.sideduck.replicator.store.Database;
import dev.sideduck.replicator.store.Folders;
import dev.sideduck.replicator.store.StoreConnection;
import dev.sideduck.replicator.store.StoreException;
import dev.sideduck.replicator.tables.Selection;
import dev.sideduck.replicator.view.CommitView;
import dev.sideduck.replicator.view.Publisher;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps Iceberg tables equal to the copy, on threads of its own. It reads the copy as a query does, so replication
 * never waits for it.
 */
public final class Lake implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(Lake.class);
    private static final long TICK_MILLIS = 100;
    private static final long LONGEST_FIRST_WAIT_MILLIS = 60_000;
    private static final long BOUND_SECONDS = 10;
    private static final long RESERVED_DISK_BYTES = 512L << 20;
    private static final Duration FIRST_RETRY = Duration.ofSeconds(1);

    private final ReplicatorConfig config;
    private final LakeSettings settings;
    private final DataDirectory directory;
    private final Database database;
    private final Publisher publisher;
    private final LakeJournal journal;
    private final long startedAt = System.nanoTime();
    private final ScheduledExecutorService rounds = thread("sideduck-lake");
    private final ScheduledExecutorService guard = thread("sideduck-lake-guard");
    private final Map<TableName, LakeTable> tables = new ConcurrentSkipListMap<>();
    // A table that is not in the lake yet has been missing there since this moment at the earliest.
    private volatile Instant lastRound = Instant.now();
    private volatile @Nullable StoreConnection working;
    private volatile @Nullable String interruption;
    private volatile @Nullable String problem;
    private volatile @Nullable String tag;
    private final AtomicLong failures = new AtomicLong();
    // Only the thread of the rounds uses these.
    private @Nullable LakeCatalog catalog;
    private Duration retry = FIRST_RETRY;

    public Lake(
            ReplicatorConfig config,
            LakeSettings settings,
            DataDirectory directory,
            Database database,
            Publisher publisher) {
        this.config = config;
        this.settings = settings;
        this.directory = directory;
        this.database = database;
        this.publisher = publisher;
        this.journal = new LakeJournal(database);
    }

    private static ScheduledExecutorService thread(String name) {
        return Executors.newSingleThreadScheduledExecutor(Overlapped.daemons(name));
    }

    public void start() {
        rounds.execute(this::runAndSchedule);
        var unused = guard.scheduleWithFixedDelay(this::boundBacklog, BOUND_SECONDS, BOUND_SECONDS, TimeUnit.SECONDS);
    }

    private void runAndSchedule() {
        long began = System.nanoTime();
        Duration pause = Duration.ofMillis(TICK_MILLIS);
        if (isWorthPublishing()) {
            var unused = attempt(table -> false, false);
            boolean failed = status().problem() != null;
            pause = settings.every().minusNanos(System.nanoTime() - began);
            if (failed) {
                failures.incrementAndGet();
                pause = Collections.min(List.of(retry, settings.every()));
            }
            retry = failed ? pause.multipliedBy(2) : FIRST_RETRY;
        }
        if (!rounds.isShutdown()) {
            var unused = rounds.schedule(this::runAndSchedule, pause.toNanos(), TimeUnit.NANOSECONDS);
        }
    }

    /** The first round waits for the backlog of a restart, though no longer than any other round would. */
    private boolean isWorthPublishing() {
        double seconds = (System.nanoTime() - startedAt) / 1e9;
        return publisher.isReady()
                && (publisher.latest().overallLagSeconds() < seconds
                        || seconds * 1000
                                > Math.min(
                                        LONGEST_FIRST_WAIT_MILLIS,
                                        settings.every().toMillis()));
    }

    private List<LakeComparison> attempt(Predicate<TableName> toVerify, boolean repair) {
        Path work = directory.lake().resolve("work");
        interruption = null;
        try (StoreConnection store = database.connect()) {
            working = store;
            // Sorts and joins spill before they have taken what the writer needs.
            store.execute("SET SESSION operator_memory_limit = '" + database.memoryBytes() / 4 + "B'");
            List<LakeComparison> results = publish(store, work, toVerify, repair);
            problem = null;
            return results;
        } catch (IOException | InterruptedException | RuntimeException | LinkageError | OutOfMemoryError e) {
            String message = Objects.requireNonNullElseGet(interruption, () -> settings.describe(e));
            if (problem == null && !rounds.isShutdown()) {
                log.warn("Publishing to the lake failed, and is tried again: {}", message);
            }
            problem = message;
            return List.of();
        } finally {
            Folders.delete(work);
        }
    }

    private List<LakeComparison> publish(
            StoreConnection store, Path work, Predicate<TableName> toVerify, boolean repair)
            throws IOException, InterruptedException {
        CommitView view = publisher.latest();
        Instant viewed = Instant.now().minusMillis((long) (1000 * view.lagSeconds(List.of())));
        Selection selection = new Selection(
                config.source().database(),
                config.rules(),
                Objects.requireNonNull(view.catalog().source()));
        List<LakeTable> due = follow(view, selection, LakeJournal.claims(store));
        if (catalog == null) {
            catalog = new LakeCatalog(settings, work);
        }
        catalog.requireStorage();
        while (true) {
            Folders.delete(work);
            LakeRound round = new LakeRound(settings, catalog, journal, store, Files.createDirectories(work));
            round.prepare(due, publisher.latest(), config.source());
            LakeSnapshot snapshot = LakeSnapshot.begin(store, publisher, config.source(), tables::containsKey);
            if (extract(round, snapshot, store, toVerify)) {
                if (round.publish(snapshot).size() == tables.size()) {
                    tag = TableUpkeep.tagName(snapshot.time());
                }
                lastRound = viewed;

                List<LakeComparison> results = round.compare(repair);
                round.tend();
                round.drop(name -> isGone(name, snapshot.view(), selection), snapshot);
                return results;
            }
            due = round.remaining();
        }
    }

    /** Returns the tables that belong in the lake, with those that failed last, as they may fail again. */
    private List<LakeTable> follow(CommitView view, Selection selection, Map<TableName, LakeJournal.Claim> claims)
            throws IOException {
        Path indexes = Files.createDirectories(directory.lake().resolve("index"));
        Set<TableName> names = new HashSet<>();
        for (TableName name : Stream.concat(
                        view.catalog().tables().keySet().stream(), view.catalog().awaitingCopy().stream())
                .toList()) {
            selection
                    .ruleFor(name)
                    .filter(rule -> rule.lake() && isSourceTable(name, view))
                    .ifPresent(rule -> {
                        names.add(name);
                        LakeJournal.Claim claim = claims.get(name);
                        Instant asOf = claim == null ? lastRound : Instant.ofEpochMilli(claim.asOfMillis());
                        tables.computeIfAbsent(name, added -> new LakeTable(name, rule.orderBy(), indexes, asOf));
                    });
        }
        tables.keySet().retainAll(names);
        Set<Path> used = tables.values().stream().map(LakeTable::indexFolder).collect(Collectors.toSet());
        try (Stream<Path> folders = Files.list(indexes)) {
            folders.filter(folder -> !used.contains(folder)).forEach(Folders::delete);
        }
        return tables.values().stream()
                .sorted(Comparator.comparing(table -> table.status().problem() != null))
                .toList();
    }

    private static boolean isSourceTable(TableName name, CommitView view) {
        return view.contents().definitions().tables().containsKey(name) || LakeSnapshot.isPolled(view, name);
    }

    /** A table that is merely no longer selected stays in the lake. */
    private boolean isGone(TableName name, CommitView view, Selection selection) {
        return publisher.isDiscovered(view)
                && selection.ruleFor(name).filter(TableRule::lake).isPresent()
                && !view.catalog().tables().containsKey(name)
                && !view.catalog().awaitingCopy().contains(name)
                && !view.catalog().leftOut().containsKey(name);
    }

    private boolean extract(
            LakeRound round, LakeSnapshot snapshot, StoreConnection store, Predicate<TableName> toVerify)
            throws IOException {
        Future<?> watch = guard.scheduleWithFixedDelay(
                () -> yieldToWriter(store), TICK_MILLIS, TICK_MILLIS, TimeUnit.MILLISECONDS);
        try {
            return round.extract(snapshot, database, toVerify);
        } finally {
            watch.cancel(false);
            store.rollback();
        }
    }

    private void yieldToWriter(StoreConnection store) {
        long free = directory.lake().toFile().getUsableSpace();
        if (database.writerPriority().isClaimed()) {
            interruption = "replication needed the memory; raise `memory` if this goes on";
        } else if (free < Math.min(RESERVED_DISK_BYTES, directory.bytes())) {
            interruption = "the disk of " + config.dataDirectory() + " has only " + (free >> 20)
                    + " MiB free, which replication needs; make room for a compressed copy of the tables";
        } else {
            return;
        }
        store.close();
    }

    private void boundBacklog() {
        Map<Long, Long> rowCounts = new HashMap<>();
        publisher.latest().contents().rows().forEach((name, rows) -> rowCounts.put(LakeJournal.id(name), rows.count()));
        try {
            journal.bound(rowCounts);
        } catch (StoreException e) {
            log.debug("The lake's backlog is bounded at the next try ({})", e.fault());
        }
    }

    /** Makes a round now. The status then has any problem. */
    public Future<?> publishNow() {
        return rounds.submit(() -> attempt(table -> false, false));
    }

    /** Publishes now, then reads these tables back and compares them with the copy. */
    public CompletableFuture<List<LakeComparison>> verify(Predicate<TableName> wanted, boolean repair) {
        return CompletableFuture.supplyAsync(
                () -> {
                    Map<TableName, LakeComparison> results = new TreeMap<>();
                    attempt(wanted, repair).forEach(result -> results.put(result.table(), result));
                    Predicate<TableName> differed = name -> results.containsKey(name)
                            && results.get(name).outcome() == LakeComparison.Outcome.DIFFERENT;
                    if (repair && results.keySet().stream().anyMatch(differed)) {
                        attempt(differed, false).stream()
                                .filter(again -> again.outcome() == LakeComparison.Outcome.EQUAL)
                                .forEach(again -> results.put(
                                        again.table(),
                                        new LakeComparison(
                                                again.table(), LakeComparison.Outcome.REPAIRED, again.rows(), null)));
                    }
                    for (LakeStatus.Table table : status().tables()) {
                        if (wanted.test(table.name())) {
                            results.putIfAbsent(
                                    table.name(),
                                    new LakeComparison(
                                            table.name(), LakeComparison.Outcome.FAILED, 0, whyNotPublished(table)));
                        }
                    }
                    return List.copyOf(results.values());
                },
                rounds);
    }

    private String whyNotPublished(LakeStatus.Table table) {
        String failure = problem != null ? problem : table.problem();
        return failure != null
                ? failure
                : table.state() == LakeStatus.State.STANDBY
                        ? "another sidecar writes it; verify there"
                        : "it is being copied";
    }

    public LakeStatus status() {
        CommitView view = publisher.latest();
        List<LakeStatus.Table> all =
                tables.values().stream().map(LakeTable::status).toList();
        List<LakeStatus.Table> fed = all.stream()
                .filter(table -> !LakeSnapshot.isPolled(view, table.name()))
                .toList();
        String trouble = Optional.ofNullable(problem)
                .or(() -> all.stream()
                        .filter(table -> table.problem() != null)
                        .findFirst()
                        .map(table -> "Table " + table.name() + ": " + table.problem()))
                .orElse(null);
        double lag = (fed.isEmpty() ? all : fed)
                .stream()
                        .mapToDouble(LakeStatus.Table::lagSeconds)
                        .max()
                        .orElse(Math.max(
                                view.overallLagSeconds(),
                                Duration.between(lastRound, Instant.now()).toMillis() / 1e3));
        return new LakeStatus(tag, trouble, lag, settings.every(), failures.get(), all);
    }

    /** Gives up a round under way, which the next start repeats. */
    @Override
    public void close() {
        guard.shutdownNow();
        rounds.shutdown();
        StoreConnection store = working;
        if (store != null) {
            store.close();
        }
        rounds.shutdownNow();
        try {
            if (rounds.awaitTermination(1, TimeUnit.SECONDS) && catalog != null) {
                catalog.close();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
