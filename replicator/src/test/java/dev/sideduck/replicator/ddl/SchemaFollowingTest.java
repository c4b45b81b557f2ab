package dev.sideduck.replicator.ddl;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.mysql.schema.ColumnDefault;
import dev.sideduck.mysql.schema.SourceServer;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.TableSchema;
import dev.sideduck.mysql.syntax.SqlMode;
import dev.sideduck.replicator.inspect.InspectorSessions;
import dev.sideduck.replicator.inspect.SchemaInspector;
import dev.sideduck.replicator.inspect.ServerInspector;
import dev.sideduck.testkit.MySqlServer;
import dev.sideduck.testkit.Resources;
import dev.sideduck.testkit.RunSql;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs DDL on a real server, and after each statement compares the tracked schemas with a fresh reading. */
class SchemaFollowingTest {
    private static final Pattern LINE = Pattern.compile("(?:(mysql|mariadb)(\\d*): )?(.*?)(?: -- copies (.*))?");

    private final MySqlServer mysql = MySqlServer.shared();
    private final String database = mysql.createDatabase("following");
    private final Tracker tracker = new Tracker();
    private Connection writer;
    private Connection reader;
    private SourceServer server;
    private SchemaInspector inspector;

    @BeforeEach
    void connect() throws SQLException {
        writer = mysql.connect(database, "characterEncoding=UTF-8");
        reader = InspectorSessions.open(mysql);
        server = ServerInspector.read(reader);
        inspector = new SchemaInspector(reader, server);
        tracker.databases.put(database, inspector.databases().get(database));
        follow("ALTER DATABASE CHARACTER SET utf8mb4");
    }

    @AfterEach
    void disconnect() throws SQLException {
        writer.close();
        reader.close();
        mysql.execute("DROP DATABASE " + database);
    }

    static Stream<Named<List<String>>> scripts() {
        return Arrays.stream(Resources.text(SchemaFollowingTest.class, "following.sql")
                        .split("\n\n"))
                .skip(1)
                .map(script -> script.lines().toList())
                .map(lines -> Named.of(lines.get(0).substring("-- ".length()), lines.subList(1, lines.size())));
    }

    @ParameterizedTest
    @MethodSource("scripts")
    void tracksWhatTheServerHolds(List<String> script) throws SQLException {
        for (String line : script) {
            Matcher parts = LINE.matcher(line);
            assertThat(parts.matches()).isTrue();
            if (parts.group(1) == null
                    || (parts.group(1).equals("mariadb") == server.mariaDb()
                            && server.version() >= Integer.parseInt("0" + parts.group(2)))) {
                assertThat(follow(parts.group(3)))
                        .as(line)
                        .map(copy -> copy.name().table())
                        .containsExactlyInAnyOrder(
                                parts.group(4) == null
                                        ? new String[0]
                                        : parts.group(4).split(" "));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "RANGE (TO_DAYS(d)) (PARTITION a VALUES LESS THAN (TO_DAYS('2020-01-01')), PARTITION b VALUES LESS THAN (737791), PARTITION c VALUES LESS THAN MAXVALUE)",
                "RANGE COLUMNS (d) (PARTITION a VALUES LESS THAN ('2020-01-01'), PARTITION b VALUES LESS THAN ('2020-01-02'), PARTITION c VALUES LESS THAN (MAXVALUE))",
                "RANGE (UNIX_TIMESTAMP(ts)) (PARTITION a VALUES LESS THAN (UNIX_TIMESTAMP('2020-01-01 00:00:00')), PARTITION b VALUES LESS THAN (UNIX_TIMESTAMP('2020-01-02')), PARTITION c VALUES LESS THAN MAXVALUE)",
                "LIST (n MOD 3) (PARTITION a VALUES IN (NULL, -1), PARTITION b VALUES IN (0), PARTITION c VALUES IN (1, 2))",
                "LIST COLUMNS (s) (PARTITION a VALUES IN ('x'), PARTITION b VALUES IN (NULL), PARTITION c VALUES IN ('y', 'z'))"
            })
    void tellsWhichRowsGoWithAPartition(String scheme) throws SQLException {
        follow("SET sql_mode = '', time_zone = '+05:45'");
        follow("CREATE TABLE t (id INT, d DATETIME, ts TIMESTAMP NULL, n INT, s CHAR(1)) PARTITION BY " + scheme);
        RunSql.execute(writer, """
                INSERT INTO t VALUES (1, NULL, NULL, NULL, NULL), (2, 0, 0, -1, 'X'), (3, '2020-02-00', '2019-12-31 23:59:59', 0, 'x'),
                  (4, '2020-01-01', '2020-01-01', 4, 'y'), (5, '2020-01-01 23:59:59', '2020-01-02', 5, 'Z'), (6, '2020-01-02', NULL, 3, 'z')""");
        TableName name = new TableName(database, "t");
        for (Optional<TableSchema> known : List.of(
                tracker.schema(name), Optional.of(inspector.read(List.of(name)).get(name)))) {
            tracker.tables.put(name, known);
            for (String partitions : List.of("a", "b", "C, a")) {
                SchemaChange.DeleteRows delete = (SchemaChange.DeleteRows)
                        interpret("ALTER TABLE t DROP PARTITION " + partitions).get(0);
                // COALESCE keeps the server from pruning by the very partitions that are being tested.
                assertThat(RunSql.column(writer, "SELECT id FROM t WHERE COALESCE(" + delete.condition() + ")"))
                        .as(delete.condition())
                        .isNotEmpty()
                        .containsExactlyInAnyOrderElementsOf(
                                RunSql.column(writer, "SELECT id FROM t PARTITION (" + partitions + ")"));
            }
        }
    }

    @Test
    void givesAGeneratedColumnsExpressionInAFormThatCanBeRun() throws SQLException {
        follow("SET sql_mode = 'ANSI_QUOTES'");
        follow("CREATE TABLE t (\"größe\" TEXT, g TEXT AS (CONCAT(\"größe\", 'it''s \\\\ é水\\n%')))");
        RunSql.execute(writer, "INSERT INTO t (größe) VALUES ('a')");
        TableName name = new TableName(database, "t");
        for (TableSchema table : List.of(
                tracker.schema(name).orElseThrow(),
                inspector.read(List.of(name)).get(name))) {
            String expression = ((ColumnDefault.Generated)
                            table.columns().get(1).defaultValue())
                    .expression()
                    .orElseThrow();
            assertThat(RunSql.value(reader, "SELECT " + expression + " FROM " + name.quoted()))
                    .isEqualTo("ait's \\ é水\n%");
        }
    }

    @Test
    void takesUnreservedKeywordsAsColumnNames() throws SQLException {
        List<String> words = new ArrayList<>(List.of("url", "vector", "uuid", "rank", "rows", "groups", "system"));
        if (server.version() >= 80011) {
            words.addAll(
                    RunSql.column(reader, "SELECT word FROM information_schema.keywords WHERE word RLIKE '^[A-Z]'"));
        }
        List<String> columns = new ArrayList<>();
        for (String word : words) {
            try {
                RunSql.execute(writer, "PREPARE s FROM 'ALTER TABLE t ADD " + word + " INT, DROP " + word + "'");
                columns.add(word);
            } catch (IllegalStateException reserved) {
                assertThat(reserved).hasCauseInstanceOf(SQLException.class);
            }
        }
        assertThat(columns).contains("url");

        assertThat(columns)
                .filteredOn(word -> !(interpret("CREATE TABLE t (%1$s INT, KEY (%1$s))".formatted(word))
                                .get(0)
                        instanceof SchemaChange.CreateTable))
                .isEmpty();
    }

    private List<SchemaChange.CopyAgain> follow(String sql) throws SQLException {
        RunSql.execute(writer, sql);
        List<SchemaChange> changes = interpret(sql);
        changes.forEach(tracker::apply);
        List<TableName> present = inspector.tables(database).keySet().stream()
                .filter(name -> tracker.follows(name) && !tracker.leftOut.containsKey(name))
                .toList();
        Map<TableName, TableSchema> fresh = inspector.read(present);
        tracker.tables.replaceAll((name, schema) -> schema.or(() -> Optional.ofNullable(fresh.get(name))));
        tracker.tables.values().removeIf(Optional::isEmpty);
        List<String> tracked = SchemaLines.of(
                tracker.tables.values().stream().map(Optional::orElseThrow).toList());
        List<String> actual = SchemaLines.of(fresh.values());
        assertThat(tracked.stream().filter(line -> !actual.contains(line)))
                .as(sql)
                .isEqualTo(
                        actual.stream().filter(line -> !tracked.contains(line)).toList());
        assertThat(tracker.functions.values())
                .as(sql)
                .containsExactlyElementsOf(inspector.functions(database))
                .noneMatch(function -> function.body().isEmpty());
        return changes.stream()
                .filter(SchemaChange.CopyAgain.class::isInstance)
                .map(SchemaChange.CopyAgain.class::cast)
                .toList();
    }

    private List<SchemaChange> interpret(String sql) {
        List<String> session = RunSql.rows(
                        writer,
                        "SELECT @@sql_mode, @@collation_connection, @@collation_server, @@time_zone,"
                                + " @@explicit_defaults_for_timestamp + 0")
                .get(0);
        LoggedStatement statement = new LoggedStatement(
                sql,
                database,
                SqlMode.parse(session.get(0)),
                new Collation(session.get(1)),
                new Collation(session.get(2)),
                null,
                session.get(3),
                session.get(4).equals("1"),
                false,
                Set.of(),
                new LoggedStatement.StartTime(Instant.EPOCH, true),
                LoggedStatement.Outcome.DONE);
        return new StatementInterpreter(server).interpret(statement, tracker);
    }
}
