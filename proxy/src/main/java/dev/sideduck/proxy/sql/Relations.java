package dev.sideduck.proxy.sql;

import dev.sideduck.mysql.schema.StoredFunction;
import dev.sideduck.mysql.schema.TableName;
import java.util.Optional;

/** The tables that one user may read. */
@FunctionalInterface
public interface Relations {
    /**
     * Looks up a name as the query spells it, with the default database filled in. The tables that a view reads are
     * looked up here too. Throws a {@code QueryException} if the table is unknown, denied or not yet copied.
     */
    Relation resolve(TableName name);

    /** Empty if there is no such stored function, or the user may not call it. The tables that it reads are resolved. */
    default Optional<StoredFunction> function(TableName name) {
        return Optional.empty();
    }

    default Statistics statistics() {
        return Statistics.NONE;
    }
}
