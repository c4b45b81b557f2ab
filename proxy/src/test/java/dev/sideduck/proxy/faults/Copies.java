package dev.sideduck.proxy.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.testkit.MySqlServer;
import dev.sideduck.testkit.RunSql;
import dev.sideduck.testkit.SameAnswers;
import dev.sideduck.testkit.SideduckProcess;
import java.sql.Connection;
import java.sql.SQLException;

/** Compares a sidecar process with its source. */
final class Copies {
    private Copies() {}

    static void assertSame(MySqlServer mysql, SideduckProcess sideduck, String... databases) throws SQLException {
        try (Connection source = mysql.connect("", "characterEncoding=UTF-8", "characterSetResults=UTF-8");
                Connection copy = sideduck.connect("", "characterEncoding=UTF-8", "characterSetResults=UTF-8")) {
            for (String database : databases) {
                new SameAnswers(source, copy).assertSameDatabase(database);
                assertThat(RunSql.column(copy, "SHOW TABLES FROM " + database))
                        .containsExactlyInAnyOrderElementsOf(RunSql.column(source, "SHOW TABLES FROM " + database));
            }
        }
    }
}
