package dev.sideduck.replicator.view;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class ReaderDemandTest {
    private static final long MILLISECOND = 1_000_000;

    @Test
    void quickQueriesMakeItLastAWhile() {
        ReaderDemand demand = new ReaderDemand(() -> false);
        AtomicInteger wakings = new AtomicInteger();
        demand.onArrival(wakings::incrementAndGet);
        long now = System.nanoTime();

        demand.answered(80 * MILLISECOND, now);
        assertThat(demand.isPresent(now)).isFalse();

        demand.answered(MILLISECOND, now);
        demand.answered(MILLISECOND, now + 400 * MILLISECOND);
        assertThat(wakings).hasValue(1);
        assertThat(demand.isPresent(now + 800 * MILLISECOND)).isTrue();
        assertThat(demand.isPresent(now + 1000 * MILLISECOND)).isFalse();
    }

    @Test
    void aWaitingReaderIsEnough() {
        assertThat(new ReaderDemand(() -> true).isPresent(System.nanoTime())).isTrue();
    }
}
