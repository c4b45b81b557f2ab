package dev.sideduck.replicator.types;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.replicator.Sidecar;
import dev.sideduck.replicator.backup.Archives;
import dev.sideduck.replicator.backup.BackupFormat;
import dev.sideduck.testkit.MySqlServer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Sends values through a snapshot, an insert, an update, a delete and a backup, in a keyed and a keyless table. */
final class BothPaths {
    /** A column type with SQL for some of its values. */
    record Sample(String type, List<String> values) {
        Sample(String type, String... values) {
            this(type, List.of(values));
        }
    }

    private static final int TRICKLED = 14;

    /** Enough rows for a batch to go as Arrow. */
    private static final String FILLER =
            IntStream.range(2, 700).mapToObj(row -> "(" + -row + ")").collect(Collectors.joining(", "));

    private BothPaths() {}

    static void assertExact(List<Sample> samples) {
        MySqlServer server = MySqlServer.shared();
        String database = server.createDatabase("types");
        String session = "SET sql_mode = 'ALLOW_INVALID_DATES', time_zone = '+00:00'";
        List<String> before = new ArrayList<>(List.of(session));
        List<String> after = new ArrayList<>(List.of(session));
        for (int i = 0; i < samples.size(); i++) {
            Sample sample = samples.get(i);
            int count = sample.values().size();
            String rows = IntStream.range(0, count)
                    .mapToObj(row -> "(" + row + ", " + sample.values().get(row) + ")")
                    .collect(Collectors.joining(", ", "", ", (-1, NULL)"));
            String keyed = "keyed" + i;
            String keyless = "keyless" + i;
            before.add("CREATE TABLE " + keyed + " (id INT PRIMARY KEY, v " + sample.type()
                    + " NULL, tail INT DEFAULT 7)");
            before.add("INSERT INTO " + keyed + " (id, v) VALUES " + rows);
            before.add("CREATE TABLE " + keyless + " (id INT, v " + sample.type() + " NULL)");
            before.add("INSERT INTO " + keyless + " SELECT a.id, a.v FROM " + keyed
                    + " a, (SELECT 1 UNION SELECT 2) twice");
            before.add("INSERT INTO " + keyed + " (id) VALUES " + FILLER);
            after.add("INSERT INTO " + keyed + " (id, v) SELECT id + 100000, v FROM " + keyed);
            after.add("INSERT INTO " + keyed + " (id) SELECT id + 200000 FROM " + keyed + " WHERE id < 50000");
            after.add("UPDATE " + keyed + " a JOIN " + keyed + " b ON a.id = b.id + 200000 SET a.v = b.v, a.tail = 8");
            // Finding the copied row by its logged image shows that both paths give the same value.
            after.add("UPDATE " + keyless + " SET id = id + 100000 ORDER BY id % 2 = 0 LIMIT " + (count + 1));
            after.add("DELETE FROM " + keyless + " WHERE id < 50000 LIMIT " + count);
        }
        server.executeIn(database, before.toArray(String[]::new));
        try (Sidecar sidecar = new Sidecar(server, database).start()) {
            sidecar.assertEqual();
            server.executeIn(database, after.toArray(String[]::new));
            sidecar.assertEqual();
            // A few rows, and a single one, each take another way into DuckDB than many.
            for (int i = 0; i < samples.size(); i++) {
                server.executeIn(
                        database, session, "UPDATE keyed" + i + " SET tail = 10 WHERE id BETWEEN 99999 AND 100300");
            }
            for (int id = -1;
                    id
                            < Math.min(
                                    TRICKLED,
                                    samples.stream()
                                            .mapToInt(sample -> sample.values().size())
                                            .max()
                                            .orElseThrow());
                    id++) {
                for (int i = 0; i < samples.size(); i++) {
                    server.executeIn(database, session, "UPDATE keyed" + i + " SET tail = 9 WHERE id = " + id);
                }
                sidecar.awaitFresh();
            }
            sidecar.assertEqual();
            assertThat(sidecar.copiedAgain()).isEmpty();
            assertThat(Archives.of(sidecar, BackupFormat.PARQUET)).isNotEmpty();
            Archives.assertSeeds(Archives.of(sidecar, BackupFormat.SIDEDUCK), server, database);
        }
    }
}
