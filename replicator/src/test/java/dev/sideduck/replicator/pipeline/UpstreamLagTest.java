package dev.sideduck.replicator.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.replicator.binlog.Origin;
import dev.sideduck.replicator.pipeline.UpstreamLag.Verdict;
import dev.sideduck.replicator.position.FileOffset;
import dev.sideduck.replicator.source.ReplicationChannel;
import dev.sideduck.replicator.source.ReplicationChannel.State;
import dev.sideduck.replicator.source.ReplicationFilter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class UpstreamLagTest {
    private static final long SECOND = 1_000_000_000;
    private static final long OWN_ID = 2;
    private static final long PRIMARY_ID = 1;

    private final UpstreamLag lag = new UpstreamLag(OWN_ID, "SLAVE MONITOR", 0);
    private long now = 1000 * SECOND;
    private Origin lastWrite;
    private boolean readOnly;
    private long heartbeats;

    @Test
    void aPrimaryIsCompleteAtOnceAndAnIdleReplicaAfterTheTransit() {
        assertThat(after(1)).isEqualTo(new Verdict(now, null));
        assertThat(after(1, running(4, 4, 0))).isEqualTo(new Verdict(now - UpstreamLag.TRANSIT, null));
    }

    @Test
    void aDelayedReplicaIsAsOldAsWhatItHasYetToApply() {
        assertThat(after(1, running(900, 100, 3600)).asOf()).isZero();
        now += 3600 * SECOND;
        heartbeats++;
        assertThat(after(1, running(900, 200, 60)).asOf()).isEqualTo(now - 61 * SECOND);
        assertThat(after(2, running(900, 900, 0)).asOf()).isEqualTo(now - UpstreamLag.TRANSIT);
    }

    @Test
    void theSlowestChannelCountsAndAStoppedOneIsNamed() {
        ReplicationChannel east = channel("east", State.RUNNING, 4, 4, 0);
        long asOf = after(1, east, running(4, 4, 0)).asOf();
        Verdict verdict = after(9, channel("east", State.BROKEN, 4, 4, 0), running(8, 8, 0));
        assertThat(verdict.asOf()).isEqualTo(asOf);
        assertThat(verdict.problem()).contains("channel east", "START REPLICA");
    }

    @Test
    void aMissedHeartbeatTakesTheLagBackToTheLastContact() {
        long asOf = after(1, running(4, 4, 0)).asOf();
        assertThat(after(30, running(4, 4, 0)).problem()).isNull();
        Verdict silent = after(30, running(4, 4, 0));
        assertThat(silent.asOf()).isEqualTo(asOf);
        assertThat(silent.problem()).contains("hears nothing");
        heartbeats++;
        assertThat(after(1, running(4, 4, 0)).problem()).isNull();
    }

    @Test
    void aStoppedReplicaIsAPrimaryOnlyOnceItTakesWritesOfItsOwn() {
        lastWrite = new Origin(OWN_ID, 1);
        after(1, running(4, 4, 0));
        ReplicationChannel stopped = channel("", State.STOPPED, 4, 4, 0);
        assertThat(after(1, stopped).problem()).contains("RESET REPLICA ALL");
        lastWrite = new Origin(OWN_ID, 2);
        readOnly = true;
        assertThat(after(1, stopped).problem()).isNotNull();
        readOnly = false;
        assertThat(after(1, stopped)).isEqualTo(new Verdict(now, null));
    }

    @Test
    void aChainIsOnlyAsFreshAsItsLastWrite() {
        lastWrite = new Origin(77, 1000);
        assertThat(after(1, running(4, 4, 0))).isEqualTo(new Verdict(1000 * SECOND, null));
        Verdict quiet = after(10, running(4, 4, 0));
        assertThat(quiet.asOf()).isEqualTo(1000 * SECOND);
        assertThat(quiet.problem()).contains("another replica");
    }

    @Test
    void aReplicaThatCannotBeSeenIsNeverFresh() {
        Verdict verdict = after(1, channel("", State.HIDDEN_RUNNING, 0, 0, 0));
        assertThat(verdict.asOf()).isZero();
        assertThat(verdict.problem()).contains("GRANT SLAVE MONITOR");
    }

    @Test
    void neverClaimsACommitThatIsNotApplied() {
        Random random = new Random(1);
        List<Long> commits = new ArrayList<>();
        int applied = 0;
        int caughtUp = 0;
        for (int step = 0; step < 5000; step++) {
            now += random.nextInt(400) * 1_000_000L;
            if (random.nextBoolean()) {
                commits.add(now);
            }
            int received = (int) commits.stream()
                    .filter(at -> at <= now - UpstreamLag.TRANSIT)
                    .count();
            State state = step % 200 < 20 ? State.BROKEN : State.RUNNING;
            applied = state == State.RUNNING ? Math.min(received, applied + random.nextInt(3)) : applied;
            long behind = applied == received ? 0 : (now - commits.get(applied)) / SECOND;
            long asOf = after(0, channel("", state, received, applied, behind)).asOf();
            assertThat(applied == commits.size() || asOf < commits.get(applied))
                    .as("step %s", step)
                    .isTrue();
            caughtUp += now - asOf < SECOND ? 1 : 0;
        }
        assertThat(caughtUp).isGreaterThan(2000);
    }

    private Verdict after(long seconds, ReplicationChannel... channels) {
        now += seconds * SECOND;
        return lag.judge(new UpstreamLag.Reading(now, List.of(channels), readOnly, lastWrite, 0));
    }

    private ReplicationChannel running(long received, long applied, long behind) {
        return channel("", State.RUNNING, received, applied, behind);
    }

    private ReplicationChannel channel(String name, State state, long received, long applied, long behind) {
        return new ReplicationChannel(
                name,
                state,
                PRIMARY_ID,
                new FileOffset("log.1", received),
                new FileOffset("log.1", applied),
                behind,
                heartbeats,
                Duration.ofSeconds(30),
                false,
                ReplicationFilter.NONE);
    }
}
