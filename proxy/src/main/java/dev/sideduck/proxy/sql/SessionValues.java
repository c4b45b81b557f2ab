package dev.sideduck.proxy.sql;

import java.time.Instant;
import java.util.Optional;

/** What a query can ask about its connection. A translation that used any of it is not reusable. */
public interface SessionValues {
    /** {@code @@name} or {@code @@global.name} by lower-case name; empty if there is no such variable. */
    Optional<Value> systemVariable(String name, boolean global);

    /** {@code @name} by lower-case name; {@link Value#NULL} if it was never set. */
    Value userVariable(String name);

    /**
     * The value of USER, CURRENT_USER, CONNECTION_ID, VERSION, LAST_INSERT_ID, ROW_COUNT or FOUND_ROWS, by that name;
     * empty to refuse the function.
     */
    Optional<Value> function(String name);

    /** When the statement began. */
    Instant now();
}
