package dev.sideduck.replicator.pipeline;

import dev.sideduck.replicator.ReplicatorConfig;
import dev.sideduck.replicator.SetupException;
import dev.sideduck.replicator.apply.NeedsCopyException;
import dev.sideduck.replicator.binlog.DamagedBinlogException;
import dev.sideduck.replicator.store.StoreException;
import dev.sideduck.replicator.store.StoreFault;
import dev.sideduck.replicator.tables.CopyCause;
import dev.sideduck.replicator.tables.Suspect;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Tells from the failures of sessions in a row what to report, and what the next session must do differently. */
final class SessionFailures {
    static final int REPEATS_TO_BLAME = 4;
    private static final int REPEATS_TO_STOP = 6;
    private static final int CANNOT_READ_BINLOG = 1236;

    /** {@code moved} says whether the session got further in the binlog before it failed. */
    record Failure(Throwable cause, @Nullable Suspect suspect, boolean moved) {}

    record Verdict(Trouble trouble, @Nullable Recovery recovery) {}

    private enum Kind {
        SOURCE,
        UNREADABLE_BINLOG,
        SETUP,
        MEMORY,
        OWN,
        TABLE
    }

    private final ReplicatorConfig config;
    private @Nullable Kind lastKind;
    private @Nullable Suspect lastSuspect;
    private int repeats;

    SessionFailures(ReplicatorConfig config) {
        this.config = config;
    }

    Verdict judge(Failure failure) {
        Kind kind = kindOf(failure.cause());
        Suspect suspect = failure.suspect();
        boolean samePlace = !failure.moved() || (suspect != null && suspect.inCopy());
        repeats = kind == lastKind && samePlace && Objects.equals(suspect, lastSuspect) ? repeats + 1 : 1;
        lastKind = kind;
        lastSuspect = suspect;
        return new Verdict(explain(failure.cause(), kind), recovery(failure, kind));
    }

    private static Kind kindOf(Throwable cause) {
        if (cause instanceof DamagedBinlogException
                || (cause instanceof SQLException sql && sql.getErrorCode() == CANNOT_READ_BINLOG)) {
            return Kind.UNREADABLE_BINLOG;
        } else if (cause instanceof NeedsCopyException) {
            return Kind.TABLE;
        } else if (cause instanceof WrongSourceException || cause instanceof SetupException) {
            return Kind.SETUP;
        } else if (cause instanceof StoreException store) {
            return store.fault() == StoreFault.MEMORY
                    ? Kind.MEMORY
                    : store.fault() == StoreFault.DISK_FULL ? Kind.SETUP : Kind.OWN;
        } else if (cause instanceof OutOfMemoryError) {
            return Kind.MEMORY;
        }
        Throwable link = cause;
        while (link != null && !(link instanceof SQLException) && !(link instanceof IOException)) {
            link = link.getCause();
        }
        return link != null ? Kind.SOURCE : Kind.OWN;
    }

    private @Nullable Recovery recovery(Failure failure, Kind kind) {
        Suspect suspect = failure.suspect();
        if (failure.cause() instanceof NeedsCopyException table) {
            return new Recovery.FailedTable(table);
        } else if (kind == Kind.UNREADABLE_BINLOG && repeats >= REPEATS_TO_BLAME) {
            return new Recovery.UnreadableBinlog();
        } else if ((kind == Kind.MEMORY || kind == Kind.OWN) && suspect != null && repeats >= REPEATS_TO_BLAME) {
            String reason = kind == Kind.MEMORY
                    ? "applying its changes keeps running out of memory; raise memory, or list its longest columns under exclude_columns"
                    : "applying its changes keeps failing; report this with the log";
            repeats = 0;
            return new Recovery.FailedTable(
                    new NeedsCopyException(suspect.table(), new CopyCause(reason, null, false, 1), suspect.inCopy()));
        }
        // Queries give way at the 2nd, 4th, 8th failure and so on, lest a transaction that can never fit block them for
        // good.
        return kind == Kind.MEMORY && repeats > 1 && Integer.bitCount(repeats) == 1
                ? new Recovery.ShortOfMemory()
                : null;
    }

    private Trouble explain(Throwable cause, Kind kind) {
        Trouble.Severity own = repeats >= REPEATS_TO_STOP ? Trouble.Severity.STOPPED : Trouble.Severity.STALLED;
        return switch (kind) {
            case SETUP ->
                new Trouble(
                        cause instanceof StoreException
                                ? "The disk of " + config.dataDirectory()
                                        + " is full. Nothing is lost, and replication goes on once there is room."
                                : String.valueOf(cause.getMessage()),
                        cause instanceof WrongSourceException
                                ? Trouble.Severity.WRONG_SOURCE
                                : Trouble.Severity.STOPPED);
            case MEMORY ->
                new Trouble(
                        "Replication ran out of memory and starts again from its last commit. If this repeats, raise memory.",
                        own);
            case OWN ->
                new Trouble(
                        cause instanceof StoreException
                                ? "DuckDB failed, so replication starts again from its last commit: "
                                        + cause.getMessage()
                                : "Replication met a fault in Sideduck ("
                                        + cause.getClass().getSimpleName()
                                        + ") and starts again from its last commit. Report this with the log.",
                        own);
            case TABLE ->
                new Trouble(
                        "Reading a large transaction again without " + cause.getMessage(),
                        Trouble.Severity.DISCONNECTED);
            case SOURCE, UNREADABLE_BINLOG ->
                new Trouble(
                        "Cannot replicate from " + config.source() + ": " + rootMessage(cause)
                                + ". Trying again; `sideduck check` tests the connection.",
                        Trouble.Severity.DISCONNECTED);
        };
    }

    private static String rootMessage(Throwable failure) {
        Throwable root = failure;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        return Objects.requireNonNullElse(root.getMessage(), root.toString()).replaceFirst("\\.\\s*$", "");
    }
}
