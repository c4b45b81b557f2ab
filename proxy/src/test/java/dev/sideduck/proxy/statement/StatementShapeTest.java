package dev.sideduck.proxy.statement;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.mysql.syntax.SqlMode;
import dev.sideduck.mysql.syntax.Syntax;
import java.util.Collections;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StatementShapeTest {
    private static StatementShape shape(String sql) {
        return StatementShape.of(sql, new Syntax(false, 80400, SqlMode.DEFAULT));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            SELECT a-1, -2.5e3 FROM t WHERE b = 'x' /* who */ LIMIT 5; | SELECT a - ?, ? FROM t WHERE b = ? LIMIT ?
            SELECT `名前`, `a b` FROM `t` WHERE c = "東京" OR d = 0xFF  | SELECT 名前, `a b` FROM t WHERE c = ? OR d = ?
            SELECT 1 FROM t WHERE a IN (7) AND b IN (1, -2, 'c')       | SELECT ? FROM t WHERE a IN (...) AND b IN (...)
            INSERT INTO t VALUES (1, 'a'), (2, 'b'), (3, 'c')          | INSERT INTO t VALUES (...)
            SELECT 1 FROM t WHERE name = 'O'Brien lives here'          | SELECT …
            CREATE FUNCTION f() LANGUAGE JAVASCRIPT AS $$ key $$       | CREATE FUNCTION f() LANGUAGE JAVASCRIPT AS …
            """)
    void leavesLiteralsAndCommentsOut(String sql, String expected) {
        assertThat(shape(sql).text()).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT 'a\\', 'secret', 'b\\' FROM t1",
                "SELECT 1 --it's\n, 'secret' --it's\n FROM t1",
                "SELECT $$secret$$, $é1$ $$ secret $é1$, $a_b$secret$a_b$ FROM t1",
                "SELECT E'it\\'s secret', 'x''secret' FROM t1",
                "SELECT 4_711, .4711, 0x4711 FROM t1",
                "SELECT \"it's\", 'secret' FROM t1 /* a /* b */ secret */",
                "SELECT a FROM t1 WHERE #1 = 'x\nsecret'"
            })
    void knowsDuckDbsLiterals(String sql) {
        assertThat(StatementShape.ofDuckDb(sql).text())
                .doesNotContain("secret", "711")
                .contains("FROM t1");
    }

    @Test
    void theIdIgnoresSpellingAndTheLengthOfLists() {
        assertThat(shape("select  `a` from t where b in (1,2,3)").id())
                .isEqualTo(shape("SELECT a FROM t\nWHERE b IN (?)").id())
                .isNotEqualTo(shape("SELECT a FROM u WHERE b IN (?)").id());
    }

    @Test
    void aLongTextIsCutButKeepsAnIdOfItsOwn() {
        String start = "SELECT " + String.join(", ", Collections.nCopies(50_000, "😀")) + ", '" + "x".repeat(1 << 20)
                + "' FROM ";

        assertThat(shape(start + "a").text())
                .hasSizeLessThan(StatementShape.LONGEST_TEXT + 3)
                .endsWith("…");
        assertThat(shape(start + "a").id()).isNotEqualTo(shape(start + "b").id());
        assertThat(StatementShape.ofDuckDb(start + "a")).isEqualTo(shape(start + "a"));
    }
}
