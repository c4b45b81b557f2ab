package dev.sideduck.proxy.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sideduck.testkit.Await;
import dev.sideduck.testkit.Http;
import dev.sideduck.testkit.MySqlServer;
import dev.sideduck.testkit.Programs;
import dev.sideduck.testkit.SideduckProcess;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The verify command, as an operator uses it on the jar. */
class VerifyIT {
    private final MySqlServer server = MySqlServer.shared();
    private final String database = server.createDatabase("verified");

    private void unlogged(String statement) {
        server.executeIn(database, "SET sql_log_bin = 0", statement);
    }

    private String names(SideduckProcess sideduck) {
        Map<String, String> query = Map.of("sql", "SELECT name FROM people ORDER BY name");
        return Http.okJson(sideduck.http().post("/v1/query", query))
                .path("rows")
                .toString();
    }

    @Test
    void findsAndRepairsAnUnloggedWrite() {
        server.executeIn(
                database,
                "CREATE TABLE people (mail VARCHAR(40) PRIMARY KEY, name VARCHAR(40))",
                "INSERT INTO people VALUES ('private-1', 'Bo'), ('private-2', 'Cy')",
                "CREATE TABLE other (id INT)");
        String table = database + ".people";
        try (SideduckProcess sideduck = new SideduckProcess(server.sourceUrl(database)).start()) {
            assertThat(sideduck.command("verify").exitCode()).isZero();
            assertThat(names(sideduck)).isEqualTo("[[\"Bo\"],[\"Cy\"]]");
            unlogged("UPDATE people SET name = 'Al' WHERE name = 'Cy'");

            Programs.Outcome differs = sideduck.command("verify");
            assertThat(differs.exitCode()).isEqualTo(1);
            assertThat(differs.output()).containsPattern("people +different +2 +0 +0 +1 +Keys include: private-2");
            assertThat(sideduck.metric("sideduck_verify_differing_rows", "table", table))
                    .isEqualTo(1);

            Programs.Outcome repaired = sideduck.command("verify", "--repair", "--json", "peo*");
            assertThat(repaired.exitCode()).isZero();
            String withoutProgress = repaired.output().replaceAll(".* rows read\\R", "");
            assertThat(Http.json(withoutProgress).findValuesAsText("outcome")).containsExactly("repaired");
            // The earlier answer was cached.
            assertThat(names(sideduck)).isEqualTo("[[\"Al\"],[\"Bo\"]]");
            assertThat(sideduck.metric("sideduck_verify_differing_rows", "table", table))
                    .isZero();
            assertThat(sideduck.metric("sideduck_verify_repaired_rows_total")).isEqualTo(1);

            Programs.Outcome unknown = sideduck.command("verify", "nothing");
            assertThat(unknown.exitCode()).isEqualTo(4);
            assertThat(unknown.output()).contains("\"nothing\" matches no replicated table");
            assertThat(sideduck.log()).contains(table + " was repaired").doesNotContain("private-");
        }
    }

    @Test
    void runsOnAScheduleAndOnlyForAdministrators() {
        server.executeIn(database, "CREATE TABLE t (id INT PRIMARY KEY)");
        try (SideduckProcess sideduck = new SideduckProcess(server.sourceUrl(database))
                .flag("--verify-every", "500ms")
                .flag("--verify-rate", "off")
                .flag("--users", "[{name: ops, password: o, admin: true}, {name: clerk, password: c}]")
                .start()) {
            Http ops = sideduck.http().as("ops", "o");
            unlogged("INSERT INTO t VALUES (1)");
            Await.untilPasses(() -> {
                JsonNode run = Http.okJson(ops.get("/v1/verify"));
                assertThat(run.path("state").asText()).isEqualTo("different");
                assertThat(run.at("/tables/0/missing").asInt()).isEqualTo(1);
            });

            Http clerk = sideduck.http().as("clerk", "c");
            assertThat(clerk.get("/v1/verify").statusCode()).isEqualTo(403);
            assertThat(clerk.post("/v1/verify", Map.of("repair", true)).statusCode())
                    .isEqualTo(403);
            assertThat(clerk.post("/v1/verify/cancel", "").statusCode()).isEqualTo(403);
            assertThat(ops.post("/v1/verify", Map.of("repair", "yes")).statusCode())
                    .isEqualTo(400);
            assertThat(ops.post("/v1/verify", Map.of("tables", "t")).statusCode())
                    .isEqualTo(400);
            assertThat(ops.get("/v1/verify?id=99999").statusCode()).isEqualTo(404);
            assertThat(sideduck.command("verify", "--cancel").exitCode()).isZero();
        }
    }
}
