package dev.sideduck.replicator.store;

import dev.sideduck.replicator.StoredTable;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One attempt at copying a table. Whatever spoils the attempt replaces it with one of a new id.
 *
 * @param asOf the moment, in nanoseconds since 1970, at which the old copy was last known to be complete
 * @param datesAsText columns found to hold impossible dates
 * @param exact whether the copy must come from one snapshot at a known position, as the binlog cannot be replayed twice
 * @param keepsSchema whether the last known definition still holds, as the table was live when the copy was asked for
 * @param staging the table being filled; null until the stream has reached the place where its definition was read
 */
public record Recopy(
        long id,
        String reason,
        long asOf,
        Set<String> datesAsText,
        boolean exact,
        boolean keepsSchema,
        @Nullable StoredTable staging) {}
