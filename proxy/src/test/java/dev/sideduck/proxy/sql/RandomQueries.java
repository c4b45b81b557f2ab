package dev.sideduck.proxy.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The outcome of a run of generated queries. Where MySQL fails, the translation must fail too. */
final class RandomQueries {
    private final List<String> differences = new ArrayList<>();
    private final Map<String, Integer> refusals = new TreeMap<>();
    private int answered;
    private int failedOnMySql;

    void run(Oracle oracle, long seed) {
        QueryGenerator.Generated query = QueryGenerator.generate(seed);
        Oracle.Outcome outcome = oracle.compare(query.sql());
        if (oracle.settings().isOlderOrMariaDb() && outcome.detail().contains("error in your SQL syntax")) {
            // They lack some constructs, such as LATERAL.
            failedOnMySql++;
            return;
        }
        switch (outcome.verdict()) {
            case WRONG, LENIENT -> differences.add("seed " + seed + ": " + smallest(oracle, query, outcome));
            // Of two faults in one query, either may be found first.
            case SAME_ERROR, OTHER_ERROR -> failedOnMySql++;
            case SAME -> answered++;
            case REFUSED -> refusals.merge(outcome.detail().replaceAll("'.*'", "…"), 1, Integer::sum);
        }
    }

    /** The shortest of the query's expressions that differs by itself, or else the query. */
    private static String smallest(Oracle oracle, QueryGenerator.Generated query, Oracle.Outcome whole) {
        for (String expression : query.expressions()) {
            String sql = "SELECT a.id, " + expression + " AS x FROM t a"
                    + (expression.contains("b.") ? ", t b ORDER BY a.id, b.id" : " ORDER BY a.id");
            Oracle.Outcome outcome = oracle.compare(sql);
            if (outcome.verdict() == whole.verdict()) {
                return expression + "\n    " + outcome.verdict() + " " + outcome.detail();
            }
        }
        return query.sql() + "\n    " + whole.verdict() + " " + whole.detail();
    }

    List<String> differences() {
        return differences;
    }

    double shareAnswered() {
        return (double) answered / (answered + refused() + differences.size());
    }

    private int refused() {
        return refusals.values().stream().mapToInt(Integer::intValue).sum();
    }

    String summary() {
        return "%d the same, %d different, %d refused, %d failed on MySQL; %.1f%% answered. The commonest refusals:%n%s"
                .formatted(
                        answered,
                        differences.size(),
                        refused(),
                        failedOnMySql,
                        100 * shareAnswered(),
                        refusals.entrySet().stream()
                                .sorted(Map.Entry.<String, Integer>comparingByValue()
                                        .reversed())
                                .limit(20)
                                .map(refusal -> refusal.getValue() + " × " + refusal.getKey())
                                .collect(Collectors.joining("\n")));
    }
}
