package dev.sideduck.replicator.lake;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.replicator.store.DataDirectory;
import dev.sideduck.replicator.store.Database;
import dev.sideduck.replicator.store.Metadata;
import dev.sideduck.replicator.store.StoreConnection;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LakeJournalTest {
    private static final long SMALL = 1;
    private static final long LARGE = 2;

    @Test
    void aLongBacklogGivesWayToOneEntryThatOutlivesAnEarlierRound(@TempDir Path folder) {
        try (DataDirectory directory = DataDirectory.lock(folder);
                Database database = new Database(directory, 256L << 20);
                StoreConnection store = database.connect()) {
            new Metadata(store).initialize(0);
            store.execute("INSERT INTO " + Metadata.LAKE_CHANGES
                    + " SELECT 1 + i % 2, i // 1000, 7, i FROM range(300000) r(i)");
            LakeJournal journal = new LakeJournal(database);

            journal.bound(Map.of(SMALL, 200_000L, LARGE, 1_000_000L));
            journal.save(List.of(), Map.of(SMALL, 99L, LARGE, 99L));

            assertThat(LakeJournal.backlogs(store))
                    .containsOnly(
                            Map.entry(SMALL, new LakeJournal.Backlog(1, null, 299)),
                            Map.entry(LARGE, new LakeJournal.Backlog(100_000, 7, 299)));
        }
    }
}
