package dev.sideduck.proxy.cli;

import dev.sideduck.replicator.ReplicatorConfig;
import dev.sideduck.replicator.check.Finding;
import dev.sideduck.replicator.check.Preflight;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs the checks beside start-up, and again until the source has answered them once. A source that is down does not
 * keep the copy from being served. One that would make the copy wrong stops the sidecar.
 */
final class StartupChecks {
    private static final Logger LOG = LoggerFactory.getLogger(StartupChecks.class);
    private static final long FIRST_ROUND_SECONDS = 3;
    private static final long LONGEST_PAUSE_SECONDS = 15;

    private final ReplicatorConfig config;
    private final Runnable onFailure;
    private final boolean hasCopy;
    private final CompletableFuture<Boolean> firstRound = new CompletableFuture<>();
    private final Set<Finding> logged = new HashSet<>();

    StartupChecks(ReplicatorConfig config, Runnable onFailure) {
        this.config = config;
        this.onFailure = onFailure;
        this.hasCopy = Preflight.holdsCopy(config.dataDirectory());
        Jvm.daemon("checks", this::repeat);
    }

    /** Waits only if there is no copy to serve, so that a mistake leaves no data directory behind. */
    void awaitFirstRound() {
        if (hasCopy) {
            return;
        }
        firstRound
                .completeOnTimeout(false, FIRST_ROUND_SECONDS, TimeUnit.SECONDS)
                .join();
    }

    private void repeat() {
        for (long pause = 1; ; pause = Math.min(2 * pause, LONGEST_PAUSE_SECONDS)) {
            List<Finding> findings = Preflight.run(config, hasCopy);
            findings.stream().filter(logged::add).forEach(StartupChecks::log);
            boolean failed = findings.stream()
                    .anyMatch(finding -> finding.status() == Finding.Status.FAILURE && !mayPass(finding));
            if (failed) {
                onFailure.run();
            }
            firstRound.complete(true);
            if (failed || findings.stream().noneMatch(this::mayPass)) {
                return;
            }
            Jvm.sleep(TimeUnit.SECONDS.toNanos(pause));
        }
    }

    /** An account that worked before may be in the middle of a password change. */
    private boolean mayPass(Finding finding) {
        return finding.status() == Finding.Status.UNREACHABLE || (hasCopy && finding.isRefusedLogIn());
    }

    static void log(Finding finding) {
        String text =
                finding.name() + ": " + finding.detail() + (finding.remedy().isEmpty() ? "" : "\n" + finding.remedy());
        switch (finding.status()) {
            case OK -> LOG.debug("{}", text);
            case WARNING, UNREACHABLE -> LOG.warn("{}", text);
            case FAILURE -> LOG.error("{}", text);
        }
    }
}
