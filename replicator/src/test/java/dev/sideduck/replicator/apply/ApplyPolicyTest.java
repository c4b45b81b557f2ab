package dev.sideduck.replicator.apply;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.tables.PendingTable;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Commits every 50 ms on a clock of its own. No server takes part. */
class ApplyPolicyTest {
    private static final long MOST_BYTES = 1 << 20;
    private static final long STEP = TimeUnit.MILLISECONDS.toNanos(50);
    private static final TableName READ = table(0);

    private final Map<TableName, PendingTable> pending = new HashMap<>();
    private long now;
    private long logEnd;
    private final ApplyPolicy policy = new ApplyPolicy(MOST_BYTES, READ::equals, () -> now);

    @Test
    void aFewTablesAreWrittenAtOnce() {
        assertThat(commit(arrivals(ApplyPolicy.FEW_TABLES))).hasSize(ApplyPolicy.FEW_TABLES);
    }

    @Test
    void ofManyOnlyThoseThatAreReadAreWritten() {
        for (int i = 0; i < 20; i++) {
            assertThat(commit(arrivals(100))).containsExactly(READ);
        }
    }

    @Test
    void aQuietStreamEmptiesTheLogInSmallSteps() {
        commit(arrivals(100));
        for (int i = 0; i < 40; i++) {
            assertThat(commit(Map.of())).hasSizeLessThan(10);
        }

        assertThat(pending).isEmpty();
    }

    @Test
    void oldChangesAreAppliedThoughNobodyReadsThem() {
        commit(arrivals(100));
        now += TimeUnit.MINUTES.toNanos(2);

        assertThat(commit(Map.of(table(500), 1L))).hasSize(1).doesNotContain(table(500));
    }

    @ParameterizedTest
    @ValueSource(longs = {0, 1, 2, 3})
    void heapAndLogStayWithinTheBound(long seed) {
        Random random = new Random(seed);
        for (int i = 0; i < 1000; i++) {
            Map<TableName, Long> arriving = new HashMap<>();
            int burst = random.nextInt(50) == 0 ? 100 : 1;
            random.ints(30, 0, 300).forEach(number -> arriving.put(table(number), 100L + random.nextInt(1000 * burst)));
            commit(arriving);

            assertThat(pending.values().stream().mapToLong(PendingTable::bytes).sum())
                    .isLessThanOrEqualTo(MOST_BYTES);
            assertThat(pending.values()).allMatch(table -> logEnd - table.logStart() <= MOST_BYTES);
        }
    }

    private Set<TableName> commit(Map<TableName, Long> arriving) {
        now += STEP;
        Set<TableName> due = policy.due(arriving, pending, logEnd);
        pending.keySet().removeAll(due);
        PendingTable none = PendingTable.empty(logEnd, now);
        arriving.forEach((name, bytes) -> {
            if (!due.contains(name)) {
                PendingTable old = pending.getOrDefault(name, none);
                pending.put(name, new PendingTable(null, old.bytes() + bytes, 0, old.logStart(), old.asOf()));
                logEnd += bytes;
            }
        });
        return due;
    }

    private static Map<TableName, Long> arrivals(int tables) {
        return IntStream.range(0, tables).boxed().collect(Collectors.toMap(ApplyPolicyTest::table, number -> 100L));
    }

    private static TableName table(int number) {
        return new TableName("shop", "t" + number);
    }
}
