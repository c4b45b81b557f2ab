package dev.sideduck.proxy.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.testkit.Await;
import dev.sideduck.testkit.MySqlServer;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Zones follow the source's tables, which the account may not read, also where Java has other rules or none. */
class NamedZonesTest {
    private static final String QUERIES = """
            SELECT id, CONVERT_TZ(at, '+00:00', 'Test/Island'), CONVERT_TZ(at, 'test/island', 'SYSTEM'), CONVERT_TZ(at, 'Indian/Mahe', '-03:30') FROM visits
            SELECT id, CONVERT_TZ(at, '+00:00', zone), CONVERT_TZ(at, zone, 'Indian/Mahe'), CONVERT_TZ(at, 'Test/None', zone) FROM visits
            SELECT id FROM visits WHERE CONVERT_TZ(at, '+00:00', 'Test/Island') > '2024-03-31 02:00:00'
            """;

    @Test
    void convertsAsTheSourceDoesBeforeAndAfterItsTablesAreLoaded() throws Exception {
        MySqlServer server = MySqlServer.shared();
        try (CopiedDatabase database = new CopiedDatabase(name -> server.executeIn(
                name, "CREATE TABLE visits (id INT PRIMARY KEY, at DATETIME(3), zone VARCHAR(20))", """
                INSERT INTO visits VALUES (1, '2024-03-31 00:59:59.5', 'Test/Island'), (2, '2024-03-31 01:00:00', 'TEST/ISLAND'),
                  (3, '2024-03-31 02:30:00', 'Test/Island'), (4, '2024-10-27 02:30:00', 'Test/Island'), (5, '2037-07-01', 'Indian/Mahe'),
                  (6, '1980-01-01', ''), (7, '2024-06-01', 'no zone'), (8, NULL, '+02:00'), (9, '2024-06-01', NULL)"""))) {
            Oracle oracle = database.oracle();
            assertThat(QueryFile.failures(oracle, QUERIES)).isEmpty();

            server.execute(
                    "INSERT INTO mysql.time_zone VALUES (9001, 'N'), (9002, 'N')",
                    "INSERT INTO mysql.time_zone_name VALUES ('Test/Island', 9001), ('Indian/Mahe', 9002)",
                    "INSERT INTO mysql.time_zone_transition_type VALUES (9001, 0, 3600, 0, 'A'), (9001, 1, 7200, 1, 'B'), (9002, 0, -1800, 0, 'C')",
                    "INSERT INTO mysql.time_zone_transition VALUES (9001, 1698541200, 0), (9001, 1711846800, 1), (9001, 1729990800, 0)");
            Await.until(
                    "the new zones", () -> QueryFile.failures(oracle, QUERIES).isEmpty());

            assertThat(oracle.answer("SELECT CONVERT_TZ(at, '+00:00', zone) FROM visits WHERE id = 2")
                            .rows())
                    .containsExactly(List.of("2024-03-31 03:00:00.000"));
        }
    }
}
