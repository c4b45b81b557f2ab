package dev.sideduck.replicator.pipeline;

import dev.sideduck.replicator.binlog.Origin;
import dev.sideduck.replicator.position.FileOffset;
import dev.sideduck.replicator.source.ReplicationChannel;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Works out how far a source that is itself a replica is behind its primary. What a channel had received at one moment
 * is noted; once it has applied that, the source is complete as of that moment. Moments are nanoseconds since 1970.
 */
final class UpstreamLag {
    /** A commit's way from the primary to the replica cannot be seen, and is taken to be no longer than this. */
    static final long TRANSIT = TimeUnit.MILLISECONDS.toNanos(250);

    private static final long SECOND = TimeUnit.SECONDS.toNanos(1);
    private static final long QUIET_CHAIN = 5 * SECOND;
    private static final int MAX_RECEIPTS = 4096;

    /**
     * What the source said.
     *
     * @param lastWrite the latest change of rows in its binlog, if one was read
     * @param clockOffset what to add to a time of the source's clock to get a moment
     */
    record Reading(
            long moment,
            List<ReplicationChannel> channels,
            boolean readOnly,
            @Nullable Origin lastWrite,
            long clockOffset) {}

    /** The source held all that was committed upstream at {@code asOf}. With a problem, that moment does not advance. */
    record Verdict(long asOf, @Nullable String problem) {}

    private record Receipt(long moment, FileOffset upTo) {}

    private final long serverId;
    private final String grant;
    private final Map<String, Progress> progress = new HashMap<>();
    private @Nullable Origin lastForeignWrite;
    private long asOf;
    private boolean first = true;

    /** {@code grant} shows the channels to the account. {@code asOf} is the last verdict on this copy, or 0. */
    UpstreamLag(long serverId, String grant, long asOf) {
        this.serverId = serverId;
        this.grant = grant;
        this.asOf = asOf;
    }

    Verdict judge(Reading reading) {
        Origin write = reading.lastWrite();
        if (write != null && write.serverId() != serverId) {
            lastForeignWrite = write;
        }
        Verdict verdict = new Verdict(reading.moment(), null);
        boolean follows = false;
        for (ReplicationChannel channel : reading.channels()) {
            Progress channelProgress = progress.computeIfAbsent(channel.name(), name -> new Progress(first ? asOf : 0));
            if (!channelProgress.isPromoted(channel, reading)) {
                follows = true;
                verdict = worse(verdict, channelProgress.judge(channel, reading.moment()));
            }
        }
        if (progress.size() > reading.channels().size()) {
            progress.keySet()
                    .retainAll(reading.channels().stream()
                            .map(ReplicationChannel::name)
                            .toList());
        }
        // A secondary of a cluster has no channel to show.
        if ((follows || (reading.readOnly() && write != null && write.serverId() != serverId))
                && isChained(reading.channels())) {
            verdict = worse(verdict, byLastWrite(reading));
        }
        asOf = verdict.asOf();
        first = false;
        return verdict;
    }

    private static Verdict worse(Verdict one, Verdict other) {
        return new Verdict(Math.min(one.asOf(), other.asOf()), one.problem() == null ? other.problem() : one.problem());
    }

    private boolean isChained(List<ReplicationChannel> channels) {
        Origin foreign = lastForeignWrite;
        return foreign == null
                ? channels.stream().anyMatch(ReplicationChannel::relayed)
                : channels.stream().noneMatch(channel -> channel.upstreamId() == foreign.serverId());
    }

    // A stall further up looks like an idle primary from here, so only changes that arrive prove anything.
    private Verdict byLastWrite(Reading reading) {
        long moment = lastForeignWrite == null ? asOf : lastForeignWrite.second() * SECOND + reading.clockOffset();
        return new Verdict(
                moment,
                reading.moment() - moment < QUIET_CHAIN
                        ? null
                        : "The source gets its changes through another replica or a cluster, so its lag is known only"
                                + " while changes arrive. Point --source at the primary or at a direct replica, or have"
                                + " the primary write a row every second.");
    }

    /** What is known of one channel. */
    private final class Progress {
        private final Deque<Receipt> receipts = new ArrayDeque<>();
        private @Nullable ReplicationChannel previous;
        private @Nullable Origin writeWhileRunning;
        private long complete;
        private long lastContact;
        private long lastBehind = Long.MIN_VALUE;

        Progress(long complete) {
            this.complete = complete;
        }

        /** A writable server that takes writes after its channel was stopped has become the primary. */
        boolean isPromoted(ReplicationChannel channel, Reading reading) {
            Origin write = reading.lastWrite();
            if (!channel.state().isStopped()) {
                writeWhileRunning = write;
                return false;
            }
            return !reading.readOnly()
                    && write != null
                    && write.serverId() == serverId
                    && !write.equals(writeWhileRunning);
        }

        Verdict judge(ReplicationChannel channel, long now) {
            ReplicationChannel before = previous;
            previous = channel;
            if (before == null || before.upstreamId() != channel.upstreamId()) {
                receipts.clear();
            }
            if (before == null
                    || before.state() != channel.state()
                    || before.heartbeats() != channel.heartbeats()
                    || !before.received().equals(channel.received())) {
                lastContact = now;
            }
            long period = channel.heartbeatPeriod().toNanos();
            if (channel.state() != ReplicationChannel.State.RUNNING) {
                return new Verdict(complete, trouble(channel));
            } else if (period > 0 && now - lastContact > period + period / 2 + SECOND) {
                complete = Math.min(complete, lastContact - TRANSIT);
                return new Verdict(
                        complete,
                        describe(channel) + " hears nothing from its primary. Check the network between them.");
            }
            advance(channel, now);
            return new Verdict(complete, null);
        }

        private void advance(ReplicationChannel channel, long now) {
            if (!receipts.isEmpty()
                    && (receipts.size() == MAX_RECEIPTS
                            || receipts.getLast().upTo().equals(channel.received()))) {
                receipts.removeLast();
            }
            receipts.add(new Receipt(now, channel.received()));
            // On a slow link a channel applies all that it has received and is still behind, which shows only at times.
            if (channel.secondsBehind() > 1) {
                lastBehind = now;
                complete = Math.max(complete, now - (channel.secondsBehind() + 1) * SECOND);
            }
            while (!receipts.isEmpty()
                    && hasApplied(channel, receipts.getFirst().upTo())) {
                long moment = receipts.removeFirst().moment();
                if (lastBehind < now - SECOND) {
                    complete = Math.max(complete, moment - TRANSIT);
                }
            }
        }
    }

    private static boolean hasApplied(ReplicationChannel channel, FileOffset upTo) {
        // A channel that has just started names no file yet. A receipt beyond what it has now is from before a reset.
        FileOffset applied = channel.applied();
        return applied.equals(channel.received())
                || (!applied.file().isEmpty() && !upTo.file().isEmpty() && applied.reaches(upTo));
    }

    private String trouble(ReplicationChannel channel) {
        if (channel.state().isHidden()) {
            return "The source seems to be a replica, and the account may not see how far it is behind. Run on the"
                    + " source: GRANT " + grant + " ON *.* TO the account.";
        }
        return describe(channel) + " is not replicating, so the copy falls behind its primary. See SHOW REPLICA STATUS"
                + " there and run START REPLICA, or RESET REPLICA ALL if it has become the primary.";
    }

    private static String describe(ReplicationChannel channel) {
        return "The source is a replica" + (channel.name().isEmpty() ? " that" : " whose channel " + channel.name());
    }
}
