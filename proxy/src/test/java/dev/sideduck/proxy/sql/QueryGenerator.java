package dev.sideduck.proxy.sql;

import dev.sideduck.testkit.Resources;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Makes typed queries from the rules in {@code random/grammar.txt}. A seed always gives the same query. */
final class QueryGenerator {
    private static final Pattern SLOT = Pattern.compile("\\{([A-Za-z]+)}");
    private static final int DEEPEST = 3;
    private static final Map<String, List<String>> RULES = rules();

    private final Random random;
    private final List<String> expressions = new ArrayList<>();
    private boolean joined;

    /** A query, and every compound expression in it from the shortest up. */
    record Generated(String sql, List<String> expressions) {}

    private QueryGenerator(long seed) {
        // Neighbouring seeds would start alike.
        random = new Random(new SplittableRandom(seed).nextLong());
    }

    static Generated generate(long seed) {
        QueryGenerator generator = new QueryGenerator(seed);
        String form = generator.pick("query");
        generator.joined = form.contains(" t b");
        // The type of a variable depends on what an earlier query has left in it.
        String sql = generator.fill(form.replace("@v", "@v" + seed), 1 + generator.random.nextInt(DEEPEST));
        return new Generated(
                sql,
                generator.expressions.stream()
                        .sorted(Comparator.comparingInt(String::length))
                        .toList());
    }

    private String pick(String rule) {
        List<String> choices = Objects.requireNonNull(RULES.get(rule), rule);
        return choices.get(random.nextInt(choices.size()));
    }

    private String fill(String form, int depth) {
        return SLOT.matcher(form).replaceAll(slot -> Matcher.quoteReplacement(expand(slot.group(1), depth)));
    }

    private String expand(String rule, int depth) {
        String leaves = rule.toLowerCase(Locale.ROOT);
        if (rule.equals("t")) {
            return joined && random.nextBoolean() ? "b" : "a";
        } else if (rule.equals(leaves) || !RULES.containsKey(leaves)) {
            return fill(pick(rule), depth);
        } else if (depth == 0) {
            return random.nextInt(60) == 0 ? "NULL" : fill(pick(leaves), 0);
        }
        String form = random.nextInt(8) == 0 ? pick("choice").replace("{T}", "{" + rule + "}") : pick(rule);
        String expression = SLOT.matcher(form)
                .replaceAll(slot -> Matcher.quoteReplacement(expand(slot.group(1), random.nextInt(depth))));
        expressions.add(expression);
        return expression;
    }

    private static Map<String, List<String>> rules() {
        Map<String, List<String>> rules = new HashMap<>();
        for (String line : Resources.text(QueryGenerator.class, "random/grammar.txt")
                .lines()
                .toList()) {
            if (!line.isBlank() && !line.startsWith("#")) {
                String[] rule = line.split(": ", 2);
                rules.computeIfAbsent(rule[0], name -> new ArrayList<>()).addAll(List.of(rule[1].split(" ; ", -1)));
            }
        }
        return rules;
    }
}
