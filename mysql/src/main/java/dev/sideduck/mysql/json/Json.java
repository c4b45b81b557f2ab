package dev.sideduck.mysql.json;

import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** A JSON value. Scalars keep the text that MySQL shows, which tells a decimal's scale. */
public sealed interface Json {

    /** Shorter keys come first. */
    Comparator<String> KEY_ORDER = Json::compareKeys;

    /** A number, a truth value or null. */
    record Literal(String text) implements Json {
        public static final Literal NULL = new Literal("null");

        public boolean isNumber() {
            return !Character.isLetter(text.charAt(0));
        }
    }

    /** A string. */
    record Text(String value) implements Json {}

    /** An array, which functions change in place. */
    record Array(List<Json> elements) implements Json {
        public static Array of(Json element) {
            return new Array(new ArrayList<>(List.of(element)));
        }
    }

    /** An object, which functions change in place. */
    record Members(Map<String, Json> members) implements Json {
        public Members() {
            this(new TreeMap<>(KEY_ORDER));
        }
    }

    private static int compareKeys(String one, String other) {
        int bits = 0;
        for (int i = 0; i < one.length(); i++) {
            bits |= one.charAt(i);
        }
        for (int i = 0; i < other.length(); i++) {
            bits |= other.charAt(i);
        }
        if (bits < 0x80) {
            return one.length() != other.length() ? one.length() - other.length() : one.compareTo(other);
        }
        byte[] mine = one.getBytes(StandardCharsets.UTF_8);
        byte[] theirs = other.getBytes(StandardCharsets.UTF_8);
        return mine.length != theirs.length ? mine.length - theirs.length : Arrays.compareUnsigned(mine, theirs);
    }

    default List<Json> children() {
        return this instanceof Array array
                ? array.elements()
                : this instanceof Members object
                        ? new ArrayList<>(object.members().values())
                        : List.of();
    }

    /** What is no array counts as an array of itself in many places. */
    default Array asArray() {
        return this instanceof Array array ? array : Array.of(this);
    }

    default boolean isScalar() {
        return this instanceof Literal || this instanceof Text;
    }

    /** Numbers are the same if their values are. */
    default boolean same(Json other) {
        if (this instanceof Literal one && other instanceof Literal two && one.isNumber() && two.isNumber()) {
            return one.equals(two) || new BigDecimal(one.text()).compareTo(new BigDecimal(two.text())) == 0;
        } else if (isScalar() || getClass() != other.getClass()) {
            return equals(other);
        } else if (this instanceof Members one
                && other instanceof Members two
                && !one.members().keySet().equals(two.members().keySet())) {
            return false;
        }
        List<Json> mine = children();
        List<Json> theirs = other.children();
        return mine.size() == theirs.size()
                && IntStream.range(0, mine.size()).allMatch(i -> mine.get(i).same(theirs.get(i)));
    }
}
