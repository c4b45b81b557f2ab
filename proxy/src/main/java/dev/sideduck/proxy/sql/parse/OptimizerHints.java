package dev.sideduck.proxy.sql.parse;

import dev.sideduck.mysql.syntax.Hint;
import dev.sideduck.mysql.syntax.Syntax;
import dev.sideduck.mysql.syntax.Token;
import dev.sideduck.mysql.syntax.Tokens;
import java.math.BigInteger;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The <a href="https://dev.mysql.com/doc/refman/8.4/en/optimizer-hints.html">optimizer hints</a> that do more than pick a
 * plan.
 *
 * @param variables the values of SET_VAR, by lower-case name
 * @param maxExecutionTime in milliseconds
 */
public record OptimizerHints(Map<String, String> variables, OptionalLong maxExecutionTime) {
    public static final OptimizerHints NONE = new OptimizerHints(Map.of(), OptionalLong.empty());
    private static final Pattern ENTRY =
            Pattern.compile("\\G\\s*+(?:(?i:FRESH)\\b|(\\w++)\\s*+\\(((?:'[^']*+'|\"[^\"]*+\"|[^)])*+)\\))");
    private static final Pattern ASSIGNMENT =
            Pattern.compile("(?s)`?(\\w++)`?\\s*+=\\s*+(?:(\\d{1,20})([KMG])|(['\"`]?)(.*)\\4)");

    public static OptimizerHints of(Tokens tokens, Syntax syntax) {
        if (tokens.optimizerHints().isEmpty() || (syntax.mariaDb() && syntax.version() < 120000)) {
            return NONE;
        }
        List<Token> list = tokens.list();
        int[] depths = new int[list.size() + 1];
        for (int i = 0; i < list.size(); i++) {
            depths[i + 1] = depths[i] + list.get(i).nesting();
        }
        // Of two values for a variable the first counts, and MySQL reads a subquery's hints before those of its query.
        List<Hint> hints = tokens.optimizerHints().stream()
                .filter(hint -> followsSelect(hint, tokens))
                .sorted(Comparator.comparingInt(hint -> -depths[hint.nextToken()]))
                .toList();
        Map<String, String> variables = new LinkedHashMap<>();
        OptionalLong limit = OptionalLong.empty();
        for (Hint hint : hints) {
            for (Matcher entry = ENTRY.matcher(hint.text()); entry.find(); ) {
                String argument = entry.group(2) == null ? "" : entry.group(2).strip();
                Matcher assignment = ASSIGNMENT.matcher(argument);
                if ("SET_VAR".equalsIgnoreCase(entry.group(1))
                        && !syntax.mariaDb()
                        && syntax.version() >= 80003
                        && assignment.matches()) {
                    variables.putIfAbsent(assignment.group(1).toLowerCase(Locale.ROOT), value(assignment));
                } else if ("MAX_EXECUTION_TIME".equalsIgnoreCase(entry.group(1))
                        && limit.isEmpty()
                        && depths[hint.nextToken()] == 0
                        && argument.matches("\\d{1,10}")) {
                    limit = OptionalLong.of(Long.parseLong(argument));
                }
            }
        }
        return new OptimizerHints(Collections.unmodifiableMap(variables), limit);
    }

    /** Anywhere else, even after another comment, a hint is a plain comment. */
    private static boolean followsSelect(Hint hint, Tokens tokens) {
        if (hint.nextToken() == 0 || hint.nextToken() >= tokens.list().size()) {
            return false;
        }
        Token before = tokens.list().get(hint.nextToken() - 1);
        String gap = tokens.sql()
                .substring(before.end(), tokens.list().get(hint.nextToken()).start());
        return before.is("SELECT") && gap.stripLeading().startsWith("/*+" + hint.text() + "*/");
    }

    private static String value(Matcher assignment) {
        return assignment.group(2) == null
                ? assignment.group(5)
                : new BigInteger(assignment.group(2))
                        .shiftLeft(10 * ("KMG".indexOf(assignment.group(3)) + 1))
                        .toString();
    }
}
