package dev.sideduck.mysql.json;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds values in the UTF-8 of a document that MySQL has written, without taking it apart. It relies on that one
 * spelling: a space after each comma and colon and nowhere else, and no needless escape.
 */
public final class JsonScan {
    public static final int NOT_FOUND = -1;

    private final List<JsonPath.Step> steps;
    private final byte[][] keys;

    /** The path must have no wildcard. */
    public JsonScan(JsonPath path) {
        steps = path.single().steps();
        keys = steps.stream()
                .map(step -> step instanceof JsonPath.Member member
                        ? JsonText.quoted(Objects.requireNonNull(member.key()))
                        : "")
                .map(key -> key.getBytes(StandardCharsets.UTF_8))
                .toArray(byte[][]::new);
    }

    /** Where the value at the path starts. */
    public int find(byte[] json) {
        int at = 0;
        for (int i = 0; i < keys.length && at != NOT_FOUND; i++) {
            at = keys[i].length > 0 ? member(json, at, keys[i]) : element(json, at, (JsonPath.Cell) steps.get(i));
        }
        return at;
    }

    private static int member(byte[] json, int object, byte[] key) {
        if (json[object] != '{') {
            return NOT_FOUND;
        }
        for (int at = object + 1; json[at] == '"'; at += 2) {
            int same = 1;
            while (same < key.length && json[at + same] == key[same]) {
                same++;
            }
            if (same == key.length) {
                return at + same + 2;
            }
            at = end(json, stringEnd(json, at) + 2);
            if (json[at] == '}') {
                break;
            }
        }
        return NOT_FOUND;
    }

    /** What is no array counts as an array of itself. */
    private static int element(byte[] json, int array, JsonPath.Cell cell) {
        if (json[array] != '[') {
            return cell.in(1) == 0 ? array : NOT_FOUND;
        }
        int index = cell.index() < 0 ? cell.in(size(json, array)) : cell.index();
        int at = array + 1;
        for (int i = 0; i < index && json[at] != ']'; i++) {
            at = end(json, at);
            at += json[at] == ',' ? 2 : 0;
        }
        return index < 0 || json[at] == ']' ? NOT_FOUND : at;
    }

    /** How many elements or members a value has; 1 for a scalar. */
    public static int size(byte[] json, int start) {
        if (json[start] != '[' && json[start] != '{') {
            return 1;
        }
        int count = 0;
        for (int at = start + 1; json[at] != ']' && json[at] != '}'; ) {
            at = end(json, at);
            count += json[at] == ':' ? 0 : 1;
            at += json[at] == ',' || json[at] == ':' ? 2 : 0;
        }
        return count;
    }

    /** The index after the value that starts here. */
    public static int end(byte[] json, int start) {
        int at = start;
        if (json[at] == '"') {
            return stringEnd(json, at);
        } else if (json[at] != '{' && json[at] != '[') {
            while (at < json.length && json[at] != ',' && (json[at] | 0x20) != '}') {
                at++;
            }
            return at;
        }
        int depth = 0;
        do {
            // A square bracket differs from a brace in one bit.
            int next = json[at] | 0x20;
            depth += next == '{' ? 1 : next == '}' ? -1 : 0;
            at = json[at] == '"' ? stringEnd(json, at) : at + 1;
        } while (depth > 0);
        return at;
    }

    private static int stringEnd(byte[] json, int quote) {
        int at = quote + 1;
        while (json[at] != '"') {
            at += json[at] == '\\' ? 2 : 1;
        }
        return at + 1;
    }

    /** Takes apart the value between two indexes, many times faster than a parser that has to check it. */
    public static Json read(byte[] json, int start, int end) {
        return read(json, start, end, Integer.MAX_VALUE);
    }

    /** As above, to a depth. What lies below that stays a literal, which can only be written again. */
    public static Json read(byte[] json, int start, int end, int depth) {
        if (depth == 0) {
            return new Json.Literal(new String(json, start, end - start, StandardCharsets.UTF_8));
        } else if (json[start] == '"') {
            return new Json.Text(new String(unquoted(json, start, end), StandardCharsets.UTF_8));
        } else if (json[start] != '{' && json[start] != '[') {
            return new Json.Literal(new String(json, start, end - start, StandardCharsets.ISO_8859_1));
        }
        Json container = json[start] == '{' ? new Json.Members() : new Json.Array(new ArrayList<>());
        for (int at = start + 1; at < end - 1; ) {
            int next = end(json, at);
            if (container instanceof Json.Members object) {
                int last = end(json, next + 2);
                object.members()
                        .put(
                                new String(unquoted(json, at, next), StandardCharsets.UTF_8),
                                read(json, next + 2, last, depth - 1));
                next = last;
            } else {
                container.children().add(read(json, at, next, depth - 1));
            }
            at = next + 2;
        }
        return container;
    }

    /** Whether the characters of any string other than a key pass a test. */
    public static boolean anyString(byte[] json, Predicate<byte[]> test) {
        for (int at = 0; at < json.length; ) {
            int end = json[at] == '"' ? stringEnd(json, at) : at + 1;
            if (json[at] == '"' && (end == json.length || json[end] != ':') && test.test(unquoted(json, at, end))) {
                return true;
            }
            at = end;
        }
        return false;
    }

    /** JSON_PRETTY. */
    public static byte[] pretty(byte[] json) {
        byte[] out = new byte[2 * json.length];
        int size = 0;
        for (int at = 0, depth = 0; at < json.length; ) {
            int next = json[at] | 0x20;
            boolean empty = next == '{' && (json[at + 1] | 0x20) == '}';
            int end = json[at] == '"' ? stringEnd(json, at) : empty ? at + 2 : at + 1;
            out = size + end - at + 2 * depth + 3 <= out.length
                    ? out
                    : Arrays.copyOf(out, 2 * (size + end - at + depth + 3));
            size = next == '}' ? newLine(out, size, --depth) : size;
            while (at < end) {
                out[size++] = json[at++];
            }
            if (json[at - 1] == ',' || (next == '{' && !empty)) {
                size = newLine(out, size, next == '{' ? ++depth : depth);
                at += next == '{' ? 0 : 1;
            }
        }
        return Arrays.copyOf(out, size);
    }

    private static int newLine(byte[] out, int at, int depth) {
        out[at] = '\n';
        Arrays.fill(out, at + 1, at + 1 + 2 * depth, (byte) ' ');
        return at + 1 + 2 * depth;
    }

    /** The keys of an object, as an array; null for any other value. */
    public static byte @Nullable [] keys(byte[] json) {
        if (json[0] != '{') {
            return null;
        }
        byte[] keys = new byte[json.length];
        int size = 1;
        for (int at = 1; at < json.length - 1; ) {
            int next = stringEnd(json, at);
            int from = size > 1 ? at - 2 : at;
            System.arraycopy(json, from, keys, size, next - from);
            size += next - from;
            at = end(json, next + 2) + 2;
        }
        keys[0] = '[';
        keys[size] = ']';
        return Arrays.copyOf(keys, size + 1);
    }

    /** The value's text; for a string, its characters. */
    public static byte[] unquoted(byte[] json, int start, int end) {
        if (end - start < 2 || json[start] != '"' || json[end - 1] != '"') {
            return Arrays.copyOfRange(json, start, end);
        }
        for (int at = start + 1; at < end - 1; at++) {
            if (json[at] == '\\' || json[at] == '"' || (json[at] >= 0 && json[at] < ' ')) {
                Json string =
                        JsonText.required(JsonText.parse(new String(json, start, end - start, StandardCharsets.UTF_8)));
                return ((Json.Text) string).value().getBytes(StandardCharsets.UTF_8);
            }
        }
        return Arrays.copyOfRange(json, start + 1, end - 1);
    }
}
