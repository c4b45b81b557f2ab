package dev.sideduck.proxy.sql;

import dev.sideduck.proxy.sql.Oracle.Outcome;
import dev.sideduck.proxy.sql.Oracle.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Runs a file of queries, one to a line. Each must give MySQL's rows. A line may start with {@code 8.0+:} or {@code 9+:}
 * if it needs such a MySQL, then with {@code refused:} if MySQL answers it and it must be refused, or with {@code
 * error:} if both must fail. A SET applies to the lines after it. The marks are MySQL 9's: other servers lack
 * some syntax and have more refused, so there only a different answer fails.
 */
final class QueryFile {
    private static final Map<String, Verdict> MARKS =
            Map.of("refused: ", Verdict.REFUSED, "error: ", Verdict.SAME_ERROR);

    private QueryFile() {}

    static List<String> failures(Oracle oracle, String text) {
        List<String> failures = new ArrayList<>();
        for (String written : text.lines()
                .filter(line -> !line.isBlank() && !line.startsWith("--"))
                .toList()) {
            int version = oracle.settings().mariaDb() ? 0 : oracle.settings().version();
            if ((written.startsWith("8.0+: ") && version < 80000) || (written.startsWith("9+: ") && version < 90000)) {
                continue;
            }
            String line = written.replaceFirst("^[0-9.]+\\+: ", "");
            if (line.startsWith("SET ")) {
                oracle.set(line);
                continue;
            }
            String mark =
                    MARKS.keySet().stream().filter(line::startsWith).findFirst().orElse("");
            Outcome outcome = oracle.compare(line.substring(mark.length()));
            if (version < 90000
                    ? outcome.verdict() == Verdict.WRONG
                    : outcome.verdict() != MARKS.getOrDefault(mark, Verdict.SAME)) {
                failures.add(line + "\n    " + outcome.verdict() + " " + outcome.detail());
            }
        }
        return failures;
    }
}
