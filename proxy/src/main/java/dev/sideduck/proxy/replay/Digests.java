package dev.sideduck.proxy.replay;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sideduck.mysql.syntax.Syntax;
import dev.sideduck.replicator.SetupException;
import dev.sideduck.replicator.source.Queries;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** Reads the server's <a href="https://dev.mysql.com/doc/refman/8.4/en/performance-schema-statement-digests.html">statement digests</a>. */
final class Digests {
    private static final String QUERY = "SELECT QUERY_SAMPLE_TEXT, SCHEMA_NAME, COUNT_STAR, SUM_TIMER_WAIT / 1e12"
            + " FROM performance_schema.events_statements_summary_by_digest";

    private Digests() {}

    static void read(Connection mysql, Workload workload) throws SQLException {
        Syntax server = workload.syntax();
        if (server.mariaDb() || server.version() < 80003) {
            throw new SetupException(
                    "Only MySQL 8.0 and later keep a sample of each digest. Replay a slow log instead.");
        }
        if (!Queries.value(mysql, "SELECT @@performance_schema").equals("1")) {
            throw new SetupException("The source runs without performance_schema. Replay a slow log instead.");
        }
        List<List<String>> digests;
        try {
            digests = Queries.rows(mysql, QUERY);
        } catch (SQLException e) {
            if (Queries.isDenial(e)) {
                throw new SetupException(
                        "The source's account may not read the digests. Run: GRANT SELECT ON"
                                + " performance_schema.events_statements_summary_by_digest TO "
                                + Queries.value(mysql, "SELECT CURRENT_USER()").replaceFirst("(.*)@(.*)", "'$1'@'$2';"),
                        e);
            }
            throw e;
        }
        int longest = Integer.parseInt(Queries.value(mysql, "SELECT @@performance_schema_max_sql_text_length"));
        for (List<String> digest : digests) {
            String sql = digest.get(0);
            long calls = Long.parseLong(digest.get(2));
            double seconds = Double.parseDouble(digest.get(3));
            if (sql.isEmpty()) {
                // The row in which the server adds up what did not fit in the table.
                workload.addUnlisted(calls, seconds);
            } else {
                // A sample that was cut may still be a valid statement, with a condition or a lock missing.
                boolean whole = !sql.endsWith("...")
                        && sql.getBytes(UTF_8).length < longest - 4
                        && !sql.contains(PendingText.LOST);
                workload.add(new Sample(sql, digest.get(1).isEmpty() ? null : digest.get(1), whole), calls, seconds);
            }
        }
    }
}
