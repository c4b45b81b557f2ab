package dev.sideduck.replicator.faults;

import dev.sideduck.testkit.Await;
import dev.sideduck.testkit.MySqlServer;
import dev.sideduck.testkit.RunSql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;

/** What operators do to a source, in each flavor's words. */
record Admin(MySqlServer mysql) {
    List<List<String>> rows(String sql) {
        try (Connection connection = mysql.connect()) {
            return RunSql.rows(connection, sql);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    String value(String sql) {
        return rows(sql).get(0).get(0);
    }

    /** The newest binlog file and its size. */
    List<String> lastBinlog() {
        List<List<String>> files = rows("SHOW BINARY LOGS");
        return files.get(files.size() - 1);
    }

    /** The server keeps a file for a moment after its last reader has gone. */
    void purgeOldBinlogs() {
        String last = lastBinlog().get(0);
        Await.untilPasses(() -> {
            mysql.execute("PURGE BINARY LOGS TO '" + last + "'");
            if (rows("SHOW BINARY LOGS").size() > 1) {
                throw new AssertionError("old binlog files remain");
            }
        });
    }

    /** Files of one name are told apart by the second of their creation, so one has to pass. */
    void resetBinlog(String... thenAtOnce) {
        mysql.administer(Stream.concat(Stream.of("DO SLEEP(1)", "RESET MASTER"), Stream.of(thenAtOnce))
                .toArray(String[]::new));
    }

    /** Adds rows numbered from 0 to a table, from a SELECT list over {@code n}. */
    void fill(String database, String table, String values, int powerOfTen) {
        String digits = "(SELECT 0 d UNION SELECT 1 UNION SELECT 2 UNION SELECT 3 UNION SELECT 4 UNION SELECT 5"
                + " UNION SELECT 6 UNION SELECT 7 UNION SELECT 8 UNION SELECT 9) ";
        String numbers = "(SELECT 0 n) ";
        for (int i = 0; i < powerOfTen; i++) {
            numbers = "(SELECT n * 10 + d AS n FROM " + numbers + "a, " + digits + "b) ";
        }
        mysql.executeIn(database, "INSERT INTO " + table + " SELECT " + values + " FROM " + numbers + "numbers");
    }
}
