package dev.sideduck.proxy.clients;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Compares what a program printed against MySQL and against Sideduck. A line that starts with {@code #} begins a step,
 * and one that starts with {@code ERROR} says that the step failed.
 */
final class Outputs {
    private static final int SHOWN_CHARACTERS = 200;
    private static final int SHOWN_STEPS = 12;

    private Outputs() {}

    static void assertSame(String onMySql, String onSideduck) {
        assertThat(onMySql).isNotBlank();
        assertThat(onMySql.lines().filter(line -> line.startsWith("ERROR")))
                .as("steps that fail on MySQL")
                .isEmpty();
        String[] expected = onMySql.split("\n(?=# )", -1);
        String[] actual = onSideduck.split("\n(?=# )", -1);
        List<String> differences = new ArrayList<>();
        for (int step = 0; step < Math.min(expected.length, actual.length); step++) {
            int at = Arrays.mismatch(expected[step].toCharArray(), actual[step].toCharArray());
            if (at >= 0) {
                differences.add(expected[step].lines().findFirst().orElse("")
                        + "\n  MySQL:    " + excerpt(expected[step], at)
                        + "\n  Sideduck: " + excerpt(actual[step], at));
            }
        }
        assertThat(differences)
                .withFailMessage(
                        "%s of %s steps differ:%n%s",
                        differences.size(),
                        expected.length,
                        String.join("\n", differences.subList(0, Math.min(differences.size(), SHOWN_STEPS))))
                .isEmpty();
        assertThat(actual.length).as("steps").isEqualTo(expected.length);
    }

    private static String excerpt(String text, int at) {
        int start = Math.max(text.lastIndexOf('\n', at - 1) + 1, at - SHOWN_CHARACTERS / 4);
        return text.substring(start, Math.min(text.length(), start + SHOWN_CHARACTERS))
                .replace("\n", "\\n");
    }
}
