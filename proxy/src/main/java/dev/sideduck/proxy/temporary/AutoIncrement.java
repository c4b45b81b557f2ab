package dev.sideduck.proxy.temporary;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.Column;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.mysql.schema.TableSchema;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.jspecify.annotations.Nullable;

/** Numbers the rows that come into one table, as its engine would. Nothing is given back on a rollback. */
public final class AutoIncrement {
    /** InnoDB reserves numbers for INSERT ... SELECT in blocks that double up to this size, and loses the rest. */
    private static final long LARGEST_BLOCK = 65_535;

    private final int column;
    private final long highest;
    private long next = 1;
    private boolean known = true;

    private AutoIncrement(int column, ColumnType.Int type) {
        this.column = column;
        this.highest = Long.MAX_VALUE >> Math.max(0, Long.SIZE - Byte.SIZE * type.bytes() - (type.unsigned() ? 1 : 0));
    }

    /** Null if the table has no such column. */
    static @Nullable AutoIncrement of(TableSchema table) {
        for (Column column : table.columns()) {
            if (column.autoIncrement() && column.type() instanceof ColumnType.Int type) {
                return new AutoIncrement(table.indexOf(column.name()), type);
            }
        }
        return null;
    }

    /** The numbers of one statement. Unless it is ended, the table's next number is not known afterwards. */
    public final class Run {
        private final boolean zeroIsValue;
        private final boolean wasKnown = known;
        private long first;
        private long last;
        private long generated;
        private boolean given;
        private boolean countable = true;

        private Run(boolean zeroIsValue) {
            this.zeroIsValue = zeroIsValue;
        }

        public void fill(VectorSchemaRoot rows) {
            BaseIntVector values = (BaseIntVector) rows.getVector(column);
            for (int row = 0; row < rows.getRowCount(); row++) {
                if (values.isNull(row) || (values.getValueAsLong(row) == 0 && !zeroIsValue)) {
                    if (!wasKnown || next > highest || next < 0) {
                        throw QueryException.notSupported(
                                "a new AUTO_INCREMENT value in this temporary table, as MySQL's next one is not known");
                    }
                    first = generated++ == 0 ? next : first;
                    values.setWithPossibleTruncate(row, next);
                } else {
                    given = true;
                }
                last = values.getValueAsLong(row);
                // A negative number may be an unsigned one that is too large to count on from.
                countable &= last >= 0;
                known &= countable && last < next;
                next = Math.max(next, last + 1);
            }
        }

        public boolean hasGenerated() {
            return generated > 0;
        }

        /** What the client is told: the first generated value, or else the last given one. */
        public long insertId() {
            return generated > 0 ? first : last;
        }

        public void end(boolean inBlocks) {
            known = wasKnown && countable && !(generated > 0 && given);
            if (generated > 0) {
                for (long block = 1, reserved = 0; inBlocks && reserved < generated; block *= 2) {
                    block = Math.min(block, LARGEST_BLOCK);
                    reserved += block;
                    next = first + reserved;
                }
            }
        }
    }

    public Run begin(boolean zeroIsValue) {
        return new Run(zeroIsValue);
    }
}
