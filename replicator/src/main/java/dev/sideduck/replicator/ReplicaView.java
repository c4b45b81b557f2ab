package dev.sideduck.replicator;

import dev.sideduck.mysql.schema.TableName;
import java.util.Collection;
import java.util.Optional;

/** The copy as of one commit. */
public interface ReplicaView {
    Catalog catalog();

    /** The GTID set applied, or {@code file:offset} where the source has no GTIDs; empty before the first contact. */
    String position();

    /** The lag, at the time of the call, of an answer made from these tables; with none, that of the binlog stream. */
    double lagSeconds(Collection<TableName> tables);

    /** Why these tables together may show a state that the source never had: one is stale, and another has changed since. */
    Optional<String> mismatch(Collection<TableName> tables);

    /** A number that changes whenever the table's rows or definition do, and never repeats within the process. */
    long version(TableName table);

    long rowCount(TableName table);
}
