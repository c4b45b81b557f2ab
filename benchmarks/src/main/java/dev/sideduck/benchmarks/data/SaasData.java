package dev.sideduck.benchmarks.data;

import dev.sideduck.testkit.Resources;
import dev.sideduck.testkit.RunSql;
import java.sql.Connection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Random;

/** The tables and queries of a product with many tenants: text in several scripts, JSON and time. Counts are whole thousands. */
public record SaasData(long people, long invoices, long events) {
    public void load(Source source) {
        source.server().runScript(Source.DATABASE, "SET NAMES utf8mb4, sql_log_bin = 0;\n" + resource("saas.sql"));
    }

    /** Queries that read much of a table, by name. */
    public Map<String, String> reports() {
        return queries("report ");
    }

    /** Queries that an index serves on MySQL, by name. */
    public Map<String, String> pages() {
        return queries("page ");
    }

    private Map<String, String> queries(String kind) {
        Map<String, String> queries = new LinkedHashMap<>();
        resource("saas-queries.sql")
                .lines()
                .filter(line -> line.startsWith(kind))
                .forEach(line -> {
                    String[] nameAndSql = line.substring(kind.length()).split(" \\| ", 2);
                    queries.put(nameAndSql[0], nameAndSql[1]);
                });
        return queries;
    }

    private String resource(String name) {
        return Resources.text(SaasData.class, name)
                .replace("{people}", Long.toString(people))
                .replace("{invoices}", Long.toString(invoices))
                .replace("{events}", Long.toString(events))
                .replace("{some_event}", Long.toString(events / 3));
    }

    /** Changes a random event, or the invoices of a random person. */
    public void update(Connection connection, Random random) {
        RunSql.execute(
                connection,
                random.nextInt(4) > 0
                        ? "UPDATE events SET millis = millis + 1 WHERE id = " + random.nextLong(1, events + 1)
                        : "UPDATE invoices SET amount = amount + 1 WHERE person_id = " + random.nextLong(1, people + 1)
                                + " ORDER BY id LIMIT 1");
    }
}
