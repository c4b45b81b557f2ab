package dev.sideduck.replicator.verify;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.ReplicaStatus;
import dev.sideduck.replicator.Sidecar;
import dev.sideduck.testkit.Await;
import dev.sideduck.testkit.MySqlServer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A database of its own, with a replicator and a verifier. */
final class Verifying implements AutoCloseable {
    final MySqlServer server;
    final String database;
    final Sidecar sidecar;
    private Verifier verifier;

    Verifying(MySqlServer server) {
        this.server = server;
        this.database = server.createDatabase("verify");
        this.sidecar = new Sidecar(server, database);
    }

    /** Inserts a row for each {@code n} from 1 to {@code count}, which is at most a million. */
    static String fill(String table, String values, int count) {
        String digit = "(SELECT 0 d UNION SELECT 1 UNION SELECT 2 UNION SELECT 3 UNION SELECT 4 UNION SELECT 5"
                + " UNION SELECT 6 UNION SELECT 7 UNION SELECT 8 UNION SELECT 9)";
        String number = "1";
        String from = "(SELECT 1) one";
        for (int place = 1; place < count; place *= 10) {
            number += " + " + place + " * p" + place + ".d";
            from += ", " + digit + " p" + place;
        }
        return "INSERT INTO " + table + " SELECT " + values + " FROM (SELECT " + number + " n FROM " + from
                + ") numbers WHERE n <= " + count;
    }

    Verifying start() {
        return start(new VerifySettings(0, null, false, Await.PATIENCE));
    }

    Verifying start(VerifySettings settings) {
        verifier = sidecar.start().awaitFresh().replicator().startVerifier(settings);
        return this;
    }

    Verifier verifier() {
        return verifier;
    }

    void logged(String... statements) {
        server.executeIn(database, after("SET sql_mode = 'ALLOW_INVALID_DATES'", statements));
    }

    void unlogged(String... statements) {
        logged(after("SET sql_log_bin = 0", statements));
    }

    private static String[] after(String first, String... rest) {
        return Stream.concat(Stream.of(first), Arrays.stream(rest)).toArray(String[]::new);
    }

    TableName name(String table) {
        return new TableName(database, table);
    }

    Verification submit(boolean repair) {
        List<TableName> all = sidecar.replicator().status().tables().stream()
                .map(ReplicaStatus.Table::name)
                .toList();
        return verifier.submit(new Verification.Request(all, repair, true)).orElseThrow();
    }

    static Verification.Progress finish(Verification run) {
        Await.until("the verification", () -> run.state().isFinal());
        return run.progress();
    }

    /** For each table its outcome, then the counts of missing, extra and changed rows if there are any. */
    Map<String, String> verify(boolean repair) {
        Map<String, String> found = new TreeMap<>();
        for (TableResult result : finish(submit(repair)).results()) {
            Differences rows = result.differences();
            found.put(
                    result.table().table(),
                    result.outcome()
                            + (rows.total() == 0
                                    ? ""
                                    : " " + rows.missing() + "/" + rows.extra() + "/" + rows.changed())
                            + (result.note() == null ? "" : ": " + result.note()));
        }
        return found;
    }

    @Override
    public void close() {
        if (verifier != null) {
            verifier.close();
        }
        sidecar.close();
    }
}
