package dev.sideduck.proxy.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.testkit.MySqlServer;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A column whose letters are all of one case is compared as stored, until a write ends that. */
class OneCaseColumnsTest {
    private static final List<String> COLUMNS = List.of("loud", "quiet", "digits", "mixed");
    private static final String OF_ONE = """
            SELECT id, A = 'ab', A = 'AB', A = 'aB  ', A <> 'a_', A IN ('Ab', '12', 'x'), A < 'a_', A BETWEEN 'aa' AND 'AC' FROM t
            SELECT id, A LIKE 'a%', A LIKE '%B', A LIKE 'A\\_', A = 'äb', CASE A WHEN 'Ab' THEN 1 END, NULLIF(A, 'ab') FROM t
            SELECT MIN(id), COUNT(*) FROM t GROUP BY A
            SELECT COUNT(DISTINCT A) FROM t
            SELECT id FROM t ORDER BY A, id
            """;
    private static final String OF_TWO = """
            SELECT x.id, y.id FROM t x JOIN t y ON x.A = y.Z
            SELECT id FROM t WHERE A IN (SELECT Z FROM t WHERE id > 1)
            SELECT COUNT(*) FROM (SELECT A FROM t UNION SELECT Z FROM t) u
            SELECT COUNT(*) FROM (SELECT A AS v FROM t UNION ALL SELECT Z FROM t) u GROUP BY v
            SELECT id FROM t WHERE COALESCE(A, Z) = 'aB'
            """;

    @ParameterizedTest
    @ValueSource(strings = {"utf8mb4", "utf8mb4 COLLATE utf8mb4_general_ci", "utf8mb4 COLLATE utf8mb4_bin"})
    void answersAsMySqlDoes(String charset) throws Exception {
        try (CopiedDatabase database = new CopiedDatabase(
                name -> MySqlServer.shared()
                        .executeIn(
                                name,
                                "CREATE TABLE t (id INT PRIMARY KEY, loud VARCHAR(9), quiet VARCHAR(9), digits VARCHAR(9), mixed VARCHAR(9)) CHARSET "
                                        + charset,
                                "INSERT INTO t VALUES (1, 'AB', 'ab', '12', 'Ab'), (2, 'AB ', 'ab ', '12 ', 'aB'),"
                                        + " (3, 'A_', 'a_', '_', 'a_'), (4, '12', '12', '', '12'), (5, NULL, 'ab', NULL, 'AB')"))) {
            assertThat(QueryFile.failures(database.oracle(), queries())).isEmpty();
            database.write("INSERT INTO t VALUES (6, 'ab', 'AB', 'Ab', 'ab')");
            assertThat(QueryFile.failures(database.oracle(), queries())).isEmpty();
        }
    }

    private static String queries() {
        return COLUMNS.stream()
                .map(first -> (OF_ONE
                                + COLUMNS.stream()
                                        .map(second -> OF_TWO.replace("Z", second))
                                        .collect(Collectors.joining()))
                        .replaceAll("\\bA\\b(?!\\\\)", first))
                .collect(Collectors.joining());
    }
}
