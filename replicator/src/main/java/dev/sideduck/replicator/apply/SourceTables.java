package dev.sideduck.replicator.apply;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.inspect.TableAccess;

/** What the writer asks of the source, as the binlog tells neither our grants nor a session's default engine. */
public interface SourceTables {
    /** For a writer that only applies pending changes, and so has no questions. */
    SourceTables UNREACHABLE = new SourceTables() {
        @Override
        public TableAccess access(TableName table) {
            throw new IllegalStateException("There is no connection to the source");
        }

        @Override
        public void listAgain() {}
    };

    /** Waits for the source's answer. */
    TableAccess access(TableName table);

    /** Has the source's tables, views and functions listed again soon. */
    void listAgain();
}
