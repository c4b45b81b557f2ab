package dev.sideduck.replicator.binlog;

import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.mysql.schema.SourceServer;
import dev.sideduck.mysql.syntax.SqlMode;
import dev.sideduck.replicator.bytes.ByteReader;
import dev.sideduck.replicator.bytes.ByteSink;
import dev.sideduck.replicator.ddl.LoggedStatement;
import dev.sideduck.replicator.ddl.LoggedStatement.Outcome;
import dev.sideduck.replicator.types.Charsets;
import dev.sideduck.replicator.types.MariaDbZlib;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads a logged statement together with the session settings that give it its meaning. The layout is that of <a
 * href="https://mariadb.com/kb/en/query_event/">QUERY_EVENT</a>; the codes of the status variables are in MySQL's {@code
 * statement_events.h} and MariaDB's {@code log_event.h}.
 */
final class QueryEvent {
    private static final int LOAD_QUERY_FIELDS = 13;
    private static final int TOO_MANY_DATABASES = 254;
    private static final int MARIADB_EXPLICIT_TIMESTAMP_DEFAULTS = 1 << 24;
    private static final int MARIADB_START_OR_ROLLBACK_ALTER = 2 | 8;
    private static final int MARIADB_COMMIT_OR_ROLLBACK_ALTER = 4 | 8;

    private final SourceServer server;
    private final Set<String> accessedDatabases = new HashSet<>();
    private long sqlMode;
    private Collation client = Collation.BINARY;
    private Collation connection = Collation.BINARY;
    private Collation serverDefault = Collation.BINARY;
    private @Nullable Map<String, Collation> defaultCollations;
    private long micros = -1;
    private boolean withoutEffect;
    private @Nullable String timeZone;
    private @Nullable Boolean explicitDefaultsForTimestamp;

    private QueryEvent(SourceServer server) {
        this.server = server;
    }

    static LoggedStatement read(Event event, SourceServer server, Charsets charsets) {
        ByteReader in = event.body();
        in.skip(8);
        int databaseLength = in.u8();
        int errorCode = in.u16();
        int statusLength = in.u16();
        in.skip(event.type() == EventType.EXECUTE_LOAD_QUERY ? LOAD_QUERY_FIELDS : 0);
        QueryEvent settings = new QueryEvent(server);
        settings.readStatus(new ByteReader(in.array(), in.skip(statusLength), in.position()));
        String database = in.utf8(databaseLength);
        in.skip(1);
        ByteReader text =
                event.type() == EventType.MARIADB_COMPRESSED_QUERY ? new ByteReader(MariaDbZlib.inflate(in)) : in;
        ByteSink sql = new ByteSink();
        charsets.toUtf8(settings.client.charset(), text, sql);
        return new LoggedStatement(
                sql.toString(),
                database.isEmpty() ? null : database,
                SqlMode.ofBits(settings.sqlMode, server.mariaDb()),
                settings.connection,
                settings.serverDefault,
                settings.defaultCollations,
                settings.timeZone,
                settings.explicitDefaultsForTimestamp,
                event.usesTemporaryTable(),
                settings.accessedDatabases.contains("") ? Set.of() : Set.copyOf(settings.accessedDatabases),
                new LoggedStatement.StartTime(
                        Instant.ofEpochSecond(event.seconds(), Math.max(0, settings.micros) * 1000),
                        settings.micros >= 0),
                settings.withoutEffect ? Outcome.NO_EFFECT : errorCode == 0 ? Outcome.DONE : Outcome.FAILED);
    }

    // A variable has no length, so an unknown one ends the list, as it does on a replica.
    private void readStatus(ByteReader in) {
        while (in.remaining() > 0) {
            switch (in.u8()) {
                case 0 -> readFlags(in.i32());
                case 1 -> sqlMode = in.i64();
                case 4 -> {
                    client = collation(in);
                    connection = collation(in);
                    serverDefault = collation(in);
                }
                case 5 -> timeZone = in.utf8(in.u8());
                case 6 -> in.skip(in.u8());
                case 11 -> {
                    in.skip(in.u8());
                    in.skip(in.u8());
                }
                case 12 -> readDatabaseNames(in);
                case 16 -> explicitDefaultsForTimestamp = in.u8() != 0;
                case 18 -> defaultCollations = Map.of("utf8mb4", collation(in));
                case 13, 128 -> micros = in.unsigned(3);
                case 130 -> readAlterPhase(in);
                case 131 -> readDefaultCollations(in);
                // The rest cannot change what a statement does to a table's definition or to the rows that it has.
                case 2 -> in.skip(in.u8() + 1);
                case 19, 20 -> in.skip(1);
                case 7, 8 -> in.skip(2);
                case 3, 10 -> in.skip(4);
                case 9, 17, 129 -> in.skip(8);
                default -> in.skip(in.remaining());
            }
        }
    }

    private void readFlags(int flags) {
        if (server.mariaDb() && server.version() >= 101000) {
            explicitDefaultsForTimestamp = (flags & MARIADB_EXPLICIT_TIMESTAMP_DEFAULTS) != 0;
        }
    }

    private void readAlterPhase(ByteReader in) {
        int flags = in.u8();
        withoutEffect = (flags & MARIADB_START_OR_ROLLBACK_ALTER) != 0;
        in.skip((flags & MARIADB_COMMIT_OR_ROLLBACK_ALTER) == 0 ? 0 : Long.BYTES);
    }

    /** MariaDB's {@code character_set_collations}. It gives each character set as the id of one of its collations. */
    private void readDefaultCollations(ByteReader in) {
        Map<String, Collation> chosen = new HashMap<>();
        for (int left = in.u8(); left > 0; left--) {
            chosen.put(collation(in).charset(), collation(in));
        }
        defaultCollations = Map.copyOf(chosen);
    }

    private Collation collation(ByteReader in) {
        return server.collations().getOrDefault(in.u16(), Collation.BINARY);
    }

    private void readDatabaseNames(ByteReader in) {
        int count = in.u8();
        int left = count == TOO_MANY_DATABASES ? 0 : count;
        ByteSink name = new ByteSink();
        while (left > 0) {
            int next = in.u8();
            if (next != 0) {
                name.put(next);
            } else {
                accessedDatabases.add(server.trackedName(name.toString()));
                name = new ByteSink();
                left--;
            }
        }
    }
}
