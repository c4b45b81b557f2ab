package dev.sideduck.proxy.sql;

import dev.sideduck.mysql.error.QueryException;
import java.time.Instant;
import java.util.Optional;

/** What a query can ask about its connection. A translation that used any of it is not reusable. */
public interface SessionValues {
    /** Refuses whatever is asked. */
    SessionValues NONE = new SessionValues() {
        @Override
        public Optional<Value> systemVariable(String name, boolean global) {
            return Optional.empty();
        }

        @Override
        public Value userVariable(String name) {
            throw QueryException.notSupported("a user variable outside a session");
        }

        @Override
        public Optional<Value> function(String name) {
            return Optional.empty();
        }

        @Override
        public Instant now() {
            throw QueryException.notSupported("the time outside a session");
        }
    };

    /** {@code @@name} or {@code @@global.name} by lower-case name; empty if there is no such variable. */
    Optional<Value> systemVariable(String name, boolean global);

    /** {@code @name} by lower-case name; {@link Value#NULL} if it was never set. */
    Value userVariable(String name);

    /** Tells a variable that was set to NULL from one that was never set. */
    default boolean hasUserVariable(String name) {
        return !userVariable(name).equals(Value.NULL);
    }

    /**
     * The value of USER, CURRENT_USER, CONNECTION_ID, VERSION, LAST_INSERT_ID, ROW_COUNT or FOUND_ROWS, by that name;
     * empty to refuse the function.
     */
    Optional<Value> function(String name);

    /** When the statement began. */
    Instant now();
}
