package dev.sideduck.replicator.view;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.position.FileOffset;
import dev.sideduck.replicator.position.Position;
import dev.sideduck.replicator.store.StoredPosition;
import dev.sideduck.replicator.tables.Contents;
import dev.sideduck.replicator.tables.Definitions;
import dev.sideduck.replicator.tables.Pending;
import dev.sideduck.replicator.tables.PendingTable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Probes, commits and lost connections in seeded orders, where a moment is the number of a step. No server takes part. */
class FreshnessTest {
    private static final TableName ORDERS = new TableName("shop", "orders");
    private static final Definitions NOTHING = new Definitions(
            null,
            "",
            new TreeMap<>(),
            new TreeMap<>(),
            new TreeMap<>(),
            new TreeMap<>(),
            new TreeMap<>(),
            new TreeMap<>(),
            new TreeMap<>(),
            List.of(),
            List.of());
    private static final Pending BEHIND = new Pending(1, Map.of(ORDERS, PendingTable.empty(0, 0)), Map.of());

    private final Freshness freshness = new Freshness(view(0, Pending.NONE));

    static IntStream seeds() {
        return IntStream.range(0, 100);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void neverClaimsAMomentAtWhichTheSourceHadMore(int seed) {
        Random random = new Random(seed);
        List<Long> sourceAt = new ArrayList<>(List.of(0L));
        long source = 0;
        long copy = 0;
        int asked = 0;
        for (int moment = 1; moment <= 300; moment++) {
            source += random.nextInt(3) == 0 ? 1 : 0;
            sourceAt.add(source);
            long before = freshness.latest().asOf();
            switch (random.nextInt(8)) {
                case 0, 1, 2 -> {
                    // The answer to a probe is the end of the binlog some time after the question.
                    freshness.probed(asked, at(source));
                    asked = moment;
                }
                case 3 -> freshness.disconnected();
                default -> {
                    copy += random.nextLong(source - copy + 1);
                    freshness.show(view(copy, Pending.NONE), true);
                }
            }
            assertThat(freshness.latest().asOf()).isGreaterThanOrEqualTo(before);
            assertThat(sourceAt.get((int) freshness.latest().asOf())).isLessThanOrEqualTo(copy);
        }
        freshness.probed(300, at(source));
        freshness.show(view(source, Pending.NONE), true);

        assertThat(freshness.latest().asOf()).isEqualTo(300);
    }

    @Test
    void aProbeOfAnEarlierConnectionProvesNothing() {
        freshness.probed(5, at(9));
        freshness.disconnected();
        freshness.show(view(20, Pending.NONE), true);

        assertThat(freshness.latest().asOf()).isZero();
    }

    @Test
    void aFreshReaderWaitsUntilItsTablesAreApplied() throws InterruptedException {
        long since = System.nanoTime();
        freshness.probed(SteadyClock.of(since), at(1));
        freshness.show(view(1, BEHIND), true);
        Runnable writer = () -> {
            assertThat(freshness.demand().wants(ORDERS)).isTrue();
            freshness.show(view(1, Pending.NONE), true);
        };

        assertThat(await(since, table -> false, () -> {})).isTrue();
        assertThat(await(since, ORDERS::equals, () -> {})).isFalse();
        assertThat(await(since, ORDERS::equals, writer)).isTrue();
        assertThat(freshness.demand().wants(ORDERS)).isFalse();
    }

    private boolean await(long since, Predicate<TableName> applied, Runnable onWaiting) throws InterruptedException {
        return freshness.await(since, ORDERS::equals, applied, view -> true, onWaiting, Duration.ZERO);
    }

    private static CommitView view(long offset, Pending pending) {
        return new CommitView(
                new Contents(NOTHING, Map.of(), pending),
                new StoredPosition("source", new Position(at(offset), 0, null)),
                null,
                null,
                0);
    }

    private static FileOffset at(long offset) {
        return new FileOffset("binlog.000001", offset);
    }
}
