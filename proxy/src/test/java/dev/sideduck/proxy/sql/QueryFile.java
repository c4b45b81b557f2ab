package dev.sideduck.proxy.sql;

import dev.sideduck.proxy.sql.Oracle.Outcome;
import dev.sideduck.proxy.sql.Oracle.Verdict;
import java.util.ArrayList;
import java.util.List;

/**
 * Runs a file of queries, one to a line. Each must give MySQL's answer or MySQL's error. A line may start with {@code
 * refused:} if it must be refused, or with {@code 8.0+:} or {@code 9+:} if it needs such a MySQL; a SET applies to the
 * lines after it.
 */
final class QueryFile {
    private static final String REFUSED = "refused: ";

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
            boolean refused = line.startsWith(REFUSED);
            Outcome outcome = oracle.compare(refused ? line.substring(REFUSED.length()) : line);
            if (outcome.verdict() != (refused ? Verdict.REFUSED : Verdict.SAME)) {
                failures.add(line + "\n    " + outcome.verdict() + " " + outcome.detail());
            }
        }
        return failures;
    }
}
