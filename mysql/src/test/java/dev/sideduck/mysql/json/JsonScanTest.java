package dev.sideduck.mysql.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Working on a document's bytes gives what working on its tree does. */
class JsonScanTest {
    private static final List<String> TEXTS = List.of("", "a", "ab", "é", "a\"", "\\", "], ", "\": {", "\n", "😀");

    @Test
    void findsAndChangesWhatTheTreeDoes() {
        Random random = new Random(1);
        for (int i = 0; i < 20_000; i++) {
            Json tree = value(random, 3);
            byte[] text = JsonText.write(tree).getBytes(UTF_8);
            StringBuilder written = new StringBuilder("$");
            for (int steps = random.nextInt(3); steps >= 0; steps--) {
                written.append(
                        random.nextBoolean()
                                ? JsonPath.member(text(random))
                                : "[" + (random.nextBoolean() ? "last-" : "") + random.nextInt(3) + "]");
            }
            JsonPath path = JsonPath.of(written.toString());
            Json expected = path.first(tree);
            int start = new JsonScan(path).find(text);
            assertThat(start == JsonScan.NOT_FOUND)
                    .as("%s in %s", written, tree)
                    .isEqualTo(expected == null);
            if (expected != null) {
                assertThat(new String(text, start, JsonScan.end(text, start) - start, UTF_8))
                        .isEqualTo(JsonText.write(expected));
                assertThat(JsonScan.size(text, start))
                        .isEqualTo(expected.isScalar() ? 1 : expected.children().size());
            }
            JsonDiff diff = List.of(JsonDiff.values()).get(random.nextInt(3));
            Json seven = new Json.Literal("7");
            Json changed = switch (diff) {
                case REPLACE -> expected == null ? null : JsonEdits.put(tree, path, seven);
                case INSERT -> JsonEdits.insert(tree, path, seven);
                case REMOVE -> JsonEdits.remove(tree, path);
            };
            assertThat(diff.apply(text, written.toString(), "7"))
                    .isEqualTo(changed == null ? null : JsonText.write(changed).getBytes(UTF_8));
        }
    }

    private static String text(Random random) {
        return TEXTS.get(random.nextInt(1 + random.nextInt(TEXTS.size())));
    }

    private static Json value(Random random, int depth) {
        int kind = random.nextInt(depth == 0 ? 2 : 6);
        if (kind < 2) {
            return kind == 0
                    ? new Json.Text(text(random))
                    : new Json.Literal(List.of("1", "-2.50", "null").get(random.nextInt(3)));
        }
        Json.Members object = new Json.Members();
        for (int size = random.nextInt(5); size > 0; size--) {
            object.members().put(text(random), value(random, depth - 1));
        }
        return kind < 4 ? object : new Json.Array(new ArrayList<>(object.children()));
    }
}
