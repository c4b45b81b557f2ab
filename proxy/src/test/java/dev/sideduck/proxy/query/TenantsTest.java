package dev.sideduck.proxy.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sideduck.proxy.TestSidecar;
import dev.sideduck.proxy.config.Key;
import dev.sideduck.testkit.Http;
import dev.sideduck.testkit.MySqlServer;
import dev.sideduck.testkit.RunSql;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Users who see only some rows and columns. Every value that they may not see holds the word "secret". */
class TenantsTest {
    private static final MySqlServer SERVER = MySqlServer.shared();
    private static final String DATABASE = SERVER.createDatabase("tenants");
    private static TestSidecar sidecar;

    @BeforeAll
    static void start() {
        SERVER.runScript(DATABASE, """
                SET NAMES utf8mb4;
                CREATE TABLE orders (id INT PRIMARY KEY, tenant VARCHAR(9), note VARCHAR(20), card VARCHAR(20), KEY (card)) CHARSET utf8mb4;
                INSERT INTO orders VALUES (1, 'Åcme', '1', 'secret'), (2, 'other', 'secret', 'secret'), (3, 'ÅCME', '3', 'secret'), (4, NULL, 'secret', NULL);
                CREATE TABLE items (order_id INT, name VARCHAR(20));
                INSERT INTO items VALUES (1, '12'), (2, 'secret'), (3, '34');
                CREATE TABLE moving (id INT PRIMARY KEY, tenant_id INT, card INT);
                INSERT INTO moving VALUES (1, 7, 1), (2, 8, 2);
                CREATE TABLE countries (code CHAR(2));
                INSERT INTO countries VALUES ('fr');
                CREATE TABLE _orders_gho LIKE orders;
                INSERT INTO _orders_gho SELECT * FROM orders;
                CREATE USER IF NOT EXISTS tenants IDENTIFIED BY 't';
                GRANT ALL ON %s.* TO tenants;
                """.formatted(DATABASE));
        sidecar = new TestSidecar(
                SERVER.sourceUrl(DATABASE),
                Map.of(
                        Key.PROXY_URL, "mysql://tenants:t@" + MySqlServer.HOST + ":" + SERVER.port(),
                        Key.TABLES, "[{name: DB.orders, history: true}, DB.*]".replace("DB", DATABASE),
                        Key.USERS, """
                        [{name: acme, password: p, tables: [DB.*,
                            {name: DB.orders, where: tenant = 'åcme', exclude_columns: [card]},
                            {name: DB.items, where: "order_id IN (SELECT id FROM orders WHERE tenant = 'åcme')"},
                            {name: DB.moving, where: tenant_id = 7, exclude_columns: [card]}]},
                         {name: other, password: p, tables: [{name: DB.*, where: tenant = 'other'}, DB.countries]},
                         {name: misspelt, password: p, tables: [{name: DB.order, where: id = 1}, DB.*]},
                         {name: viewer, password: p, tables: [DB.first_order, DB.own_rights]}]""".replace("DB", DATABASE)));
        SERVER.executeIn(
                DATABASE,
                "CREATE VIEW notes AS SELECT id, note FROM orders",
                "CREATE VIEW first_order AS SELECT id, note FROM orders WHERE id IN (SELECT MIN(order_id) FROM items GROUP BY name HAVING name = 12)",
                "CREATE SQL SECURITY INVOKER VIEW own_rights AS SELECT id FROM orders",
                "CREATE FUNCTION note_of(n INT) RETURNS TEXT READS SQL DATA RETURN (SELECT note FROM orders WHERE id = n)",
                "UPDATE orders SET note = CONCAT(note, '0')");
    }

    @AfterAll
    static void stop() {
        sidecar.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"mysql", "duckdb"})
    void showsOnlyTheTenantsRowsAndColumns(String dialect) {
        assertThat(rows("acme", dialect, "SELECT * FROM orders ORDER BY id"))
                .isEqualTo("[[1,\"Åcme\",\"10\"],[3,\"ÅCME\",\"30\"]]");
        assertThat(rows("acme", dialect, "SELECT * FROM items ORDER BY 1")).isEqualTo("[[1,\"12\"],[3,\"34\"]]");
        assertThat(rows(
                        "acme",
                        dialect,
                        "SELECT COUNT(*), MAX(a.id) FROM orders a, " + DATABASE
                                + ".orders b WHERE a.id IN (SELECT orders.id FROM orders)"))
                .isEqualTo("[[4,3]]");
        assertThat(rows("acme", dialect, "SELECT COUNT(*) FROM _orders_gho")).isEqualTo("[[2]]");
        assertThat(ask("acme", dialect, "SELECT * FROM orders__history").toString())
                .contains("30")
                .doesNotContain("secret");
        assertThat(ask("acme", dialect, "SELECT card FROM orders").has("rows")).isFalse();
        // The same text, from the cache.
        assertThat(rows("acme", dialect, "SELECT id FROM orders ORDER BY id")).isEqualTo("[[1],[3]]");
        assertThat(rows("other", dialect, "SELECT id FROM orders ORDER BY id")).isEqualTo("[[2]]");
        assertThat(rows("other", dialect, "SELECT * FROM countries")).isEqualTo("[[\"fr\"]]");
    }

    @Test
    void aCommonTableCannotStandInForAFilteredOne() {
        assertThat(ask("acme", "duckdb", "WITH orders AS (FROM orders) FROM orders")
                        .toString())
                .contains("another name");
        assertThat(rows(
                        "acme",
                        "mysql",
                        "WITH orders AS (SELECT 2 AS id, 'åcme' AS tenant) SELECT COUNT(*) FROM items"))
                .isEqualTo("[[2]]");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "#::INT > 0",
                "json_extract(#, '$') IS NOT NULL",
                "json_type(#) <> ''",
                "strptime(#, '%y') IS NOT NULL",
                "from_hex(#) IS NOT NULL",
                "from_base64(# || 'AA') IS NOT NULL",
                "json(#) IS NOT NULL"
            })
    void noExpressionRunsOnAHiddenRow(String failsOnSecrets) {
        assertThat(rows("acme", "duckdb", "SELECT COUNT(*) FROM orders WHERE " + failsOnSecrets.replace("#", "note")))
                .isEqualTo("[[2]]");
        assertThat(rows(
                        "acme",
                        "duckdb",
                        "SELECT COUNT(*) FROM items, range(20) r WHERE (" + failsOnSecrets.replace("#", "name")
                                + ")::INT = r.range"))
                .isEqualTo("[[2]]");
    }

    @ParameterizedTest
    @ValueSource(strings = {"JSON_TYPE(note) <> ''", "JSON_LENGTH(note) > 0", "JSON_EXTRACT(note, '$') IS NOT NULL"})
    void noExpressionRunsOnARowThatAViewHides(String failsOnSecrets) {
        assertThat(rows(
                        "viewer",
                        "mysql",
                        "SELECT id FROM first_order, (SELECT 1 AS n UNION SELECT 2) r WHERE (" + failsOnSecrets
                                + ") = n"))
                .isEqualTo("[[1]]");
    }

    @Test
    void aViewLendsItsRightsButLiftsNoFilter() {
        assertThat(rows("acme", "mysql", "SELECT * FROM notes")).isEqualTo("[[1,\"10\"],[3,\"30\"]]");
        assertThat(rows("viewer", "mysql", "SELECT * FROM first_order")).isEqualTo("[[1,\"10\"]]");
        for (String table : List.of("orders", "own_rights", "first_order, orders")) {
            assertThat(ask("viewer", "mysql", "SELECT 1 FROM " + table).toString())
                    .contains("denied");
        }
    }

    @Test
    void aStoredFunctionReadsOnlyTheTenantsRows() {
        assertThat(rows("acme", "mysql", "SELECT note_of(1), note_of(2)")).isEqualTo("[[\"10\",null]]");
        assertThat(ask("viewer", "mysql", "SELECT note_of(2)").toString()).contains("denied");
    }

    @Test
    void aTemporaryTableGetsOnlyTheTenantsRows() throws SQLException {
        try (Connection acme = connect("acme")) {
            RunSql.execute(
                    acme,
                    "CREATE TEMPORARY TABLE mine SELECT * FROM orders",
                    "CREATE TEMPORARY TABLE alike LIKE orders",
                    "INSERT INTO alike SELECT * FROM orders");
            for (String table : List.of("mine", "alike")) {
                assertThat(RunSql.rows(acme, "SELECT * FROM " + table + " ORDER BY id")
                                .toString())
                        .isEqualTo("[[1, Åcme, 10], [3, ÅCME, 30]]");
            }
            RunSql.execute(acme, "CREATE TEMPORARY TABLE orders SELECT 2 AS id, 'åcme' AS tenant");
            assertThat(RunSql.column(acme, "SELECT name FROM items ORDER BY 1")).containsExactly("12", "34");
        }
    }

    @Test
    void metadataAndPlansTellNothingOfTheRest() throws SQLException {
        try (Connection acme = connect("acme")) {
            assertThat(RunSql.column(acme, "SHOW COLUMNS FROM orders")).containsExactly("id", "tenant", "note");
            assertThat(RunSql.rows(acme, "SHOW CREATE TABLE orders").toString()).doesNotContain("card");
            for (String listing : List.of("columns", "statistics")) {
                assertThat(RunSql.column(
                                acme,
                                "SELECT column_name FROM information_schema." + listing
                                        + " WHERE table_name LIKE '%orders%'"))
                        .contains("id")
                        .doesNotContain("card");
            }
            assertThat(
                            RunSql.column(
                                    acme,
                                    "SELECT table_rows FROM information_schema.tables WHERE table_name IN ('countries', 'orders') ORDER BY table_name"))
                    .containsExactly("1", "NULL");
            assertThatThrownBy(() -> RunSql.rows(acme, "EXPLAIN SELECT * FROM notes"))
                    .hasMessageContaining("denied");
        }
        for (JsonNode table : Http.okJson(http("acme").get("/v1/status")).get("tables")) {
            assertThat(table.get("rows").isNull())
                    .isEqualTo(!table.get("name").asText().endsWith(".countries"));
        }
    }

    @Test
    void nothingIsForwarded() throws SQLException {
        try (Connection acme = connect("acme")) {
            acme.setAutoCommit(false);
            assertThat(RunSql.column(acme, "SELECT /*+ ROUTE_MYSQL */ id FROM orders ORDER BY id"))
                    .containsExactly("1", "3");
            assertThatThrownBy(() -> RunSql.rows(acme, "SELECT * FROM orders FOR UPDATE"))
                    .isNotNull();
            assertThatThrownBy(() -> RunSql.execute(acme, "DELETE FROM orders")).hasMessageContaining("read-only");
        }
    }

    @Test
    void whatNoLongerFitsDeniesTheTable() {
        assertThat(rows("acme", "mysql", "SELECT * FROM moving")).isEqualTo("[[1,7]]");
        SERVER.executeIn(DATABASE, "ALTER TABLE moving CHANGE card pan INT");
        assertThat(ask("acme", "duckdb", "SELECT * FROM moving").toString()).contains("denied", "'card'");
        SERVER.executeIn(DATABASE, "ALTER TABLE moving CHANGE pan card INT, CHANGE tenant_id owner INT");
        assertThat(ask("acme", "mysql", "SELECT * FROM moving").toString()).contains("denied", "tenant_id");
        assertThat(ask("other", "mysql", "SELECT * FROM items").toString()).contains("denied", "tenant");
        assertThat(ask("misspelt", "mysql", "SELECT * FROM orders").toString()).contains("denied", ".order'");
    }

    @ParameterizedTest
    @ValueSource(strings = {"where: ", "where: ''", "where: 'a = 1) OR (1'", "where: 'a = 1; b'", "were: a = 1"})
    void aFilterThatCannotBeReadRefusesTheStart(String filter) {
        assertThatThrownBy(() -> new TestSidecar(
                                SERVER.sourceUrl(DATABASE),
                                Map.of(Key.USERS, "[{name: u, password: p, tables: [{name: a.b, " + filter + "}]}]"))
                        .close())
                .hasMessageContaining("ere");
    }

    private static Connection connect(String user) throws SQLException {
        return DriverManager.getConnection(RunSql.jdbcUrl(sidecar.port(Key.MYSQL_PORT), DATABASE), user, "p");
    }

    private static Http http(String user) {
        return sidecar.http().as(user, "p");
    }

    private static JsonNode ask(String user, String dialect, String sql) {
        return Http.json(http(user)
                .post("/v1/query", Map.of("sql", sql, "dialect", dialect, "fresh", true))
                .body());
    }

    private static String rows(String user, String dialect, String sql) {
        JsonNode answer = ask(user, dialect, sql);
        return (answer.has("rows") ? answer.get("rows") : answer).toString();
    }
}
