package dev.sideduck.replicator.ddl;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.mysql.schema.SourceServer;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.View;
import dev.sideduck.mysql.syntax.SqlMode;
import dev.sideduck.replicator.ddl.SchemaChange.AlterTable;
import dev.sideduck.replicator.ddl.SchemaChange.CopyAgain;
import dev.sideduck.replicator.ddl.SchemaChange.DefineView;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StatementInterpreterTest {
    private static final Collation UTF8 = new Collation("utf8mb4_0900_ai_ci");
    private static final SourceServer SERVER =
            new SourceServer(false, 80400, "UTC", Map.of(), Map.of(255, UTF8), Map.of("utf8mb4", UTF8));

    private final Tracker tracker = new Tracker();
    private LoggedStatement.Outcome outcome = LoggedStatement.Outcome.DONE;

    StatementInterpreterTest() {
        for (String sql : List.of(
                "CREATE DATABASE shop",
                "CREATE DATABASE crm",
                "CREATE DATABASE logs",
                "CREATE TABLE orders (id INT PRIMARY KEY, `a b` INT, hidden INT INVISIBLE)",
                "CREATE TABLE cache (id INT) ENGINE = MEMORY",
                "CREATE TABLE crm.notes (o INT, FOREIGN KEY (o) REFERENCES shop.orders (id) ON DELETE CASCADE)",
                "CREATE TABLE crm.people (id INT)",
                "CREATE TABLE logs.lines (id INT)")) {
            interpret(sql).forEach(tracker::apply);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CREATE USER u IDENTIFIED BY 'orders'",
                "RENAME USER orders TO u",
                "CREATE DEFINER=`root`@`%` PROCEDURE `wipe`() TRUNCATE TABLE orders",
                "CREATE DEFINER=`root`@`%` TRIGGER t AFTER INSERT ON orders FOR EACH ROW DELETE FROM cache",
                "CREATE TEMPORARY TABLE orders (x INT)",
                "DROP /*!40005 TEMPORARY */ TABLE IF EXISTS `orders`",
                "ANALYZE TABLE orders",
                "OPTIMIZE TABLE orders",
                "FLUSH TABLES orders",
                "# a note from the server",
                "ALTER TABLE off_orders ADD what ever, DROP orders",
                "ALTER TABLE other.orders ADD x INT",
                "TRUNCATE other.orders",
                "CREATE DATABASE IF NOT EXISTS shop CHARACTER SET latin1",
                "CREATE TABLE IF NOT EXISTS orders (other TEXT)",
                "INSERT INTO mysql.rds_heartbeat2 (id, value) VALUES (1, 2) ON DUPLICATE KEY UPDATE value = 2",
                "UPDATE `percona`.`checksums` SET ts = NOW() WHERE tbl = 'orders'",
                "CREATE PROCEDURE p() LANGUAGE JAVASCRIPT AS $$ // orders' $$",
                "REPLACE INTO percona.checksums (db, n) SELECT 'shop', BIT_XOR(CRC32(id)) FROM shop.orders"
            })
    void hasNoEffect(String sql) {
        assertThat(interpret(sql)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "DELETE FROM `shop`.`cache`|shop.cache",
                "CREATE TABLE odd (t TIMESTAMP DEFAULT '2020-05-00 10:00:00')|shop.odd",
                "ALTER TABLE orders ADD something new|shop.orders",
                "ALTER TABLE off_parts EXCHANGE PARTITION p WITH TABLE crm.people|crm.people",
                "CREATE TABLE totals AS SELECT * FROM orders|shop.totals",
                "CREATE TABLE twin LIKE off_model|shop.twin",
                "REPAIR TABLE orders, off_t|shop.orders",
                "SHUFFLE crm.people|crm.people"
            })
    void copiesOnlyWhatMayHaveChanged(String sql, String tables) {
        assertThat(interpret(sql))
                .map(change -> ((CopyAgain) change).name().toString())
                .containsExactly(tables.split(" "));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/* batch */ UPDATE orders SET id = 2",
                "INSERT INTO other.t VALUES (1)",
                "DELETE FROM cache WHERE id = 1",
                "LOAD DATA LOCAL INFILE 'f' IGNORE INTO TABLE logs.`lines` (id)",
                "SELECT `logs`.`write_line`(1)",
                "UPDATE percona.checksums JOIN logs.some_view v SET v.id = 1",
                "INSERT INTO percona.checksums VALUES (next_id())",
                "INSERT INTO mysql.t VALUES (logs.`now`())"
            })
    void aWriteLoggedAsAStatementMayReachAnyTable(String sql) {
        assertThat(copied(interpret(sql)))
                .containsExactlyElementsOf(
                        tracker.tables().stream().map(TableName::toString).toList());
    }

    @Test
    void aWriteReachesOnlyTheDatabasesThatMySqlListsAndTheirChildren() {
        assertThat(copied(interpret("INSERT INTO other.t SELECT id FROM orders", false, "other", "shop")))
                .containsExactly("crm.notes", "shop.cache", "shop.orders");
        assertThat(interpret("UPDATE other.t SET orders = NOW()", false, "other"))
                .isEmpty();
    }

    @Test
    void aStatementThatFailedMayHaveDoneAnyPartOfItsWork() {
        outcome = LoggedStatement.Outcome.FAILED;
        assertThat(copied(interpret("DROP TABLE `orders`,`logs`.`lines`")))
                .containsExactly("logs.lines", "shop.orders");
    }

    private static List<String> copied(List<SchemaChange> changes) {
        return changes.stream()
                .map(change -> ((CopyAgain) change).name().toString())
                .toList();
    }

    @Test
    void doesNotTrustANameThatATemporaryTableMayShadow() {
        for (String sql : List.of("TRUNCATE orders", "ALTER TABLE orders DROP hidden")) {
            assertThat(interpret(sql, true)).singleElement().isInstanceOf(CopyAgain.class);
        }
    }

    @Test
    void tellsWhereEachColumnComesFrom() {
        AlterTable alter = (AlterTable)
                interpret("ALTER TABLE orders RENAME COLUMN id TO hidden, CHANGE hidden id BIGINT FIRST, DROP `a b`,"
                                + " ADD `a b` BINARY(2) NOT NULL AFTER id")
                        .get(1);
        assertThat(alter.origins())
                .containsExactly(
                        new SchemaChange.Kept("hidden"), new SchemaChange.Filled("0000"), new SchemaChange.Kept("id"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '^',
            value = {
                "SELECT id * 2, COUNT(*) /* c */ FROM orders WITH CASCADED CHECK OPTION|SELECT id * 2, COUNT(*) FROM orders",
                "SELECT* FROM orders WHERE id > 1|SELECT`id`, `a b` FROM orders WHERE id > 1",
                "SELECT o.* FROM cache JOIN shop.orders o|SELECT o.`id`, `o`.`a b` FROM cache JOIN shop.orders o",
                "SELECT * FROM cache c USE INDEX FOR ORDER BY (k), crm.notes|SELECT `c`.`id`, `notes`.`o` FROM cache c USE INDEX FOR ORDER BY (k), crm.notes",
                "SELECT * FROM (SELECT * FROM cache) orders|SELECT * FROM (SELECT `id` FROM cache) orders",
                "WITH orders AS (SELECT 1) SELECT * FROM orders|WITH orders AS (SELECT 1) SELECT * FROM orders",
                "SELECT * FROM orders JOIN cache USING (id)|SELECT * FROM orders JOIN cache USING (id)"
            })
    void writesOutTheStarsOfAViewWhereItCan(String select, String expected) {
        assertThat(interpret(
                        "CREATE ALGORITHM=UNDEFINED DEFINER=`root`@`%` SQL SECURITY DEFINER VIEW `v` AS " + select))
                .singleElement()
                .extracting(change -> ((DefineView) change).view().select())
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "SELECT * FROM orders JOIN cache USING (id)|ALTER TABLE cache ADD x INT|true",
                "SELECT * FROM orders JOIN cache USING (id)|ALTER TABLE cache ADD KEY (id), MODIFY id BIGINT|false",
                "SELECT * FROM orders JOIN cache USING (id)|ALTER TABLE cache CONVERT TO CHARSET utf8mb4|false",
                "SELECT * FROM orders JOIN cache USING (id)|RENAME TABLE cache TO old, off_new TO cache|true",
                "SELECT id FROM orders NATURAL JOIN cache|ALTER TABLE cache ADD x INT AUTO_INCREMENT KEY|true",
                "SELECT * FROM (SELECT * FROM cache) c|ALTER TABLE cache ADD x INT|false",
                "SELECT (SELECT MAX(o) FROM cache) FROM crm.notes|ALTER TABLE cache ADD o INT|true",
                "SELECT (SELECT MAX(n.o) FROM cache) FROM crm.notes n|ALTER TABLE cache ADD o INT|false",
                "SELECT * FROM other_view|ALTER VIEW other_view AS SELECT 1|true",
                "SELECT 1|CREATE VIEW IF NOT EXISTS v AS SELECT 2|false"
            })
    void asksTheSourceForAViewWhoseTextNoLongerSaysWhatItMeans(String select, String change, boolean asks) {
        interpret("CREATE VIEW v AS " + select).forEach(tracker::apply);
        Map<TableName, View> before = Map.copyOf(tracker.views);
        List<SchemaChange> changes = interpret(change);
        changes.forEach(tracker::apply);
        TableName view = new TableName("shop", "v");
        assertThat(changes.contains(new SchemaChange.ListAgain())).isEqualTo(asks);
        assertThat(tracker.leftOut.containsKey(view)).isEqualTo(asks);
        assertThat(tracker.views.get(view)).isEqualTo(asks ? null : before.get(view));
    }

    @Test
    void copesWithHugeAndDeepStatements() {
        assertThat(interpret("INSERT INTO logs.lines VALUES " + "(1, 'secret'), ".repeat(300_000) + "(1, '')"))
                .hasSameSizeAs(tracker.tables());
        assertThat(interpret("CREATE TABLE deep (a INT CHECK " + "(".repeat(50_000) + "1" + ")".repeat(50_000) + ")"))
                .first()
                .isInstanceOf(CopyAgain.class);
    }

    @Test
    void parsesTheWidestTable() {
        String columns = IntStream.range(0, 4096)
                .mapToObj(i -> "c" + i + " VARCHAR(9) NOT NULL DEFAULT 'x'")
                .collect(Collectors.joining(", "));
        assertThat(((SchemaChange.CreateTable)
                                interpret("CREATE TABLE wide (" + columns + ")").get(0))
                        .schema()
                        .columns())
                .hasSize(4096);
    }

    @Property(seed = "4", tries = 1500)
    void neverThrowsNorRepeatsAValue(@ForAll("jumbles") String sql) {
        assertThat(interpret(sql))
                .filteredOn(CopyAgain.class::isInstance)
                .noneMatch(change -> ((CopyAgain) change).reason().contains("secret"));
    }

    @Provide
    Arbitrary<String> jumbles() {
        Arbitrary<String> starts = Arbitraries.of(
                "ALTER TABLE orders ADD x", "CREATE TABLE t (a", "CREATE VIEW v AS", "RENAME TABLE", "DELETE", "DROP");
        String pieces = "INT ENUM TIMESTAMP DEFAULT 'secret' ( ) , . * ' ` \\ /* /*! */ -- 0x 1e 9 TO orders KEY IF";
        return starts.flatMap(start -> Arbitraries.of(pieces.split(" "))
                .list()
                .ofMaxSize(7)
                .map(words -> start + " " + String.join(" ", words)));
    }

    private List<SchemaChange> interpret(String sql) {
        return interpret(sql, false);
    }

    private List<SchemaChange> interpret(String sql, boolean usedTemporaryTable, String... accessed) {
        return new StatementInterpreter(SERVER)
                .interpret(
                        new LoggedStatement(
                                sql,
                                "shop",
                                SqlMode.DEFAULT,
                                UTF8,
                                UTF8,
                                null,
                                null,
                                true,
                                usedTemporaryTable,
                                Set.of(accessed),
                                null,
                                outcome),
                        tracker);
    }
}
