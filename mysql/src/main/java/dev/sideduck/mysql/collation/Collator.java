package dev.sideduck.mysql.collation;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.Collation;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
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

    /** Filled without a lock: a collator has only final fields, and making one twice is harmless. */
    private static final @Nullable Collator[] LOADED = new Collator[2 * (TABLES.size() + 1)];

    private static final int EQUALITY = 3;

    /** Stands for the {@link #piece} of a character that needs a closer look. */
    private static final long RARE = -1;

    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private final int id;
    private final String name;
    private final @Nullable Weights weights;
    private final int levels;
    private final int space;
    private final OrderCodes codes;
    /** The lower-case ASCII character that has a weight, plus one. */
    private final byte[] asciiByWeight = new byte[1 << 16];

    /** Filled without a lock as characters come up: a page is immutable, and making one twice is harmless. */
    private final @Nullable Page[] pages = new Page[(Character.MAX_CODE_POINT >> 8) + 1];

    private final Map<String, Long> identities = new ConcurrentHashMap<>();
    private final AtomicInteger lastIdentity = new AtomicInteger();
    private final boolean contracts;

    /**
     * The weights of 256 characters, one after another, the {@link #identity} of each, and what each adds to a key: for
     * every level of {@link #orderKey}, and then for {@link #equalityKey}.
     */
    private static final class Page {
        final int[] starts = new int[257];
        final long[] identities = new long[256];
        final long[] pieces = new long[4 * 256];
        final int[] weights;

        Page(Collator collator, int first) {
            IntStream.Builder all = IntStream.builder();
            for (int i = 0; i < identities.length; i++) {
                int[] own = collator.weigh(first + i);
                Arrays.stream(own).forEach(all);
                starts[i + 1] = starts[i] + own.length;
                for (int level = 0; level < collator.levels; level++) {
                    pieces[level << 8 | i] = collator.piece(Weights.atLevel(own, level, collator.levels), level);
                }
                pieces[EQUALITY << 8 | i] = collator.keysAsciiByLowerCase() ? collator.piece(own, EQUALITY) : RARE;
                identities[i] = collator.isExact() ? first + i : collator.identify(own);
            }
            weights = all.build().toArray();
        }
    }

    private Collator(int id) {
        this.id = id;
        name = id / 2 < TABLES.size() ? TABLES.get(id / 2) : BY_CODE_POINT.get(0);
        weights = id / 2 < TABLES.size() ? new Weights(name) : null;
        levels = name.endsWith("_as_cs") ? 3 : name.endsWith("_as_ci") ? 2 : 1;
        contracts = name.contains("uca1400");
        space = weigh(' ')[0];
        codes = new OrderCodes(c -> weigh(c)[0]);
        for (char c = 0; c < 0x80 && keysAsciiByLowerCase(); c++) {
            if (weigh(c).length == 1) {
                asciiByWeight[weigh(c)[0]] = (byte) (Character.toLowerCase(c) + 1);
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
        Collator collator = LOADED[(int) id];
        if (collator == null) {
            collator = new Collator((int) id);
            LOADED[(int) id] = collator;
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

    /** Where the next character with this {@link #identity} is, or the end. */
    int indexOf(byte[] text, int from, long identity) {
        long[] latin = page(0).identities;
        int at = from;
        while (at < text.length && (text[at] >= 0 ? latin[text[at]] : identity(Utf8.read(text, at))) != identity) {
            at += Utf8.length(text[at]);
        }
        return at;
    }

    /** Two characters match in LIKE if this is the same for both. */
    public long identity(int codePoint) {
        return page(codePoint).identities[codePoint & 0xFF];
    }

    /** Most characters have at most three weights of 16 bits, which are their own identity. */
    private long identify(int[] own) {
        if (own.length > 3) {
            return identities.computeIfAbsent(Arrays.toString(own), rare -> (long) lastIdentity.incrementAndGet());
        }
        long packed = 1L + own.length;
        for (int i = 0; i < 3; i++) {
            packed = packed << 16 | (i < own.length ? own[i] : 0);
        }
        return packed;
    }

    private Page page(int codePoint) {
        Page page = pages[codePoint >> 8];
        if (page == null) {
            page = new Page(this, codePoint & ~0xFF);
            pages[codePoint >> 8] = page;
        }
        return page;
    }

    /** Text that is the same for just those texts that are equal; only where {@link #keysAsciiByLowerCase}. */
    public String equalityKey(String text) {
        return new String(equalityKey(text.getBytes(StandardCharsets.UTF_8)), StandardCharsets.UTF_8);
    }

    /** As above, from and to UTF-8. */
    public byte[] equalityKey(byte[] text) {
        byte[] joined = joinPieces(text, EQUALITY, EQUALITY + 1);
        if (joined != null) {
            return joined;
        }
        int[] all = weighText(text);
        byte[] key = new byte[4 * all[0]];
        int size = 0;
        for (int i = 1; i <= all[0]; i++) {
            size = Utf8.write(equalityCodePoint(all[i]), key, size);
        }
        return Arrays.copyOf(key, size);
    }

    /**
     * Text whose code points sort as the texts do. Under PAD SPACE, a text ends in endless spaces, which sort after a tab
     * and before a letter; so each space is followed by a mark that says how the next other character compares to it.
     */
    public String orderKey(String text) {
        return new String(orderKey(text.getBytes(StandardCharsets.UTF_8)), StandardCharsets.UTF_8);
    }

    /** As above, from and to UTF-8, whose bytes sort in the same way. */
    public byte[] orderKey(byte[] text) {
        byte[] joined = joinPieces(text, 0, levels);
        return joined != null ? joined : weighedOrderKey(text);
    }

    private byte[] weighedOrderKey(byte[] text) {
        int[] all = weighText(text);
        byte[] key = new byte[5 * all[0] + 4];
        int size = 0;
        int other = 0;
        for (int i = 1, level = 0; i <= all[0]; i++) {
            level += levels > 1 && all[i] == 0 ? 1 : 0;
            size = codes.write(all[i], level, key, size);
            if (all[i] == space && padsSpaces()) {
                other = Math.max(other, i);
                while (all[other] == space) {
                    other++;
                }
                key[size++] = (byte) (all[other] < space ? '0' : '2');
            }
        }
        return Arrays.copyOf(key, padsSpaces() ? Utf8.write('1', key, codes.write(space, 0, key, size)) : size);
    }

    private int equalityCodePoint(int weight) {
        int ascii = (asciiByWeight[weight] & 0xFF) - 1;
        return ascii >= 0 ? ascii : OrderCodes.codePointFor(weight + 0x80);
    }

    /** Up to seven bytes of a key, with their count above them. It takes a padding space to be followed by a greater weight. */
    private long piece(int[] own, int level) {
        byte[] bytes = new byte[6 * own.length + Long.BYTES];
        int size = 0;
        for (int weight : own) {
            if (padsSpaces() && weight <= space && (own.length > 1 || weight < space)) {
                return RARE;
            }
            size = level == EQUALITY
                    ? Utf8.write(equalityCodePoint(weight), bytes, size)
                    : codes.write(weight, level, bytes, size);
            size = padsSpaces() && weight == space && level != EQUALITY ? Utf8.write('2', bytes, size) : size;
        }
        return size < Long.BYTES ? (long) WORDS.get(bytes, 0) | (long) size << 56 : RARE;
    }

    /** The quick way to a key, which is null if the text has a rare character. */
    private byte @Nullable [] joinPieces(byte[] text, int first, int end) {
        if (contracts) {
            Contractions.refuse(text, name);
        }
        long[] latin = page(0).pieces;
        long padding = padsSpaces() ? latin[first << 8 | ' '] : RARE;
        byte[] key = new byte[(end - first + 1) * text.length + 2 * Long.BYTES];
        int size = 0;
        int unpadded = 0;
        for (int level = first; level < end; level++) {
            size += level > first ? 1 : 0;
            unpadded = size;
            for (int at = 0; at < text.length; ) {
                long piece;
                if (text[at] >= 0) {
                    piece = latin[level << 8 | text[at++]];
                } else {
                    int codePoint = Utf8.read(text, at);
                    piece = page(codePoint).pieces[level << 8 | (codePoint & 0xFF)];
                    at += Utf8.length(text[at]);
                }
                if (piece == RARE) {
                    return null;
                }
                key = size + 2 * Long.BYTES <= key.length ? key : Arrays.copyOf(key, 2 * key.length);
                WORDS.set(key, size, piece & ~(0xFFL << 56));
                size += (int) (piece >>> 56);
                unpadded = piece == padding || piece == 0 ? unpadded : size;
            }
        }
        return Arrays.copyOf(
                key,
                padsSpaces() && first != EQUALITY
                        ? Utf8.write('1', key, codes.write(space, 0, key, unpadded))
                        : unpadded);
    }

    /** The sign of how a text compares to the one that has this {@link #orderKey}. Mostly the first characters decide. */
    public int compare(byte[] text, byte[] key) {
        int sign = compareStart(text, key);
        return sign != 0 ? sign : Integer.signum(Arrays.compareUnsigned(orderKey(text), key));
    }

    /** That sign for every text that starts with these bytes, or 0 if they do not decide it. */
    public int compareStart(byte[] text, byte[] key) {
        int size = 0;
        long padding = padsSpaces() ? page(0).pieces[' '] : RARE;
        for (int at = 0;
                !contracts && at < text.length && at + Utf8.length(text[at]) <= text.length;
                at += Utf8.length(text[at])) {
            int codePoint = Utf8.read(text, at);
            long piece = page(codePoint).pieces[codePoint & 0xFF];
            int count = piece == RARE ? 0 : (int) (piece >>> 56);
            int same = 0;
            while (same < count && size < key.length && (byte) (piece >>> (Byte.SIZE * same)) == key[size]) {
                same++;
                size++;
            }
            if (piece == RARE || (same < count && piece == padding)) {
                break;
            } else if (same < count) {
                return size == key.length || (piece >>> (Byte.SIZE * same) & 0xFF) > (key[size] & 0xFF) ? 1 : -1;
            }
        }
        return 0;
    }

    /** How many bytes a character adds to an {@link #equalityKey}. */
    public int keyLength(int codePoint) {
        long piece = page(codePoint).pieces[EQUALITY << 8 | (codePoint & 0xFF)];
        return piece != RARE
                ? (int) (piece >>> 56)
                : equalityKey((Character.toString(codePoint) + '.').getBytes(StandardCharsets.UTF_8)).length - 1;
    }

    /** How many weights there are, and then those weights, level by level and without those of trailing padding. */
    private int[] weighText(byte[] text) {

        int[] all = new int[(text.length + 1) * levels + 1];
        int size = 1;
        for (int level = 0; level < levels; level++) {
            for (int at = 0; at < text.length; at += Utf8.length(text[at])) {
                int codePoint = Utf8.read(text, at);
                Page page = page(codePoint);
                int first = page.starts[codePoint & 0xFF];
                int end = page.starts[(codePoint & 0xFF) + 1];
                all = size + end - first < all.length ? all : Arrays.copyOf(all, 2 * (size + end - first + levels));
                for (int i = first, own = 0; i < end; i++) {
                    if (page.weights[i] == 0 && levels > 1) {
                        own++;
                    } else if (own == level) {
                        all[size++] = page.weights[i];
                    }
                }
            }
            size += level + 1 < levels ? 1 : 0;
        }
        while (padsSpaces() && size > 1 && all[size - 1] == space) {
            size--;
        }
        all[0] = size - 1;
        return all;
    }

    private int[] weigh(int codePoint) {
        return weights != null
                ? weights.of(codePoint)
                : new int[] {codePoint < Character.MIN_SURROGATE ? codePoint : codePoint - OrderCodes.SURROGATES};
    }
}
