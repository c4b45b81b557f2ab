package dev.sideduck.replicator.ddl;

import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.mysql.syntax.SqlMode;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A statement from the binlog, with the session settings logged beside it.
 *
 * @param timeZone null unless the statement used the session's zone
 * @param usedTemporaryTable whether the server marked it as depending on the session's temporary tables
 * @param accessedDatabases those whose tables it used, also through triggers and views; empty unless MySQL lists them
 */
public record LoggedStatement(
        String sql,
        @Nullable String defaultDatabase,
        SqlMode sqlMode,
        Collation connectionCollation,
        Collation serverCollation,
        @Nullable Collation defaultForUtf8mb4,
        @Nullable String timeZone,
        @Nullable Boolean explicitDefaultsForTimestamp,
        boolean usedTemporaryTable,
        Set<String> accessedDatabases) {}
