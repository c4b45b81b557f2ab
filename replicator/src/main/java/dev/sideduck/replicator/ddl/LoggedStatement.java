package dev.sideduck.replicator.ddl;

import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.mysql.syntax.SqlMode;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A statement from the binlog, with the session settings logged beside it.
 *
 * @param defaultCollations by character set, where the session's were logged; null if none were
 * @param timeZone null unless the statement used the session's zone
 * @param usedTemporaryTable whether the server marked it as depending on the session's temporary tables
 * @param accessedDatabases those whose tables it used, also through triggers and views; empty unless MySQL lists all
 */
public record LoggedStatement(
        String sql,
        @Nullable String defaultDatabase,
        SqlMode sqlMode,
        Collation connectionCollation,
        Collation serverCollation,
        @Nullable Map<String, Collation> defaultCollations,
        @Nullable String timeZone,
        @Nullable Boolean explicitDefaultsForTimestamp,
        boolean usedTemporaryTable,
        Set<String> accessedDatabases,
        @Nullable StartTime startTime,
        Outcome outcome) {

    /** What {@code NOW()} gave. The fraction of the second is logged only if the statement used it. */
    public record StartTime(Instant instant, boolean hasFraction) {}

    /** What became of the statement on the source. */
    public enum Outcome {
        DONE,
        /** It ended with an error, but may have changed some tables first. */
        FAILED,
        /** The start or the rollback of MariaDB's two-phase ALTER, whose commit repeats the whole statement. */
        NO_EFFECT
    }

    /** A definition as SHOW CREATE gives it. */
    static LoggedStatement shown(String sql, String database, SqlMode sqlMode, Collation collation) {
        return new LoggedStatement(
                sql, database, sqlMode, collation, collation, null, null, null, false, Set.of(), null, Outcome.DONE);
    }
}
