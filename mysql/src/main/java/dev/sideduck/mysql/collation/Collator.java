package dev.sideduck.mysql.collation;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.Collation;
import java.text.Normalizer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Compares text under one collation, and tells when something cheaper gives the same answer. */
public final class Collator {
    /** The collations that have a table of weights. Their NO PAD and utf8mb3 twins share it. */
    static final List<String> TABLES = List.of(
            "utf8mb4_0900_ai_ci",
            "utf8mb4_0900_as_ci",
            "utf8mb4_0900_as_cs",
            "utf8mb4_general_ci",
            "utf8mb4_unicode_ci",
            "utf8mb4_unicode_520_ci",
            "utf8mb4_uca1400_ai_ci",
            "ascii_general_ci",
            "latin1_swedish_ci",
            "latin1_general_ci",
            "latin1_bin",
            "latin2_general_ci",
            "cp1251_general_ci");

    private static final List<String> BY_CODE_POINT = List.of("utf8mb4_bin", "utf8mb4_0900_bin", "ascii_bin");
    private static final List<String> ASCII_BY_UPPER_CASE =
            List.of("utf8mb4_general_ci", "ascii_general_ci", "latin1_swedish_ci");

    /** UCA 14 weighs these together with a neighbour, as it does the characters that NFC would compose. */
    private static final Pattern CONTRACTING =
            Pattern.compile("[lL][\\u00B7\\u0387]|[\\u0E40-\\u0E44\\u0E4D\\u0EC0-\\u0EC4"
                    + "\\u0ECD\\u0F71\\u0FB2\\u0FB3\\u19B5-\\u19BA\\uAAB5-\\uAABC]");

    private static final AtomicReferenceArray<@Nullable Collator> LOADED =
            new AtomicReferenceArray<>(2 * (TABLES.size() + 1));
    private static final int SURROGATES = 0x800;

    private final int id;
    private final String name;
    private final @Nullable Weights weights;
    private final int levels;
    private final int space;
    private final Map<Integer, Character> asciiByWeight = new HashMap<>();

    private Collator(int id) {
        this.id = id;
        name = id / 2 < TABLES.size() ? TABLES.get(id / 2) : BY_CODE_POINT.get(0);
        weights = id / 2 < TABLES.size() ? new Weights(name) : null;
        levels = name.endsWith("_as_cs") ? 3 : name.endsWith("_as_ci") ? 2 : 1;
        space = weigh(' ')[0];
        for (char c = 0; c < 0x80 && keysAsciiByLowerCase(); c++) {
            if (weigh(c).length == 1) {
                asciiByWeight.put(weigh(c)[0], Character.toLowerCase(c));
            }
        }
    }

    public static Collator of(Collation collation) {
        String name = collation.name().replace("utf8mb3", "utf8mb4").replace("_nopad_", "_");
        int table = BY_CODE_POINT.contains(name) ? TABLES.size() : TABLES.indexOf(name);
        if (table < 0) {
            throw QueryException.notSupported("the collation " + collation.name());
        }
        return byId(2L * table + (collation.padsSpaces() ? 1 : 0));
    }

    public static Collator byId(long id) {
        Collator collator = LOADED.get((int) id);
        if (collator == null) {
            collator = new Collator((int) id);
            LOADED.set((int) id, collator);
        }
        return collator;
    }

    /** Names this collator in a call to a Java function. */
    public int id() {
        return id;
    }

    public boolean padsSpaces() {
        return id % 2 == 1;
    }

    /** Whether a character equals only itself. */
    public boolean isExact() {
        return name.endsWith("_bin");
    }

    /** Whether an ASCII letter equals its other case. Apart from that, no two printable ASCII characters are equal. */
    public boolean ignoresCase() {
        return name.endsWith("_ci");
    }

    public boolean ignoresControls() {
        return Arrays.stream(weigh(1)).allMatch(weight -> weight == 0);
    }

    /** Whether {@link #equalityKey} of printable ASCII is just its lower case, less any padding. */
    public boolean keysAsciiByLowerCase() {
        return ignoresCase() && levels == 1;
    }

    public boolean sortsByCodePoint() {
        return weights == null;
    }

    public boolean sortsAsciiByUpperCase() {
        return ASCII_BY_UPPER_CASE.contains(name);
    }

    /** Whether printable ASCII in lower case sorts as under ICU's root collation, which DuckDB has built in. */
    public boolean sortsAsciiAsIcu() {
        return name.equals("utf8mb4_0900_ai_ci") || name.equals("utf8mb4_uca1400_ai_ci");
    }

    /** Whether two characters match in LIKE. */
    public boolean same(int codePoint, int other) {
        return codePoint == other || (!isExact() && Arrays.equals(weigh(codePoint), weigh(other)));
    }

    /** Text that is the same for just those texts that are equal; only where {@link #keysAsciiByLowerCase}. */
    public String equalityKey(String text) {
        StringBuilder key = new StringBuilder(text.length());
        for (int weight : weighText(text)) {
            Character ascii = asciiByWeight.get(weight);
            key.appendCodePoint(ascii != null ? ascii : codePointFor(weight + 0x80));
        }
        return key.toString();
    }

    /**
     * Text whose code points sort as the texts do. Under PAD SPACE, a text ends in endless spaces, which sort after a tab
     * and before a letter; so each space is followed by a mark that says how the next other character compares to it.
     */
    public String orderKey(String text) {
        int[] all = weighText(text);
        StringBuilder key = new StringBuilder(all.length + 2);
        int other = 0;
        for (int i = 0; i < all.length; i++) {
            key.appendCodePoint(codePointFor(all[i]));
            if (all[i] == space && padsSpaces()) {
                other = Math.max(other, i);
                while (all[other] == space) {
                    other++;
                }
                key.append(all[other] < space ? '0' : '2');
            }
        }
        return (padsSpaces() ? key.appendCodePoint(codePointFor(space)).append('1') : key).toString();
    }

    /** The weights level by level, without those of trailing padding. */
    private int[] weighText(String text) {
        if (name.contains("uca1400")
                && (CONTRACTING.matcher(text).find() || !Normalizer.isNormalized(text, Normalizer.Form.NFC))) {
            throw QueryException.notSupported("characters that " + name + " weighs together");
        }
        int[] all = new int[text.length() * levels + levels];
        int size = 0;
        for (int level = 0; level < levels; level++) {
            for (int i = 0; i < text.length(); i += Character.charCount(text.codePointAt(i))) {
                int[] own = weigh(text.codePointAt(i));
                all = size + own.length < all.length ? all : Arrays.copyOf(all, 2 * (size + own.length + levels));
                int at = 0;
                for (int weight : own) {
                    if (weight == 0 && levels > 1) {
                        at++;
                    } else if (at == level) {
                        all[size++] = weight;
                    }
                }
            }
            size += level + 1 < levels ? 1 : 0;
        }
        while (padsSpaces() && size > 0 && all[size - 1] == space) {
            size--;
        }
        return Arrays.copyOf(all, size);
    }

    private int[] weigh(int codePoint) {
        return weights != null
                ? weights.of(codePoint)
                : new int[] {codePoint < Character.MIN_SURROGATE ? codePoint : codePoint - SURROGATES};
    }

    private static int codePointFor(int weight) {
        return weight < Character.MIN_SURROGATE ? weight : weight + SURROGATES;
    }
}
