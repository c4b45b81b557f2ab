package dev.sideduck.replicator.copy;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.ReplicationListener;
import dev.sideduck.replicator.TableRule;
import dev.sideduck.replicator.apply.Writer;
import dev.sideduck.replicator.apply.WriterCommand;
import dev.sideduck.replicator.tables.Ids;
import dev.sideduck.replicator.tables.PolledTable;
import dev.sideduck.replicator.tables.Selection;
import dev.sideduck.replicator.types.Charsets;
import dev.sideduck.replicator.types.ImpossibleDateException;
import dev.sideduck.replicator.types.RowTooLargeException;
import dev.sideduck.replicator.types.UndecodableException;
import dev.sideduck.replicator.view.Publisher;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts the polls that are due, by their schedule or because a fresh read waits for one. It runs on the copier's thread. */
final class Poller {
    private static final Logger log = LoggerFactory.getLogger(Poller.class);

    private record Running(TablePoll poll, CompletableFuture<Boolean> outcome) {}

    private final Publisher publisher;
    private final Selection selection;
    private final CopyWorkers workers;
    private final Writer writer;
    private final Charsets charsets;
    private final ReplicationListener listener;
    private final long batchBytes;
    private final RetryDelays delays = new RetryDelays();
    private final Map<TableName, Running> running = new ConcurrentHashMap<>();
    private final Map<TableName, Set<String>> impossibleDates = new HashMap<>();
    private final Set<TableName> announced = new HashSet<>();

    Poller(
            Publisher publisher,
            Selection selection,
            CopyWorkers workers,
            Writer writer,
            Charsets charsets,
            ReplicationListener listener,
            long batchBytes) {
        this.publisher = publisher;
        this.selection = selection;
        this.workers = workers;
        this.writer = writer;
        this.charsets = charsets;
        this.listener = listener;
        this.batchBytes = batchBytes;
    }

    Stream<CopyJob> jobs() {
        return running.values().stream().map(each -> each.poll().job()).filter(Objects::nonNull);
    }

    Stream<Long> runningIds() {
        return running.values().stream().map(each -> each.poll().id());
    }

    void tick(Runnable onEnd) throws InterruptedException, ExecutionException {
        for (TableName name : List.copyOf(running.keySet())) {
            Running poll = Objects.requireNonNull(running.get(name));
            if (poll.outcome().isDone()) {
                collect(name, poll);
                running.remove(name);
            }
        }
        for (PolledTable table :
                publisher.latest().contents().definitions().polled().values()) {
            TableName name = table.name();
            TableRule rule = selection.ruleFor(name).orElseThrow();
            if (table.note() != null && table.stored() != null && announced.add(name)) {
                log.warn("Table {}: {}", name, table.note());
            }
            if (!running.containsKey(name) && isDue(table, rule) && delays.isDue(name)) {
                Set<String> datesAsText = new HashSet<>(impossibleDates.getOrDefault(name, Set.of()));
                datesAsText.addAll(
                        table.stored() == null ? Set.of() : table.stored().datesAsText());
                TablePoll poll = new TablePoll(
                        table,
                        selection,
                        Ids.next(),
                        datesAsText,
                        publisher.freshness().sourceAsOf());
                CompletableFuture<Boolean> outcome =
                        workers.submit(desk -> poll.run(desk, workers, writer, charsets, listener, batchBytes));
                running.put(name, new Running(poll, outcome));
                var unused = outcome.whenComplete((exists, failure) -> onEnd.run());
            }
        }
    }

    private boolean isDue(PolledTable table, TableRule rule) {
        // On the clock of the source, as a delayed replica would otherwise always be due.
        long now = publisher.freshness().sourceAsOf();
        return table.fullAsOf() == 0
                || now - table.asOf() >= rule.pollInterval().toNanos()
                || (table.cursor() != null
                        && now - table.fullAsOf() >= rule.fullCopyInterval().toNanos())
                || (now > table.asOf() && publisher.freshness().isAwaited(table.name(), table.asOf()));
    }

    private void collect(TableName name, Running poll) throws InterruptedException, ExecutionException {
        try {
            poll.outcome().get();
            delays.succeeded(name);
        } catch (ExecutionException e) {
            UndecodableException reason = Copier.reasonFor(Objects.requireNonNull(e.getCause()));
            if (reason instanceof ImpossibleDateException date) {
                impossibleDates.computeIfAbsent(name, key -> new HashSet<>()).add(date.column());
            } else {
                delays.failed(name);
                log.warn("The poll of {} failed and will be tried again: {}", name, reason.getMessage());
            }
            announced.add(name);
            CopyJob job = poll.poll().job();
            writer.call(new WriterCommand.FailPoll(
                    name,
                    String.valueOf(reason.getMessage()),
                    reason instanceof RowTooLargeException,
                    job == null ? null : job.staging()));
        }
    }
}
