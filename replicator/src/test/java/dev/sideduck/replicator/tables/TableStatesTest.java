package dev.sideduck.replicator.tables;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.mysql.schema.SourceServer;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.TableSchema;
import dev.sideduck.replicator.StoredTable;
import dev.sideduck.replicator.apply.NeedsCopyException;
import dev.sideduck.replicator.apply.Workspace;
import dev.sideduck.replicator.store.DataDirectory;
import dev.sideduck.replicator.store.Database;
import dev.sideduck.replicator.store.DefinitionRows;
import dev.sideduck.replicator.store.Metadata;
import dev.sideduck.replicator.store.StoreConnection;
import dev.sideduck.testkit.ScratchDirectory;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The states of tables under seeded batches, against a model that remembers every source commit. No server takes part. */
class TableStatesTest {
    private static final SourceServer SERVER = new SourceServer(false, 80400, "UTC", Map.of(), Map.of(), Map.of());
    private static final List<TableName> NAMES = Stream.of("a", "b", "c", "d")
            .map(name -> new TableName("shop", name))
            .toList();
    private static final TableName A = NAMES.get(0);
    private static final TableName B = NAMES.get(1);
    private static final Contents EMPTY = empty();
    private static final CopyCause DDL = CopyCause.of("it was altered");
    private static final CopyCause FAILURE = new CopyCause("its copy failed", null, false, 1);

    private final Workspace workspace = new Workspace(EMPTY, SERVER, new Selection(null, List.of(), SERVER), () -> 7);

    private static Contents empty() {
        try (ScratchDirectory scratch = new ScratchDirectory("states");
                DataDirectory directory = DataDirectory.lock(scratch.resolve("data"));
                Database database = new Database(directory, 64 << 20);
                StoreConnection store = database.connect()) {
            new Metadata(store).initialize(0);
            return new Contents(DefinitionRows.load(store), Map.of(), Pending.NONE);
        }
    }

    @BeforeEach
    void createTables() {
        NAMES.forEach(name -> workspace.put(new TrackedTable.Live(schema(name), stored(name), 1, 0)));
        commit();
    }

    static IntStream seeds() {
        return IntStream.range(0, 200);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void tablesPassTogetherOnlyIfTheSourceOnceHeldThemSo(int seed) {
        Random random = new Random(seed);
        Map<TableName, Integer> source = new HashMap<>();
        NAMES.forEach(name -> source.put(name, 0));
        Map<TableName, Integer> copy = new HashMap<>(source);
        List<Map<TableName, Integer>> commits = new ArrayList<>(List.of(Map.copyOf(source)));
        for (int step = 1; step <= 40; step++) {
            TableName chosen = NAMES.get(random.nextInt(NAMES.size()));
            int dice = random.nextInt(8);
            if (dice == 0) {
                workspace.copies().restartCopy(chosen, DDL);
            } else if (dice == 1 && table(chosen) instanceof TrackedTable.Live live) {
                workspace.put(live.resync(Ids.next(), DDL));
            } else if (dice < 4 && table(chosen).attempt() != null) {
                finishCopy(chosen);
                copy.put(chosen, source.get(chosen));
            }
            for (TableName name : NAMES) {
                if (random.nextInt(3) == 0) {
                    source.put(name, step);
                    if (table(name).live() != null) {
                        workspace.changeRows(name, step);
                        copy.put(name, step);
                    }
                }
            }
            commits.add(Map.copyOf(source));
            commit();
            for (int subset = 1; subset < 1 << NAMES.size(); subset++) {
                List<TableName> read = BitSet.valueOf(new long[] {subset}).stream()
                        .mapToObj(NAMES::get)
                        .toList();
                if (read.size() == 1
                        || read.stream().allMatch(name -> table(name).live() != null)) {
                    assertThat(mismatch(read)).isEmpty();
                }
                if (mismatch(read).isEmpty()) {
                    assertThat(commits)
                            .as("step %d, %s", step, read)
                            .anyMatch(state -> read.stream()
                                    .allMatch(name -> state.get(name).equals(copy.get(name))));
                }
            }
        }
    }

    @Test
    void aStaleTableFitsTheOthersUntilTheyChange() {
        workspace.copies().restartCopy(A, DDL);
        commit();
        assertThat(mismatch(NAMES)).isEmpty();
        workspace.changeRows(B, 1);
        commit();
        assertThat(mismatch(NAMES)).map(Epochs.Mismatch::other).contains(B);
        assertThat(mismatch(List.of(A, NAMES.get(2)))).isEmpty();
        finishCopy(A);
        commit();
        assertThat(mismatch(NAMES)).isEmpty();
    }

    @Test
    void aTableThatTheBatchHasChangedTurnsStaleOnlyAfterARollback() {
        workspace.changeRows(A, 5);
        assertThatThrownBy(() -> workspace.copies().restartCopy(A, DDL)).isInstanceOf(NeedsCopyException.class);
        workspace.rollBack();
        workspace.copies().skip(new NeedsCopyException(A, DDL));
        assertThat(table(A)).isInstanceOf(TrackedTable.Stale.class);
        assertThat(workspace.rowCount(A)).isZero();
        workspace.rollBack();
        assertThat(table(A)).isInstanceOf(TrackedTable.Live.class);
    }

    @Test
    void repeatedFailuresStopAStaleTableButNotOneThatIsFed() {
        workspace.copies().restartCopy(A, DDL);
        workspace.put(((TrackedTable.Live) table(B)).resync(Ids.next(), DDL));
        for (int i = 0; i < CopyAttempt.FAILURES_TO_STOP; i++) {
            assertThat(table(A).isStopped()).isFalse();
            workspace.copies().retry(table(A), FAILURE);
            workspace.copies().skip(new NeedsCopyException(B, FAILURE, true));
        }
        workspace.copies().restartCopy(A, DDL);
        assertThat(table(A).isStopped()).isTrue();
        assertThat(table(A).attempt().reason()).isEqualTo(FAILURE.reason());
        assertThat(table(B).isStopped()).isFalse();
        assertThat(table(B).live()).isNotNull();
    }

    @Test
    void copiesOfOneSnapshotBeginAgainTogether() {
        workspace.copies().copyTogether(Set.of(A, B), DDL);
        long first = table(B).attempt().id();
        workspace.copies().restartCopy(A, DDL);
        assertThat(table(B).attempt().id()).isNotEqualTo(first);
        assertThat(table(B).attempt().group()).isEqualTo(table(A).attempt().id());
        workspace.remove(A);
        assertThat(table(B).attempt().group()).isEqualTo(table(B).attempt().id());
    }

    private void finishCopy(TableName name) {
        workspace.put(table(name)
                .staged(new CopyAttempt.Staging(schema(name), stored(name)))
                .copied(stored(name)));
        workspace.changeRows(name, 0);
    }

    private Optional<Epochs.Mismatch> mismatch(List<TableName> names) {
        return Epochs.mismatch(names.stream().map(this::table).toList());
    }

    private TrackedTable table(TableName name) {
        return workspace.table(name);
    }

    private void commit() {
        workspace.committed(workspace.contents(Pending.NONE));
    }

    private static TableSchema schema(TableName name) {
        return new TableSchema(name, List.of(), List.of(), List.of(), "InnoDB", Collation.BINARY, "");
    }

    private static StoredTable stored(TableName name) {
        return new StoredTable(schema(name), name, false, Set.of(), Set.of());
    }
}
