package dev.sideduck.replicator.apply;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.inspect.TableAccess;

/** What the writer asks of the source, as the binlog tells neither our grants nor a session's default engine. */
public interface SourceTables {
    /** Waits for the source's answer. */
    TableAccess access(TableName table);

    /** Has the source's tables, views and functions listed again soon. */
    void listAgain();
}
