package dev.sideduck.mysql.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.text.DoubleText;
import dev.sideduck.mysql.text.NumberText;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads JSON, and writes it as MySQL does. */
public final class JsonText {
    private static final int DEEPEST = 100;
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(DEEPEST + 1)
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .build();

    private JsonText() {}

    /** Reads what MySQL or this class has written. */
    public static Json read(String text) {
        return read(text.getBytes(StandardCharsets.UTF_8));
    }

    public static Json read(byte[] json) {
        return JsonScan.read(json, 0, json.length);
    }

    /** Whether MySQL takes a text for JSON. */
    public static boolean isValid(String text) {
        String value = NumberText.withoutLeadingSpace(text);
        if (value.isEmpty() || "{[\"-0123456789tfn".indexOf(value.charAt(0)) < 0) {
            return false;
        }
        return (NumberText.isPlain(text, 15) && text.charAt(0) > '0') || parse(text) != null;
    }

    public static Json required(@Nullable Json parsed) {
        if (parsed == null) {
            throw QueryException.notSupported("text that is not valid JSON as JSON");
        }
        return parsed;
    }

    /** Null if the text is not JSON. A number that is no 64-bit integer becomes a double. */
    public static @Nullable Json parse(String text) {
        try (JsonParser in = FACTORY.createParser(text)) {
            Json value = in.nextToken() == null ? null : value(in);
            return in.nextToken() == null ? value : null;
        } catch (StreamConstraintsException e) {
            throw QueryException.notSupported("JSON that is nested this deeply or has so long a number");
        } catch (IOException e) {
            return null;
        }
    }

    private static Json value(JsonParser in) throws IOException {
        switch (in.currentToken()) {
            case START_OBJECT -> {
                Json.Members object = new Json.Members();
                while (in.nextToken() != JsonToken.END_OBJECT) {
                    String key = wellFormed(in.currentName());
                    in.nextToken();
                    object.members().put(key, value(in));
                }
                return object;
            }
            case START_ARRAY -> {
                List<Json> elements = new ArrayList<>();
                while (in.nextToken() != JsonToken.END_ARRAY) {
                    elements.add(value(in));
                }
                return new Json.Array(elements);
            }
            case VALUE_STRING -> {
                return new Json.Text(wellFormed(in.getText()));
            }
            default -> {
                return new Json.Literal(in.currentToken().isNumeric() ? number(in) : in.getText());
            }
        }
    }

    private static String wellFormed(String text) {
        for (int at = 0; at < text.length(); at += Character.charCount(text.codePointAt(at))) {
            if (Character.isSurrogate(text.charAt(at)) && Character.isBmpCodePoint(text.codePointAt(at))) {
                throw QueryException.notSupported("JSON with half of a surrogate pair");
            }
        }
        return text;
    }

    private static String number(JsonParser in) throws IOException {
        if (in.currentToken() == JsonToken.VALUE_NUMBER_INT) {
            BigInteger integer = in.getBigIntegerValue();
            if (integer.bitLength() <= (integer.signum() < 0 ? Long.SIZE - 1 : Long.SIZE)) {
                return integer.toString();
            }
        }
        // MySQL's parser is exact only where the digits and the power of ten are each exact as doubles.
        if (in.getTextLength() > 40
                || (!NumberText.isPlain(in.getText(), 15) && in.getText().matches(".*[eE].{4,}"))
                || in.getDecimalValue().precision() > 15
                || Math.abs(in.getDecimalValue().scale()) > 22) {
            throw QueryException.notSupported("reading a JSON number of more than 15 digits from text");
        }
        return ofDouble(Double.parseDouble(in.getText()));
    }

    /** Whether a number is written as a double could be. */
    public static boolean mayBeDouble(String number) {
        return ofDouble(Double.parseDouble(number)).equals(number);
    }

    public static String ofDouble(double value) {
        String text = DoubleText.of(value);
        return text.contains(".") || text.contains("e") ? text : text + ".0";
    }

    public static String write(Json value) {
        return write(value, new StringBuilder(256)).toString();
    }

    private static StringBuilder write(Json value, StringBuilder out) {
        if (value instanceof Json.Literal literal) {
            return out.append(literal.text());
        } else if (value instanceof Json.Text text) {
            return quote(text.value(), out);
        }
        Iterator<String> keys =
                value instanceof Json.Members object ? object.members().keySet().iterator() : null;
        List<Json> children = value.children();
        out.append(keys == null ? '[' : '{');
        for (int i = 0; i < children.size(); i++) {
            out.append(i == 0 ? "" : ", ");
            write(children.get(i), keys == null ? out : quote(keys.next(), out).append(": "));
        }
        return out.append(keys == null ? ']' : '}');
    }

    public static String quoted(String text) {
        return quote(text, new StringBuilder(text.length() + 2)).toString();
    }

    private static StringBuilder quote(String text, StringBuilder out) {
        out.append('"');
        int copied = 0;
        for (int i = 0; i < text.length(); i++) {
            char next = text.charAt(i);
            if (next < ' ' || next == '"' || next == '\\') {
                int named = "\"\\\b\f\n\r\t".indexOf(next);
                out.append(text, copied, i)
                        .append('\\')
                        .append(
                                named >= 0
                                        ? "\"\\bfnrt".charAt(named)
                                        : "u" + HexFormat.of().toHexDigits(next));
                copied = i + 1;
            }
        }
        return out.append(text.substring(copied)).append('"');
    }

    /** From and to UTF-8. */
    public static byte[] quoted(byte[] text) {
        byte[] quoted = new byte[text.length + 2];
        for (int i = 0; i < text.length; i++) {
            if ((text[i] & 0xE0) == 0 || text[i] == '"' || text[i] == '\\') {
                return quoted(new String(text, StandardCharsets.UTF_8)).getBytes(StandardCharsets.UTF_8);
            }
            quoted[i + 1] = text[i];
        }
        quoted[0] = '"';
        quoted[text.length + 1] = '"';
        return quoted;
    }
}
