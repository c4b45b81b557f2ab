package dev.sideduck.replicator.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.apply.WriterCommand;
import dev.sideduck.replicator.binlog.Change;
import dev.sideduck.replicator.binlog.SourceTransaction;
import dev.sideduck.replicator.position.FileOffset;
import dev.sideduck.replicator.position.Position;
import dev.sideduck.replicator.view.ReaderDemand;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Steps the writer by hand, on a clock of its own and against a target that only takes notes. No server takes part. */
class WriterLoopTest {
    private static final long MILLISECOND = 1_000_000;
    private static final long BATCH_BYTES = 100_000;
    private static final TableName ORDERS = new TableName("shop", "orders");
    private static final TableName USERS = new TableName("shop", "users");

    private final Inbox inbox = new Inbox(Long.MAX_VALUE);
    private final Notes target = new Notes();
    private long now;
    private long offset;
    private boolean readerWaits;
    private final ReaderDemand demand = new ReaderDemand(() -> readerWaits, table -> false);
    private final WriterLoop writer = new WriterLoop(inbox, target, demand, BATCH_BYTES, () -> now);

    /** Each commit of changes takes a millisecond. */
    private final class Notes implements WriterTarget {
        final Set<TableName> changed = new HashSet<>();
        final List<Long> commits = new ArrayList<>();
        long applied;
        long committed;
        long openBytes;
        boolean inParts;
        boolean appliedAll;
        FileOffset probe;

        @Override
        public void apply(Inbox.Arrival arrival, FileOffset start) {
            SourceTransaction transaction = arrival.transaction();
            assertThat(start.offset()).isEqualTo(applied);
            if (transaction.end() == null && !inParts) {
                assertThat(changed)
                        .as("what a transaction in parts shares its commit with")
                        .isEmpty();
                assertThat(appliedAll).isTrue();
            }
            transaction.changes().forEach(change -> changed.add(((Change.Undone) change).table()));
            inParts = transaction.end() == null;
            applied = inParts ? applied : transaction.end().at().offset();
            openBytes += arrival.bytes();
        }

        @Override
        @SuppressWarnings("unchecked")
        public <T> void run(WriterCommand<T> command, Position at, Consumer<T> answer) {
            assertThat(inParts).isFalse();
            assertThat(at.at().offset()).isEqualTo(committed);
            answer.accept((T) new WriterCommand.Mark(at, 0));
        }

        @Override
        public boolean commit(Position position, boolean applyAll) {
            assertThat(inParts).as("a commit inside a source transaction").isFalse();
            committed = position == null ? 0 : position.at().offset();
            assertThat(committed).isEqualTo(applied);
            appliedAll = applyAll;
            openBytes = 0;
            boolean wrote = !changed.isEmpty();
            if (wrote) {
                commits.add(committed);
                now += MILLISECOND;
            }
            changed.clear();
            return wrote;
        }

        @Override
        public void checkpointIfDue() {}

        @Override
        public void savePosition() {}

        @Override
        public FileOffset nextProbe() {
            return probe;
        }

        @Override
        public Set<TableName> changed() {
            return changed;
        }

        @Override
        public boolean hasPending() {
            return false;
        }
    }

    @Test
    void aChangeAfterALullCommitsAtOnceAndATrickleInBatches() throws InterruptedException {
        for (int i = 0; i < 200; i++) {
            send(ORDERS, 100, true);
            runDry();
            now += MILLISECOND;
        }

        assertThat(target.commits).containsExactly(1L, 101L);
    }

    @Test
    void onlyAQuickReaderOfAChangedTableCutsTheRestShort() throws InterruptedException {
        send(ORDERS, 100, true);
        runDry();
        demand.answered(Set.of(USERS), MILLISECOND, now);
        demand.answered(Set.of(ORDERS), 50 * MILLISECOND, now);

        send(ORDERS, 100, true);
        assertThat(runDry()).isEqualTo(new WriterLoop.Pause(100 * MILLISECOND, true));
        send(USERS, 100, true);
        runDry();
        send(USERS, 100, true);
        assertThat(runDry()).isEqualTo(new WriterLoop.Pause(100 * MILLISECOND, false));

        assertThat(target.commits).containsExactly(1L, 3L);
    }

    @Test
    void aBacklogIsCommittedOnceASecondAndAtItsEnd() throws InterruptedException {
        readerWaits = true;
        target.probe = at(150);
        for (int i = 0; i < 150; i++) {
            send(ORDERS, 0, true);
            runDry();
            now += 10 * MILLISECOND;
        }

        assertThat(target.commits).containsExactly(101L, 150L);
    }

    @Test
    void aCommandThatHasNotRunCanBeWithdrawn() throws InterruptedException {
        CompletableFuture<WriterCommand.Mark> early = writer.submit(at(1), new WriterCommand.ReadMark());
        CompletableFuture<WriterCommand.Mark> late = writer.submit(at(2), new WriterCommand.ReadMark());
        send(ORDERS, 100, true);
        runDry();

        assertThat(writer.withdraw(early)).isFalse();
        assertThat(writer.withdraw(late)).isTrue();
        send(ORDERS, 100, true);
        runDry();
        assertThat(early).isDone();
        assertThat(late).isNotDone();
    }

    static IntStream seeds() {
        return IntStream.range(0, 50);
    }

    /** The target checks that commits and commands fall between source transactions. */
    @ParameterizedTest
    @MethodSource("seeds")
    void keepsItsPromisesInAnyInterleaving(int seed) throws InterruptedException {
        Random random = new Random(seed);
        Map<CompletableFuture<WriterCommand.Mark>, Long> commands = new HashMap<>();
        for (int i = 0; i < 400; i++) {
            TableName table = random.nextBoolean() ? ORDERS : USERS;
            switch (random.nextInt(12)) {
                case 0, 1, 2 -> send(table, random.nextInt(40_000), random.nextInt(6) > 0);
                case 3 -> now += random.nextInt(100) * MILLISECOND;
                case 4 -> demand.answered(Set.of(table), random.nextInt(20) * MILLISECOND, now);
                case 5 -> readerWaits = random.nextInt(4) == 0;
                case 6 -> {
                    long after = offset + random.nextInt(2);
                    commands.put(writer.submit(at(after), new WriterCommand.ReadMark()), after);
                }
                case 7 -> {
                    WriterLoop.Pause pause = runDry();
                    if (!target.inParts && !target.changed.isEmpty()) {
                        assertThat(readerWaits)
                                .as("a rest while a reader waits")
                                .isFalse();
                        assertThat(pause.nanos()).isLessThanOrEqualTo(100 * MILLISECOND);
                    }
                }
                default -> writer.step();
            }
            assertThat(target.inParts || target.openBytes < BATCH_BYTES).isTrue();
            commands.forEach((future, after) ->
                    assertThat(!future.isDone() || after <= target.committed).isTrue());
        }
        send(ORDERS, 100, true);
        long rest = runDry().nanos();
        now += rest;
        runDry();

        assertThat(target.committed).isEqualTo(offset);
        commands.forEach((future, after) ->
                assertThat(future.getNow(null).position().at().offset()).isGreaterThanOrEqualTo(after));
    }

    private void send(TableName table, long bytes, boolean ends) throws InterruptedException {
        Position end = ends ? new Position(at(++offset), 0, null) : null;
        inbox.put(new SourceTransaction(List.of(new Change.Undone(table)), end, null, bytes, null, 0));
    }

    private static FileOffset at(long offset) {
        return new FileOffset("binlog.000001", offset);
    }

    private WriterLoop.Pause runDry() {
        WriterLoop.Pause pause = writer.step();
        while (pause.nanos() == 0) {
            pause = writer.step();
        }
        return pause;
    }
}
