package dev.sideduck.replicator.types;

import dev.sideduck.replicator.bytes.ByteReader;
import dev.sideduck.replicator.bytes.ByteSink;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Applies the differences of a partial JSON update to a document in MySQL's own text. Only the containers on a
 * difference's path are taken apart, so every other value keeps its spelling.
 */
public final class JsonDocument {
    private static final int REPLACE = 0;
    private static final int INSERT = 1;
    private static final int REMOVE = 2;

    // MySQL keeps members by the length of their key, then by its bytes.
    private static final Comparator<String> KEY_ORDER = Comparator.comparing(
            JsonDocument::unquote,
            Comparator.<byte[]>comparingInt(key -> key.length).thenComparing(Arrays::compareUnsigned));

    private JsonDocument() {}

    /** Applies all the differences left in the reader. */
    public static String apply(String document, ByteReader differences) {
        String result = document;
        while (differences.remaining() > 0) {
            int operation = differences.u8();
            String path = differences.utf8(differences.packedLength());
            ByteSink value = new ByteSink();
            if (operation != REMOVE) {
                BinaryJson.print(differences, differences.packedLength(), true, value);
            }
            result = edit(result, path.substring(1), operation, value.toString());
        }
        return result;
    }

    private static String edit(String json, String path, int operation, String value) {
        if (path.isEmpty() && operation == REPLACE) {
            return value;
        } else if (path.startsWith("[") && json.startsWith("[")) {
            return editArray(json, path, operation, value);
        } else if (path.startsWith(".") && json.startsWith("{")) {
            return editObject(json, path, operation, value);
        } else if (path.startsWith("[0]") || path.startsWith("[last]")) {
            return edit(json, path.substring(path.indexOf(']') + 1), operation, value);
        }
        throw mismatch();
    }

    private static String editArray(String json, String path, int operation, String value) {
        List<String> elements = items(json);
        String leg = path.substring(1, path.indexOf(']'));
        String rest = path.substring(leg.length() + 2);
        long index = leg.startsWith("last")
                ? elements.size() - 1 + (leg.equals("last") ? 0 : Long.parseLong(leg.substring("last".length())))
                : Long.parseLong(leg);
        int at = (int) Math.max(0, Math.min(index, elements.size()));
        if (rest.isEmpty() && operation == INSERT) {
            elements.add(at, value);
        } else if (index < 0 || index >= elements.size()) {
            throw mismatch();
        } else if (rest.isEmpty() && operation == REMOVE) {
            elements.remove(at);
        } else {
            elements.set(at, edit(elements.get(at), rest, operation, value));
        }
        return "[" + String.join(", ", elements) + "]";
    }

    private static String editObject(String json, String path, int operation, String value) {
        SortedMap<String, String> members = new TreeMap<>(KEY_ORDER);
        for (String member : items(json)) {
            int keyEnd = stringEnd(member, 0);
            members.put(member.substring(0, keyEnd), member.substring(keyEnd + ": ".length()));
        }
        boolean quoted = path.charAt(1) == '"';
        int legEnd = quoted
                ? stringEnd(path, 1)
                : 1 + path.substring(1).split("[.\\[]", 2)[0].length();
        String key = quoted ? path.substring(1, legEnd) : '"' + path.substring(1, legEnd) + '"';
        String rest = path.substring(legEnd);
        String old = members.get(key);
        if (rest.isEmpty() && operation == INSERT) {
            members.put(key, value);
        } else if (old == null) {
            throw mismatch();
        } else if (rest.isEmpty() && operation == REMOVE) {
            members.remove(key);
        } else {
            members.put(key, edit(old, rest, operation, value));
        }
        return members.entrySet().stream()
                .map(member -> member.getKey() + ": " + member.getValue())
                .collect(Collectors.joining(", ", "{", "}"));
    }

    /** The texts between a container's own commas. */
    private static List<String> items(String container) {
        List<String> items = new ArrayList<>();
        int last = container.length() - 1;
        int start = 1;
        int depth = 0;
        int at = 1;
        while (at < last) {
            char character = container.charAt(at);
            if (character == '{' || character == '[') {
                depth++;
            } else if (character == '}' || character == ']') {
                depth--;
            } else if (character == ',' && depth == 0) {
                items.add(container.substring(start, at));
                start = at + ", ".length();
            }
            at = character == '"' ? stringEnd(container, at) : at + 1;
        }
        if (start < last) {
            items.add(container.substring(start, last));
        }
        return items;
    }

    private static int stringEnd(String text, int openingQuote) {
        int at = openingQuote + 1;
        while (text.charAt(at) != '"') {
            at += text.charAt(at) == '\\' ? 2 : 1;
        }
        return at + 1;
    }

    private static byte[] unquote(String key) {
        char[] plain = key.substring(1, key.length() - 1).toCharArray();
        StringBuilder text = new StringBuilder();
        int at = 0;
        while (at < plain.length) {
            if (plain[at] != '\\') {
                text.append(plain[at++]);
            } else if (plain[at + 1] == 'u') {
                text.append((char) Integer.parseInt(new String(plain, at + 2, 4), 16));
                at += 6;
            } else {
                text.append(new String(plain, at, 2).translateEscapes());
                at += 2;
            }
        }
        return text.toString().getBytes(StandardCharsets.UTF_8);
    }

    private static UndecodableException mismatch() {
        return new UndecodableException("a partial JSON update does not fit the stored document");
    }
}
