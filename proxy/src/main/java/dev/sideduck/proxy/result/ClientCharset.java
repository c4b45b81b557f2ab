package dev.sideduck.proxy.result;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The character sets that a client may use: those that Java converts exactly as MySQL does. */
public enum ClientCharset {
    UTF8MB4("UTF-8", 4, 45),
    UTF8MB3("UTF-8", 3, 33),
    ASCII("US-ASCII", 1, 11),
    LATIN1("windows-1252", 1, 8),
    LATIN2("ISO-8859-2", 1, 9),
    LATIN5("ISO-8859-9", 1, 30),
    LATIN7("ISO-8859-13", 1, 41),
    CP850("IBM850", 1, 4),
    CP852("IBM852", 1, 40),
    CP1250("windows-1250", 1, 26),
    CP1251("windows-1251", 1, 51),
    CP1257("windows-1257", 1, 59),
    KOI8R("KOI8-R", 1, 7);

    private static final Map<String, ClientCharset> BY_NAME =
            Arrays.stream(values()).collect(Collectors.toMap(ClientCharset::sqlName, Function.identity()));

    /** MySQL's latin1 is Windows-1252, whose five unused bytes stand for the control characters of those numbers. */
    private static final String LATIN1_GAPS = "\u0081\u008D\u008F\u0090\u009D";

    private final Charset java;
    private final int maxBytes;
    private final int collationId;

    ClientCharset(String javaName, int maxBytes, int collationId) {
        this.java = Charset.forName(javaName);
        this.maxBytes = maxBytes;
        this.collationId = collationId;
    }

    public static Optional<ClientCharset> named(String name) {
        String lower = name.toLowerCase(Locale.ROOT);
        return Optional.ofNullable(lower.equals("utf8") ? UTF8MB3 : BY_NAME.get(lower));
    }

    public String sqlName() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** The id of one of its collations, the same in every version. */
    public int collationId() {
        return collationId;
    }

    /** Whether a column can hold bytes that stand for no character. */
    public boolean hasUnusedBytes() {
        return this == CP1250 || this == CP1251 || this == CP1257;
    }

    int maxBytes() {
        return maxBytes;
    }

    /** A character that the set lacks becomes a question mark. */
    public byte[] encode(String text) {
        if (this == UTF8MB4) {
            return text.getBytes(StandardCharsets.UTF_8);
        }
        String basic = withoutSupplementary(text);
        byte[] bytes = basic.getBytes(java);
        for (int i = 0; this == LATIN1 && i < bytes.length; i++) {
            if (bytes[i] == '?' && LATIN1_GAPS.indexOf(basic.charAt(i)) >= 0) {
                bytes[i] = (byte) basic.charAt(i);
            }
        }
        return bytes;
    }

    /** Bytes that are no character become U+FFFD. */
    public String decode(byte[] bytes) {
        String text = new String(bytes, java);
        if (this != LATIN1) {
            return text;
        }
        char[] characters = text.toCharArray();
        for (int i = 0; i < characters.length; i++) {
            characters[i] = characters[i] == '\uFFFD' ? (char) (bytes[i] & 0xFF) : characters[i];
        }
        return new String(characters);
    }

    /** Whether {@link #decode} lost nothing in making this text of these bytes. */
    public boolean isExact(String text, byte[] bytes) {
        return text.indexOf('\uFFFD') < 0 || Arrays.equals(text.getBytes(java), bytes);
    }

    private static String withoutSupplementary(String text) {
        if (text.codePointCount(0, text.length()) == text.length()) {
            return text;
        }
        StringBuilder basic = new StringBuilder();
        text.codePoints().forEach(c -> basic.append(Character.isBmpCodePoint(c) ? (char) c : '?'));
        return basic.toString();
    }
}
