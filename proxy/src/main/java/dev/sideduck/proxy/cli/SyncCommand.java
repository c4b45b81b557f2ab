package dev.sideduck.proxy.cli;

import dev.sideduck.proxy.config.Config;
import dev.sideduck.proxy.config.Layers;
import dev.sideduck.proxy.config.LogSettings;
import dev.sideduck.proxy.log.Logging;
import dev.sideduck.replicator.ReplicaStatus;
import dev.sideduck.replicator.ReplicationListener;
import dev.sideduck.replicator.SetupException;
import dev.sideduck.replicator.TableStoppedException;
import dev.sideduck.replicator.check.Finding;
import dev.sideduck.replicator.check.Preflight;
import dev.sideduck.replicator.lake.Lake;
import dev.sideduck.replicator.service.Replicator;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParseResult;

/** Brings the copy up to the moment at which it started, and exits. It opens no port. */
final class SyncCommand implements Subcommand {
    private static final Duration POLL = Duration.ofMillis(250);
    // Tables that the last run left stopped are tried again once the source is reached.
    private static final Duration LEAST_PATIENCE = Duration.ofSeconds(5);
    private static final Duration LONGEST_PROBLEM = Duration.ofMinutes(2);

    private volatile boolean signalled;

    @Override
    public void define(CommandSpec spec) {
        spec.name("sync")
                .usageMessage()
                .description("Copy the source, or catch up with it, and exit. Any DuckDB tool can then open the file.");
    }

    @Override
    public Exit run(Layers settings, ParseResult arguments) {
        long start = System.nanoTime();
        Config config = Config.of(settings);
        Logging.start(LogSettings.of(settings), System.err);
        Logger log = LoggerFactory.getLogger(SyncCommand.class);
        Jvm.onStopSignal(() -> signalled = true);
        List<Finding> findings = Preflight.run(config.replicator());
        findings.forEach(StartupChecks::log);
        if (findings.stream().anyMatch(CheckCommand::isProblem)) {
            return Exit.FAILED;
        }
        try {
            NativeLibraries.load();
            Jvm.keepHeapWithin(config.memory().heap());
            ReplicaStatus status;
            try (Replicator replicator =
                    Replicator.start(config.replicator(), ReplicationListener.NONE, Sidecar.seed(config))) {
                status = catchUp(replicator, start);
                if (config.replicator().lake() != null) {
                    publish(replicator.lake().orElseThrow());
                }
            }
            log.info(
                    "The copy in {} is up to date: {} tables, {} rows",
                    config.replicator().dataDirectory(),
                    status.tables().size(),
                    status.tables().stream()
                            .mapToLong(ReplicaStatus.Table::rows)
                            .sum());
            return Exit.OK;
        } catch (SetupException | InterruptedException e) {
            log.error("{}", e.getMessage());
            return Exit.FAILED;
        }
    }

    private void publish(Lake lake) throws InterruptedException {
        Future<?> round = lake.publishNow();
        while (!round.isDone() && !signalled) {
            Thread.sleep(POLL.toMillis());
        }
        String problem = round.isDone() ? lake.status().problem() : "It was stopped.";
        if (problem != null) {
            throw new SetupException("The copy is up to date, but the lake is not. " + problem);
        }
    }

    private ReplicaStatus catchUp(Replicator replicator, long start) throws InterruptedException {
        long troubleFree = System.nanoTime();
        while (!signalled) {
            try {
                replicator.awaitFresh(start, table -> true, POLL);
                return replicator.status();
            } catch (TableStoppedException e) {
                throw new SetupException("The other tables are up to date. " + e.getMessage());
            } catch (TimeoutException stillBehind) {
                ReplicaStatus status = replicator.status();
                troubleFree = status.state() != ReplicaStatus.State.CONNECTING ? System.nanoTime() : troubleFree;
                if (status.state() == ReplicaStatus.State.PAUSED) {
                    throw new SetupException(
                            "Replication is paused. Start 'sideduck run', and then 'sideduck resume'.");
                }
                if ((status.state() == ReplicaStatus.State.STOPPED
                                && System.nanoTime() - start > LEAST_PATIENCE.toNanos())
                        || System.nanoTime() - troubleFree > LONGEST_PROBLEM.toNanos()) {
                    throw new SetupException("The copy is not up to date. " + status.problem());
                }
            }
        }
        throw new SetupException("Stopped before the copy was up to date. The next sync goes on from here.");
    }
}
