package dev.sideduck.proxy.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sideduck.testkit.Await;
import dev.sideduck.testkit.Flavor;
import dev.sideduck.testkit.MySqlServer;
import org.junit.jupiter.api.Test;

/** Queries over a table that keeps JSON members in columns of their own. */
class StoredMembersTest {
    private static final String READ_FROM_COLUMNS = """
            SELECT doc->>'$.city' c, COUNT(*), SUM(doc->'$.n') FROM t GROUP BY c ORDER BY c
            SELECT SUM(doc->'$.n') FROM t WHERE doc->>'$.utm.source' = 'mail'
            SELECT id, doc->'$.city', doc->>'$."city"', doc->'$.n' IS NULL FROM t WHERE id < 4 ORDER BY id
            SELECT id, CONCAT(doc->>'$.city', id) FROM t WHERE doc->'$.n' = 2 ORDER BY id LIMIT 3
            SELECT a.id, b.doc->>'$.city' FROM t a LEFT JOIN t b ON b.id = a.id - 4 WHERE a.id < 2 ORDER BY a.id
            SELECT id FROM t a WHERE id < 3 AND EXISTS (SELECT 1 FROM t b WHERE b.id = 1 AND b.doc->>'$.city' = a.doc->>'$.city') ORDER BY id
            SELECT DISTINCT UPPER(doc->>'$.city') c FROM t WHERE id >= 0 ORDER BY c
            SELECT id, RANK() OVER (ORDER BY doc->>'$.city') FROM t WHERE id < 2 ORDER BY id
            SELECT c, COUNT(*) FROM (SELECT JSON_EXTRACT(doc, '$.utm.source') c FROM t) d WHERE c = 'mail' GROUP BY c""";
    private static final String OTHERS = """
            SELECT * FROM t WHERE id < 2 ORDER BY id
            SELECT id, doc->>'$.city' FROM t WHERE id < 2 GROUP BY id ORDER BY id
            SELECT doc->>'$.City', doc->'$.utm', doc->'$.utm.*' FROM t WHERE id < 2 ORDER BY id
            SELECT d.doc->>'$.city' FROM (SELECT id, doc FROM t ORDER BY id LIMIT 7) d ORDER BY id
            SELECT id, LENGTH(body) FROM bag""";

    @Test
    void giveMySqlsAnswers() throws Exception {
        assumeTrue(Flavor.selected() != Flavor.MARIADB_11, "MariaDB's JSON is text");
        try (CopiedDatabase database = new CopiedDatabase(StoredMembersTest::fill)) {
            Await.until(
                    "the columns",
                    () -> database.catalog().tables().values().stream()
                            .anyMatch(table -> !table.pathColumns().isEmpty()));
            database.write("""
                    INSERT INTO t VALUES (-1, NULL), (-2, '{"city": null, "n": 1.5}'), (-3, '[{"city": "x"}]'),
                        (-4, JSON_OBJECT('city', JSON_ARRAY('a"b'))), (-5, JSON_OBJECT('city', 'say "hi"'))""");
            Oracle oracle = database.oracle();
            assertThat((READ_FROM_COLUMNS + "\n" + OTHERS).lines())
                    .allSatisfy(sql ->
                            assertThat(oracle.compare(sql)).returns(Oracle.Verdict.SAME, Oracle.Outcome::verdict));
            assertThat(READ_FROM_COLUMNS.lines())
                    .allSatisfy(sql -> assertThat(oracle.translate(sql).sql()).contains("\"doc $."));
        }
    }

    private static void fill(String name) {
        MySqlServer mysql = MySqlServer.shared();
        mysql.executeIn(
                name,
                "CREATE TABLE bag (id INT, body TEXT)",
                "INSERT INTO bag VALUES (2, REPEAT('x', 9000)), (1, 'y')",
                "CREATE TABLE t (id INT PRIMARY KEY, doc JSON)",
                """
                INSERT INTO t VALUES (0, '{"city": "Москва", "n": 2, "utm": {"source": "mail"}}'), (1, '{"city": "zürich", "n": 3}')""");
        for (int rows = 2; rows < 1 << 17; rows *= 2) {
            mysql.executeIn(name, "INSERT INTO t SELECT id + " + rows + ", doc FROM t");
        }
    }
}
