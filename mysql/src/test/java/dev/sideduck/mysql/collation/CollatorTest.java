package dev.sideduck.mysql.collation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.testkit.MySqlServer;
import dev.sideduck.testkit.RunSql;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class CollatorTest {
    private static final int[] ALPHABET = "aAbsSeEoO_-[`  \t\1ßäÄæøéÿµıİǆйиσςあア山한😀😁\u0301\u00a0"
            .codePoints()
            .toArray();

    static List<String> tables() {
        return Collator.TABLES;
    }

    static Stream<String> collations() {
        return Stream.concat(
                tables().stream(),
                Stream.of(
                        "utf8mb4_bin",
                        "utf8mb4_0900_bin",
                        "utf8mb3_general_ci",
                        "utf8mb3_unicode_ci",
                        "utf8mb4_general_nopad_ci"));
    }

    @ParameterizedTest
    @MethodSource("collations")
    void comparesAndMatchesAsTheServerDoes(String name) throws SQLException {
        Collator collator = Collator.of(new Collation(name));
        Random random = new Random(name.hashCode());
        try (Connection mysql = connectionWith(name)) {
            String query = IntStream.range(0, 600)
                    .mapToObj(i -> "SELECT " + text(random, name, "") + " AS a, "
                            + text(random, name, i % 2 == 0 ? "" : "%") + " AS b")
                    .collect(Collectors.joining(" UNION ALL ", "SELECT a, b, STRCMP(a, b), a LIKE b FROM (", ") t"));
            for (List<String> row : RunSql.rows(mysql, query)) {
                String a = row.get(0);
                String b = row.get(1);
                if (name.contains("uca1400") && (a + b).contains("\u0301")) {
                    continue;
                }
                int order = Arrays.compare(
                        collator.orderKey(a).codePoints().toArray(),
                        collator.orderKey(b).codePoints().toArray());
                assertThat(Integer.signum(order)).as("order of %s", row).isEqualTo(Integer.parseInt(row.get(2)));
                assertThat(new LikePattern(b, '\\').matches(a, collator))
                        .as("LIKE of %s", row)
                        .isEqualTo(row.get(3).equals("1"));
                if (collator.keysAsciiByLowerCase()) {
                    assertThat(collator.equalityKey(a).equals(collator.equalityKey(b)))
                            .as("equality of %s", row)
                            .isEqualTo(order == 0);
                }
            }
        }
    }

    /** The plain SQL that stands in for a collator on ASCII relies on these. */
    @ParameterizedTest
    @MethodSource("collations")
    void shortcutsForAsciiHold(String name) {
        Collator collator = Collator.of(new Collation(name));
        List<String> characters = IntStream.range(
                        collator.ignoresControls() ? ' ' : 0, collator.ignoresControls() ? 0x7f : 0x80)
                .mapToObj(Character::toString)
                .toList();
        for (String a : characters) {
            if (collator.keysAsciiByLowerCase()) {
                assertThat(collator.equalityKey(a + "x")).isEqualTo(a.toLowerCase(Locale.ROOT) + "x");
            }
            for (String b : characters) {
                assertThat(collator.identity(a.charAt(0)) == collator.identity(b.charAt(0)))
                        .isEqualTo(collator.ignoresCase() ? a.equalsIgnoreCase(b) : a.equals(b));
                if (collator.sortsAsciiByUpperCase()) {
                    assertThat(Integer.signum(collator.orderKey(a).compareTo(collator.orderKey(b))))
                            .isEqualTo(
                                    Integer.signum(a.toUpperCase(Locale.ROOT).compareTo(b.toUpperCase(Locale.ROOT))));
                }
            }
        }
    }

    @Tag("soak")
    @ParameterizedTest
    @MethodSource("tables")
    void tablesHoldTheServersWeights(String name) throws SQLException {
        Weights weights = new Weights(name);
        try (Connection mysql = connectionWith(name)) {
            List<Integer> different = new ArrayList<>();
            WeightTables.ask(mysql, name, name.startsWith("utf8") ? 17 : 1).forEach((codePoint, expected) -> {
                if (!Arrays.equals(weights.of(codePoint), expected)) {
                    different.add(codePoint);
                }
            });
            assertThat(different).isEmpty();
        }
    }

    private static Connection connectionWith(String collation) throws SQLException {
        Connection mysql = MySqlServer.shared().connect();
        boolean known = collation.contains("uca1400")
                ? MySqlServer.shared().flavor().isMariaDb()
                : !RunSql.rows(mysql, "SHOW COLLATION LIKE '" + collation + "'").isEmpty();
        if (!known) {
            mysql.close();
        }
        assumeTrue(known, "the server has no " + collation);
        return mysql;
    }

    private static String text(Random random, String collation, String suffix) {
        StringBuilder text = new StringBuilder();
        random.ints(random.nextInt(4), 0, 1 + random.nextInt(ALPHABET.length))
                .forEach(i -> text.appendCodePoint(ALPHABET[i]));
        String hex = HexFormat.of().formatHex((text + suffix).getBytes(StandardCharsets.UTF_8));
        return "CONVERT(_utf8mb4 x'" + hex + "' USING " + new Collation(collation).charset() + ") COLLATE " + collation;
    }
}
