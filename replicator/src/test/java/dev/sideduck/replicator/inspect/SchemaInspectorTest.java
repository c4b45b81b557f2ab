package dev.sideduck.replicator.inspect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.mysql.schema.Column;
import dev.sideduck.mysql.schema.ColumnDefault;
import dev.sideduck.mysql.schema.ColumnDefault.Constant;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.mysql.schema.ForeignKey;
import dev.sideduck.mysql.schema.SourceServer;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.TableSchema;
import dev.sideduck.mysql.schema.View;
import dev.sideduck.replicator.ddl.LeftOutReasons;
import dev.sideduck.testkit.Flavor;
import dev.sideduck.testkit.MySqlServer;
import dev.sideduck.testkit.RunSql;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SchemaInspectorTest {
    private final MySqlServer mysql = MySqlServer.shared();
    private final String database = mysql.createDatabase("inspect");
    private Connection connection;
    private SourceServer server;
    private SchemaInspector inspector;

    @BeforeEach
    void connect() throws SQLException {
        connection = InspectorSessions.open(mysql);
        server = ServerInspector.read(connection);
        inspector = new SchemaInspector(connection, server);
    }

    @AfterEach
    void disconnect() throws SQLException {
        connection.close();
        mysql.execute("DROP DATABASE " + database);
    }

    @Test
    void readsTheServer() {
        assertThat(server.mariaDb()).isEqualTo(mysql.flavor().isMariaDb());
        assertThat(server.version()).isGreaterThan(50700);
        assertThat(server.collations()).containsEntry(33, new Collation("utf8mb3_general_ci"));
        assertThat(server.collations()).containsValue(server.defaultCollations().get("utf8mb4"));
        assertThat(server.variables()).containsKey("sql_mode").doesNotContainKeys("report_password", "gtid_executed");
        assertThat(server.zone()
                        .getRules()
                        .getOffset(Instant.parse("2024-07-01T00:00:00Z"))
                        .getTotalSeconds())
                .isEqualTo(Integer.parseInt(RunSql.value(
                        connection,
                        "SELECT TIMESTAMPDIFF(SECOND, '2024-07-01', CONVERT_TZ('2024-07-01', '+00:00', 'SYSTEM'))")));
    }

    @Test
    void namesWhatCannotBeReplicatedAndWhy() throws SQLException {
        String user = database;
        mysql.executeIn(
                database,
                "CREATE TABLE granted (a INT) ENGINE MyISAM",
                "CREATE TABLE partly (a INT, b INT)",
                "CREATE TABLE denied (a INT)",
                "CREATE TABLE merged (a INT) ENGINE MERGE UNION (granted)",
                "CREATE VIEW hidden AS SELECT 1",
                "CREATE USER " + user + " IDENTIFIED BY 'narrow'",
                "GRANT SELECT ON granted TO " + user,
                "GRANT SELECT ON merged TO " + user,
                "GRANT SELECT ON hidden TO " + user,
                "GRANT SELECT (b), INSERT ON partly TO " + user);
        try (Connection narrow = DriverManager.getConnection(mysql.jdbcUrl(""), user, "narrow")) {
            SchemaInspector limited = new SchemaInspector(narrow, server);
            TableName partly = new TableName(database, "partly");
            TableName denied = new TableName(database, "denied");
            TableName hidden = new TableName(database, "hidden");
            assertThat(limited.leftOut(List.of(database), List.of(denied)))
                    .isEqualTo(Map.of(
                            partly,
                            LeftOutReasons.unreadableTable(partly),
                            denied,
                            LeftOutReasons.unreadableTable(denied),
                            hidden,
                            LeftOutReasons.hiddenView(hidden),
                            new TableName(database, "merged"),
                            LeftOutReasons.MERGE));
            assertThat(inspector
                            .access(List.of(new TableName(database, "gone"), new TableName(database, "granted")))
                            .values())
                    .containsExactly(
                            new TableAccess(null, true, Optional.empty()),
                            new TableAccess("MyISAM", true, Optional.empty()));
        } finally {
            mysql.execute("DROP USER " + user);
        }
    }

    @Test
    void readsAViewWithCharactersThatTheDictionaryLacks() throws SQLException {
        mysql.runScript(database, "SET NAMES utf8mb4; CREATE VIEW v (a) AS SELECT '🦆?' AS b;");
        try (Connection owner = mysql.connect(database, "characterEncoding=UTF-8")) {
            View view = new SchemaInspector(owner, server).views(database).get(0);
            assertThat(view.columnNames()).containsExactly("a");
            assertThat(RunSql.value(owner, view.select())).isEqualTo("🦆?");
        }
    }

    @Test
    void readsDefaultsThatTheDictionaryShowsInexactly() throws SQLException {
        mysql.runScript(database, """
                SET NAMES utf8mb4;
                SET time_zone = '+02:00';
                CREATE TABLE t (a INT(6) ZEROFILL DEFAULT 4, b FLOAT NOT NULL DEFAULT 16777215, c BIT(10) DEFAULT b'101',
                  d BINARY(3) DEFAULT 0x7F, e VARBINARY(5) NOT NULL DEFAULT 0xFF0041, f VARCHAR(9) DEFAULT 'it''s \\\\ 🦆',
                  g VARCHAR(9) DEFAULT 'NULL', h TIMESTAMP(3) NULL DEFAULT '2020-01-01 02:00:00', i INT, j INT NOT NULL,
                  k DATETIME(3) DEFAULT NOW(3) ON UPDATE NOW(3)) CHARSET utf8mb4;
                """);
        if (mysql.flavor() == Flavor.MYSQL_5_7) {
            // It tells a NOT NULL column's default only beside a row.
            mysql.executeIn(database, "INSERT INTO t (j) VALUES (1)");
        }
        assertThat(read("t").columns())
                .extracting(Column::defaultValue)
                .containsExactly(
                        new Constant("4"),
                        new Constant("16777215"),
                        new Constant("5"),
                        new Constant("7F0000"),
                        new Constant("FF0041"),
                        new Constant("it's \\ 🦆"),
                        new Constant("NULL"),
                        new Constant("2020-01-01 00:00:00.000"),
                        new Constant(null),
                        new ColumnDefault.None(),
                        new ColumnDefault.Computed("CURRENT_TIMESTAMP(3)"));
    }

    @Test
    void findsGarbledLabelsInTheData() throws SQLException {
        mysql.runScript(database, """
                SET NAMES utf8mb4;
                CREATE TABLE t (e ENUM('a,''b', 'x\\\\y', '🦆', '🐟 b', 'why?'), s SET('a', '🦆', 'c', '🐟 d'))
                  CHARSET utf8mb4 COLLATE utf8mb4_bin;
                INSERT INTO t VALUES (3, 'a,c,🐟 d'), (5, '🦆');
                """);
        Collation bin = new Collation("utf8mb4_bin");
        assertThat(read("t").columns())
                .extracting(Column::type)
                .containsExactly(
                        new ColumnType.Enumeration(List.of("a,'b", "x\\y", "🦆", "? b", "why?"), Set.of(3), bin),
                        new ColumnType.LabelSet(List.of("a", "🦆", "c", "🐟 d"), Set.of(), bin));
    }

    @Test
    void readsForeignKeysWithTheirActions() throws SQLException {
        mysql.executeIn(
                database,
                "CREATE TABLE p (a INT, b INT, PRIMARY KEY (b, a))",
                "CREATE TABLE c (x INT, y INT, CONSTRAINT `f``k` FOREIGN KEY (y, x) REFERENCES p (b, a)"
                        + " ON DELETE CASCADE ON UPDATE SET NULL)");
        assertThat(read("c").foreignKeys())
                .containsExactly(new ForeignKey(
                        "f`k",
                        List.of("y", "x"),
                        new TableName(database, "p"),
                        List.of("b", "a"),
                        ForeignKey.Action.CASCADE,
                        ForeignKey.Action.SET_NULL));
    }

    @Test
    void tellsApartNamesThatDifferInCaseAndLeavesOutViews() throws SQLException {
        mysql.executeIn(
                database, "CREATE TABLE t (a INT)", "CREATE TABLE T (b INT, c INT)", "CREATE VIEW v AS SELECT 1 AS a");
        assertThat(inspector.databases()).containsKey(database).doesNotContainKey("mysql");
        assertThat(inspector.tables(database).keySet())
                .extracting(TableName::table)
                .containsExactly("T", "t");
        assertThat(read("t").columns()).extracting(Column::name).containsExactly("a");
        List<TableName> many = IntStream.range(0, 300)
                .mapToObj(i -> new TableName(database, i == 0 ? "T" : i == 1 ? "v" : "absent" + i))
                .toList();
        assertThat(inspector.read(many)).containsOnlyKeys(many.get(0));
    }

    @Test
    void readsViewsOnlyWithThePrivilege() throws SQLException {
        mysql.executeIn(database, "CREATE VIEW v (n) AS SELECT 1");
        assertThat(inspector.views(database)).isEmpty();
        try (Connection root = mysql.connect()) {
            assertThat(new SchemaInspector(root, server).views(database))
                    .singleElement()
                    .satisfies(view -> assertThat(view.columnNames()).containsExactly("n"));
        }
    }

    private TableSchema read(String table) throws SQLException {
        TableName name = new TableName(database, table);
        return inspector.read(List.of(name)).get(name);
    }
}
