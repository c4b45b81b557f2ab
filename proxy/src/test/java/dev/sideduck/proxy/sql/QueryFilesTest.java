package dev.sideduck.proxy.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every query in the folder {@code queries} gets MySQL's answer. */
class QueryFilesTest {
    private static CopiedDatabase database;

    @BeforeAll
    static void copy() {
        database = CopiedDatabase.samples();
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
}
