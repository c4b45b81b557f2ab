package dev.sideduck.mysql.schema;

import dev.sideduck.mysql.error.QueryException;
import java.time.ZoneId;
import java.util.Optional;

/** The time zones that a server knows by name, with the rules that its own tables give them. */
@FunctionalInterface
public interface NamedZones {
    /** For where there is no server to ask. */
    NamedZones UNKNOWN = name -> {
        throw unknown(name, "here");
    };

    /**
     * Empty if the server has no such zone. It may wait for the server.
     *
     * @throws QueryException if that cannot be found out
     */
    Optional<ZoneId> find(String name);

    static QueryException unknown(String name, String circumstance) {
        return QueryException.notSupported(
                "the time zone '" + name.substring(0, Math.min(64, name.length())) + "' " + circumstance);
    }
}
