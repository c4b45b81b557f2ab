package dev.sideduck.replicator.ddl;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.syntax.TokenCursor;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** Why a table or view of the source is not replicated, and what to do about it. */
public final class LeftOutReasons {
    private static final String POLL = "; give it `mode: full`, or query it on the source";

    /** Writes through such a table change others, so this reason is looked for among the tables that are left out. */
    public static final String MERGE = "it is a MERGE table, whose rows change under other names in the binlog" + POLL;

    public static final String SYSTEM_VERSIONED = "it is system-versioned; query it on the source";
    public static final String SEQUENCE = "it is a sequence; query it on the source";

    private static final Set<String> MERGE_ENGINES = Set.of("MERGE", "MRG_MYISAM");

    /** The engines that hold their own rows and log each change to them. */
    private static final Set<String> LOGGING_ENGINES =
            TokenCursor.words("INNODB MYISAM MEMORY ARIA ARCHIVE CSV BLACKHOLE ROCKSDB TOKUDB MROONGA S3 XENGINE");

    private LeftOutReasons() {}

    /** Empty if the binlog can feed a table of this engine. */
    public static Optional<String> ofEngine(String engine) {
        String name = engine.toUpperCase(Locale.ROOT);
        if (LOGGING_ENGINES.contains(name)) {
            return Optional.empty();
        }
        return Optional.of(
                MERGE_ENGINES.contains(name)
                        ? MERGE
                        : "the rows of its engine, " + engine + ", can change without a trace in the binlog" + POLL);
    }

    /** Whether a table with this reason can still be replicated by polling. */
    public static boolean allowsPolling(String reason) {
        return reason.endsWith(POLL);
    }

    public static String unreadableTable(TableName table) {
        return "the source account may not read all of it; grant it SELECT ON " + table.quoted();
    }

    public static String hiddenView(TableName view) {
        return "it is a view whose definition the source account may not read; grant it SELECT, SHOW VIEW ON "
                + TableName.quote(view.database()) + ".*";
    }

    static String unclearView(TableName view) {
        return "it is a view whose meaning only the source can tell; if this lasts, grant the source account SHOW VIEW ON "
                + TableName.quote(view.database()) + ".*";
    }
}
