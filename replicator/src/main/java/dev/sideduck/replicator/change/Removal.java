package dev.sideduck.replicator.change;

import dev.sideduck.replicator.batch.RowBatch;
import dev.sideduck.replicator.batch.TableLayout;

/** Which rows leave a table. */
public sealed interface Removal {
    /** Those with these keys. The batch has the columns of the layout's key, and may then have its {@link TableLayout#sortedBy}. */
    record Keys(RowBatch keys) implements Removal {}

    /** In a table without a key, one equal row for each of these. It may be one that the same change set adds. */
    record Copies(RowBatch rows) implements Removal {}

    /** The rows {@code t} that meet a DuckDB condition. */
    record Matching(String condition) implements Removal {
        /** Those that meet the condition together with any row of a relation. */
        public static Matching any(String relation, String condition) {
            return new Matching("EXISTS (FROM " + relation + " WHERE " + condition + ")");
        }

        /** A SELECT of them, for as long as they are there. */
        public String select(TableLayout layout) {
            return "SELECT t.* FROM " + layout.sqlName() + " t WHERE " + condition;
        }
    }
}
