package dev.sideduck.proxy.query;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.proxy.query.execution.Cancellation;
import dev.sideduck.proxy.query.planning.PlanKey;
import dev.sideduck.proxy.query.request.Plan;
import dev.sideduck.replicator.ReplicaView;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/** Results, each with the state of the copy that it shows. Safe for use by many threads. */
final class ResultCache {
    private final Cache<PlanKey, Entry> entries;
    private final Map<RunKey, SharedRun> runs = new ConcurrentHashMap<>();

    /**
     * A result, and the version of each table that it was made from.
     *
     * @param completeAt a {@link System#nanoTime} at which those tables held all that the source had committed, and were
     *     as of one commit; empty if there is none
     */
    record Entry(Plan plan, StoredRows rows, Map<TableName, Long> versions, OptionalLong completeAt, String position) {
        static Entry of(Plan plan, StoredRows rows, ReplicaView view) {
            long now = System.nanoTime();
            double lag = view.lagSeconds(plan.tables());
            boolean known = Double.isFinite(lag) && view.mismatch(plan.tables()).isEmpty();
            return new Entry(
                    plan,
                    rows,
                    ResultCache.versions(plan, view),
                    known ? OptionalLong.of(now - (long) Math.ceil(lag * 1e9)) : OptionalLong.empty(),
                    view.position());
        }

        /** Whether running its query on the view would give these rows. */
        boolean isCurrent(ReplicaView view) {
            return versions.equals(ResultCache.versions(plan, view));
        }
    }

    private record RunKey(PlanKey key, Map<TableName, Long> versions) {}

    /** One run of a query, whose result those who ask the same meanwhile can share. */
    final class SharedRun implements AutoCloseable {
        private final RunKey key;
        private final Thread runner = Thread.currentThread();
        private final CountDownLatch done = new CountDownLatch(1);
        private volatile @Nullable Finished finished;

        private SharedRun(RunKey key) {
            this.key = key;
        }

        boolean isMine() {
            return runner.equals(Thread.currentThread());
        }

        /** Null if the run failed, or its result was too large to keep. */
        @Nullable
        Finished await(Cancellation cancellation) {
            cancellation.await(() -> {
                done.await();
                return true;
            });
            return finished;
        }

        void finish(PlanKey planned, Plan plan, StoredRows rows, ReplicaView view) {
            Entry entry = Entry.of(plan, rows, view);
            entries.put(planned, entry);
            finished = new Finished(entry, view);
        }

        @Override
        public void close() {
            if (isMine()) {
                runs.remove(key);
                done.countDown();
            }
        }
    }

    /** What a run read, and as of when. */
    record Finished(Entry entry, ReplicaView view) {}

    ResultCache(long bytes) {
        entries = Caffeine.newBuilder()
                .executor(Runnable::run)
                .maximumWeight(bytes)
                .weigher(ResultCache::weigh)
                .build();
    }

    private static int weigh(PlanKey key, Entry entry) {
        return (int) Math.min(
                Integer.MAX_VALUE,
                key.weight() + 2L * entry.plan().sql().length() + entry.rows().weight());
    }

    @Nullable
    Entry find(PlanKey key) {
        return entries.getIfPresent(key);
    }

    /** The run of this query that began on these very table versions, or else a new one that the caller must make. */
    SharedRun join(PlanKey key, Plan plan, ReplicaView view) {
        return runs.computeIfAbsent(new RunKey(key, versions(plan, view)), SharedRun::new);
    }

    private static Map<TableName, Long> versions(Plan plan, ReplicaView view) {
        Map<TableName, Long> versions = new HashMap<>();
        plan.tables().forEach(table -> versions.put(table, view.version(table)));
        return versions;
    }
}
