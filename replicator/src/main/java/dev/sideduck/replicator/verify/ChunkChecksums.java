package dev.sideduck.replicator.verify;

import dev.sideduck.replicator.batch.RowBatch;
import dev.sideduck.replicator.store.StoreConnection;

/**
 * The first pass. It keeps only the key and the hash of each source row, compares both sides' sums chunk by chunk, and
 * lists the rows of unequal chunks that have no twin. These suspects include rows that merely changed during the pass.
 *
 * <p>A row's hash picks its chunk. Ranges of keys would need DuckDB to sort as each of MySQL's collations does.
 */
final class ChunkChecksums {
    private static final String DIGESTS = "verify_digests";
    private static final String UNEQUAL = "verify_chunks";
    private static final int ROWS_PER_CHUNK = 256;
    private static final long MOST_CHUNKS = 1 << 19;

    private final StoreConnection store;
    private final RowDigest digest;
    private final String select;
    private long rows;

    ChunkChecksums(StoreConnection store, RowDigest digest) {
        this.store = store;
        this.digest = digest;
        this.select = "SELECT " + digest.identity() + ", " + digest.hash() + " AS h FROM ";
    }

    void add(RowBatch batch) {
        String into = rows == 0 ? "CREATE OR REPLACE TEMP TABLE " + DIGESTS + " AS " : "INSERT INTO " + DIGESTS + " ";
        store.execute(into + select + digest.relation(batch) + " t", batch);
        rows += batch.rows();
    }

    long sourceRows() {
        return rows;
    }

    /** Fills a temporary table with the suspects' identities, unless there are none. Returns how many there are. */
    long findSuspects(String into) {
        String copy = select + digest.layout().sqlName() + " t";
        String source = rows == 0 ? "(" + copy + " LIMIT 0)" : DIGESTS;
        String both = "(SELECT *, 1 AS side FROM " + source + " UNION ALL SELECT *, -1 FROM (" + copy + "))";
        String chunk = "(h & " + (Long.highestOneBit(Math.min(MOST_CHUNKS, 1 + rows / ROWS_PER_CHUNK)) - 1) + ")";
        // Two sums of 32 bits each, as 128-bit products are slow.
        long unequal = store.stash(
                UNEQUAL,
                "SELECT " + chunk + " AS chunk FROM " + both + " GROUP BY chunk HAVING sum(side) <> 0"
                        + " OR sum(side * CAST(h >> 32 AS BIGINT)) <> 0"
                        + " OR sum(side * CAST(h & 4294967295 AS BIGINT)) <> 0");
        long suspects = unequal == 0
                ? 0
                : store.stash(
                        into,
                        "SELECT DISTINCT " + digest.names() + " FROM " + both + " WHERE " + chunk + " IN (FROM "
                                + UNEQUAL + ") GROUP BY " + digest.names() + ", h HAVING sum(side) <> 0");
        store.execute("DROP TABLE IF EXISTS " + DIGESTS);
        return suspects;
    }
}
