package dev.sideduck.proxy.engine;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.sideduck.proxy.activity.Activity;
import dev.sideduck.proxy.metadata.InformationSchema;
import dev.sideduck.proxy.query.QueryService;
import dev.sideduck.proxy.query.access.SystemTables;
import dev.sideduck.proxy.query.access.TemporaryOverlay;
import dev.sideduck.proxy.session.SessionState;
import dev.sideduck.proxy.sql.Settings;
import dev.sideduck.proxy.statement.ParsedStatement;
import dev.sideduck.proxy.temporary.TemporarySpace;
import java.nio.file.Path;

/** What the sessions of both ports share. Safe for use by many threads. */
public final class Engine {
    /** Longer statements are not worth keeping, nor an event loop's time. */
    public static final int SHORT_STATEMENT = 8 << 10;

    private static final long PARSED_BYTES = 4 << 20;

    private final QueryService queries;
    private final InformationSchema schema;
    private final Activity activity;
    private final TemporarySpace temporarySpace;
    private final Processes processes = new Processes();
    private final ForwardedReads forwardedReads = new ForwardedReads();
    private final Cache<Text, ParsedStatement> parsed = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumWeight(PARSED_BYTES)
            .weigher((Text text, ParsedStatement statement) -> statement.weight())
            .build();

    /** The hashes of recent texts. Threads race for the slots, which can only delay a statement's way into the cache. */
    private final int[] seen = new int[1 << 12];

    private record Text(String sql, Settings settings, boolean duckDb) {}

    /** {@code schema} must be the one that {@code queries} reads. Temporary tables lie in {@code directory}. */
    public Engine(QueryService queries, InformationSchema schema, Path directory) {
        this.temporarySpace = new TemporarySpace(directory, queries.allocator());
        this.queries = queries;
        this.activity = new Activity(queries.limits().slow());
        this.schema = schema;
    }

    public QueryService queries() {
        return queries;
    }

    public InformationSchema schema() {
        return schema;
    }

    TemporarySpace temporarySpace() {
        return temporarySpace;
    }

    /** The tables that a session has besides those of the copy. */
    SystemTables tablesOf(SessionState session) {
        return new TemporaryOverlay(session.temporaryTables().rows(), schema);
    }

    public Activity activity() {
        return activity;
    }

    public Processes processes() {
        return processes;
    }

    public ForwardedReads forwardedReads() {
        return forwardedReads;
    }

    /** Most texts with values in them never come again, and evicting one costs more than reading it. */
    private boolean isNew(String sql) {
        int hash = sql.hashCode();
        int slot = hash & (seen.length - 1);
        boolean known = seen[slot] == hash;
        seen[slot] = hash;
        return !known;
    }

    ParsedStatement parse(String sql, Settings settings, boolean duckDb) {
        return sql.length() > SHORT_STATEMENT || isNew(sql)
                ? ParsedStatement.of(sql, settings, duckDb)
                : parsed.get(new Text(sql, settings, duckDb), text -> ParsedStatement.of(sql, settings, duckDb));
    }
}
