package dev.sideduck.replicator.view;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.mysql.schema.TableName;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ReaderDemandTest {
    private static final long MILLISECOND = 1_000_000;
    private static final TableName READ = new TableName("shop", "read");
    private static final TableName OTHER = new TableName("shop", "other");

    private final ReaderDemand demand = new ReaderDemand(() -> false, table -> false);

    @Test
    void aQuickQueryEarnsItsTableOneCommitAtOnce() {
        AtomicInteger wakings = new AtomicInteger();
        demand.onArrival(wakings::incrementAndGet);

        demand.answered(Set.of(READ), 80 * MILLISECOND, 0);
        assertThat(demand.isUrgent(Set.of(READ))).isFalse();

        demand.answered(Set.of(READ), MILLISECOND, 0);
        demand.answered(Set.of(READ), MILLISECOND, 400 * MILLISECOND);
        demand.serve(Set.of(OTHER), 800 * MILLISECOND);
        assertThat(wakings).hasValue(1);
        assertThat(demand.isUrgent(Set.of(OTHER))).isFalse();
        assertThat(demand.isUrgent(Set.of(READ, OTHER))).isTrue();

        demand.serve(Set.of(READ), 800 * MILLISECOND);
        assertThat(demand.isUrgent(Set.of(READ))).isFalse();
    }

    @Test
    void aTableIsWantedForASecondAfterItWasRead() {
        demand.reading(Set.of(READ), 0);
        demand.serve(Set.of(READ), 900 * MILLISECOND);
        assertThat(demand.wants(READ)).isTrue();
        assertThat(demand.wants(OTHER)).isFalse();

        demand.serve(Set.of(), 1100 * MILLISECOND);
        assertThat(demand.wants(READ)).isFalse();
    }

    @Test
    void quickQueriesOnManyBusyTablesGetNoCommitAtOnce() {
        Set<TableName> many = IntStream.range(0, 5)
                .mapToObj(i -> new TableName("shop", "t" + i))
                .collect(Collectors.toSet());
        demand.answered(many, MILLISECOND, 0);

        assertThat(demand.isUrgent(many)).isFalse();
        assertThat(demand.isUrgent(Set.of(new TableName("shop", "t0")))).isTrue();
    }

    @Test
    void aWaitingReaderIsEnough() {
        ReaderDemand waiting = new ReaderDemand(() -> true, READ::equals);

        assertThat(waiting.isUrgent(Set.of())).isTrue();
        assertThat(waiting.wants(READ)).isTrue();
    }
}
