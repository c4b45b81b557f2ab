package dev.sideduck.proxy.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.testkit.Resources;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every query in the folder {@code queries} gets MySQL's answer. */
class QueryFilesTest {
    private static CopiedDatabase database;

    @BeforeAll
    static void copy() {
        database = CopiedDatabase.samples();
        database.define("DELIMITER $$\n"
                + Resources.text(QueryFilesTest.class, "functions.sql")
                        .replace("\nCREATE", "$$\nCREATE")
                        .replace("\nSET sql_mode", "$$\nSET sql_mode")
                + "$$");
        database.createView(
                "CREATE VIEW big_orders (id, buyer, total) AS SELECT o.id, c.first_name, o.total FROM orders o"
                        + " JOIN customers c ON c.id = o.customer_id WHERE o.total > 500 AND o.status <> 'CANCELLED'");
    }

    @AfterAll
    static void close() throws Exception {
        database.close();
    }

    static List<String> files() throws IOException, URISyntaxException {
        try (Stream<Path> files = Files.list(folder())) {
            return files.map(file -> file.getFileName().toString()).sorted().toList();
        }
    }

    private static Path folder() throws URISyntaxException {
        return Path.of(QueryFilesTest.class.getResource("queries").toURI());
    }

    @ParameterizedTest
    @MethodSource("files")
    void answersAsMySqlDoes(String file) throws Exception {
        List<String> failures = QueryFile.failures(database.oracle(), Files.readString(folder().resolve(file)));
        assertThat(String.join("\n", failures)).isEmpty();
    }

    /** The rewrites for large tables apply to the small ones, and must not change an answer. */
    @ParameterizedTest
    @ValueSource(strings = {"rewrites.sql", "names.sql", "windows.sql"})
    void answersAlikeWhenTablesAreLarge(String file) throws Exception {
        List<String> failures =
                QueryFile.failures(database.oracle().asIfLarge(), Files.readString(folder().resolve(file)));
        assertThat(String.join("\n", failures)).isEmpty();
    }

    /** Each form is tried below and above the length at which it becomes a join. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '$', textBlock = """
i IN (%s)               | #                                  | ,
d2 NOT IN (%s)          | #, '#', #.5, #.125, #e0            | ,
bu IN (%s, NULL, id)    | -#, 18446744073709551615           | ,
(id, i) NOT IN (%s)     | (#, 1), (NULL, #), (2, NULL)       | ,
(word, id) IN (%s)      | ('APPLE', #), ('é#', '1')          | ,
(general, d) IN (%s)    | ('apple ', '2024-02-29'), ('#', NULL) | ,
(id, NULL) IN (%s)      | (#, 1)                             | ,
(id, ti) IN (%s)        | (#, NULL)                          | ,
dt IN (%s)              | '2024-02-29' + INTERVAL # DAY      | ,
size IN (%s)            | 'LARGE', '#x'                      | ,
%s                      | i = # OR word = 'äpple' OR id IN (-#, 3) | OR
%s                      | (id = # AND plain = 'Apple')       | OR
%s                      | (id, ti) = (#, 1)                  | OR
%s                      | (ti = # AND id > #)                | OR
%s                      | i <> # AND word NOT IN ('a', '#')  | AND
(id, plain) IN (%s)     | SELECT #, 'apple' UNION SELECT NULL, '#' | UNION ALL
""")
    void answersLongLists(String form, String element, String separator) throws Exception {
        Oracle oracle = database.oracle();
        for (int length : new int[] {3, 200}) {
            String test = form.replace(
                    "%s",
                    IntStream.range(0, length)
                            .mapToObj(i -> element.replace("#", Integer.toString(i)))
                            .collect(Collectors.joining(" " + separator + " ")));
            String tables = " FROM numbers JOIN words USING (id) JOIN moments USING (id)";
            assertThat(QueryFile.failures(
                            oracle,
                            "SELECT id, (" + test + ") AS x" + tables + "\nSELECT id" + tables + " WHERE " + test))
                    .isEmpty();
        }
    }
}
