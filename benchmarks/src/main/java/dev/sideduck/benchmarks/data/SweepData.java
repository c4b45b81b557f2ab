package dev.sideduck.benchmarks.data;

import dev.sideduck.testkit.Resources;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A table with a column of each type, the expressions that are timed on it, and its text again under each collation. */
public record SweepData(long rows) {
    private static final List<String> TEXTS = List.of("ascii_few", "ascii_many", "other_few", "other_many");

    /** One for each table of weights. The others share those tables. */
    private static final List<String> COLLATIONS = List.of(
            "utf8mb4_0900_ai_ci",
            "utf8mb4_0900_as_ci",
            "utf8mb4_0900_as_cs",
            "utf8mb4_0900_bin",
            "utf8mb4_bin",
            "utf8mb4_general_ci",
            "utf8mb4_unicode_ci",
            "utf8mb4_unicode_520_ci",
            "ascii_general_ci",
            "latin1_swedish_ci",
            "latin1_general_ci",
            "latin1_bin",
            "latin2_general_ci",
            "cp1251_general_ci");

    /** An expression, and the names of the functions that it stands for. */
    public record Expression(List<String> names, String sql) {}

    public void load(Source source) {
        String copies = COLLATIONS.stream()
                .map(collation -> resource("sweep-collation.sql").replace("{collation}", collation))
                .collect(Collectors.joining());
        source.server()
                .runScript(Source.DATABASE, "SET NAMES utf8mb4, sql_log_bin = 0;\n" + resource("sweep.sql") + copies);
    }

    public List<Expression> expressions() {
        return lines("sweep-expressions.sql")
                .flatMap(line -> TEXTS.stream()
                        .map(text -> new Expression(
                                List.of(line.get(0).split(", ", -1)),
                                line.get(1).replace("{text}", text))))
                .distinct()
                .toList();
    }

    /** Grouping, joining, sorting and searching, by name. */
    public Map<String, String> collatedQueries() {
        Map<String, String> queries = new LinkedHashMap<>();
        lines("sweep-queries.sql")
                .forEach(line -> COLLATIONS.forEach(collation -> TEXTS.forEach(text -> queries.put(
                        line.get(0) + " " + text + " under " + collation,
                        line.get(1).replace("{collation}", collation).replace("{text}", text)))));
        return queries;
    }

    private Stream<List<String>> lines(String name) {
        return resource(name)
                .lines()
                .filter(line -> !line.startsWith("--"))
                .map(line -> List.of(line.split(" \\| ", 2)));
    }

    private String resource(String name) {
        return Resources.text(SweepData.class, name).replace("{rows}", Long.toString(rows));
    }
}
