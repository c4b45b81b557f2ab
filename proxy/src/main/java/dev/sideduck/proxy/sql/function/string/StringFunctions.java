package dev.sideduck.proxy.sql.function.string;

import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.BOOLEAN;
import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.VARCHAR;
import static dev.sideduck.proxy.sql.function.SqlFunction.MANY;

import dev.sideduck.proxy.sql.RuntimeErrors;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.JavaFunction;
import dev.sideduck.proxy.sql.expr.Keys;
import dev.sideduck.proxy.sql.expr.Kind;
import dev.sideduck.proxy.sql.expr.Literals;
import dev.sideduck.proxy.sql.expr.Sql;
import dev.sideduck.proxy.sql.expr.Strings;
import dev.sideduck.proxy.sql.expr.Types;
import dev.sideduck.proxy.sql.expr.Widths;
import dev.sideduck.proxy.sql.function.Call;
import dev.sideduck.proxy.sql.function.Family;
import dev.sideduck.proxy.sql.function.SqlFunction;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Functions that measure, join, cut and pad strings. */
public final class StringFunctions {
    private static final JavaFunction REVERSE =
            JavaFunction.of("reverse", VARCHAR, List.of(VARCHAR), in -> reversed(in.bytes(0)));
    private static final JavaFunction TRIM = JavaFunction.of(
            "trim",
            VARCHAR,
            List.of(VARCHAR, VARCHAR, BOOLEAN, BOOLEAN),
            in -> trim(in.text(0), in.text(1), in.bool(2), in.bool(3)));
    private static final JavaFunction QUOTE =
            JavaFunction.of("quote", VARCHAR, List.of(VARCHAR), in -> quoted(in.bytes(0)));

    public static final Family FAMILY = new Family(
            "Strings",
            List.of(
                    SqlFunction.of("CONCAT", 1, MANY, StringFunctions::concat),
                    SqlFunction.of("CONCAT_WS", 2, MANY, StringFunctions::concatWithSeparator),
                    SqlFunction.of("LENGTH, OCTET_LENGTH", 1, 1, call -> measure(call, bytes(call.string(0)))),
                    SqlFunction.of("BIT_LENGTH", 1, 1, call -> measure(call, Sql.infix(bytes(call.string(0)), "*", 8))),
                    SqlFunction.of("CHAR_LENGTH, CHARACTER_LENGTH", 1, 1, StringFunctions::characters),
                    SqlFunction.of("UPPER, UCASE", 1, 1, call -> LetterCase.change(call, true))
                            .limitedBy(LetterCase.LIMITS),
                    SqlFunction.of("LOWER, LCASE", 1, 1, call -> LetterCase.change(call, false))
                            .limitedBy(LetterCase.LIMITS),
                    SqlFunction.of("LEFT, RIGHT", 2, 2, StringFunctions::end).unreserved(),
                    SqlFunction.of("SUBSTRING, SUBSTR, MID", 2, 3, StringFunctions::substring)
                            .unreserved(),
                    SqlFunction.of("TRIM", 1, 2, call -> trim(call, call.words().get(0))),
                    SqlFunction.of("LTRIM", 1, 1, call -> trim(call, "LEADING")),
                    SqlFunction.of("RTRIM", 1, 1, call -> trim(call, "TRAILING")),
                    SqlFunction.of("REPLACE", 3, 3, StringFunctions::replace).unreserved(),
                    SqlFunction.of("INSERT", 4, 4, StringFunctions::insert),
                    SqlFunction.of("LPAD, RPAD", 3, 3, StringFunctions::pad)
                            .unreserved()
                            .limitedBy("Not with empty padding."),
                    SqlFunction.of("REPEAT", 2, 2, StringFunctions::repeat).unreserved(),
                    SqlFunction.of(
                            "SPACE",
                            1,
                            1,
                            call -> call.apply(
                                    "REPEAT", Literals.text(" ", call.settings().collation()), call.argument(0))),
                    SqlFunction.of("REVERSE", 1, 1, StringFunctions::reverse),
                    SqlFunction.of("QUOTE", 1, 1, StringFunctions::quote).limitedBy("Not of binary strings."),
                    SqlFunction.of("EXPORT_SET", 3, 5, Selections::exportSet).unreserved(),
                    SqlFunction.of("SOUNDEX", 1, 1, Soundex::apply).limitedBy("Also written `a SOUNDS LIKE b`."),
                    SqlFunction.of("ELT", 2, MANY, Selections::element).unreserved(),
                    SqlFunction.of("MAKE_SET", 2, Long.SIZE, Selections::makeSet)),
            List.of(LetterCase.CHANGE, Soundex.CODE, Selections.EXPORT_SET, REVERSE, TRIM, QUOTE));

    private StringFunctions() {}

    private static Expr concat(Call call) {
        Texts texts = Texts.from(call, 0);
        List<String> constants = IntStream.range(0, call.size())
                .mapToObj(texts::constant)
                .filter(Objects::nonNull)
                .toList();
        if (constants.size() == call.size()) {
            return texts.constantResult(String.join("", constants), texts.totalLength());
        }
        return texts.common().result(Sql.concatenate(texts.strings()), texts.totalLength(), true);
    }

    private static Expr concatWithSeparator(Call call) {
        Texts texts = Texts.from(call, 0);
        return texts.result(
                Sql.call("concat_ws", texts.allSql().toArray()),
                texts.totalLength() + texts.length(0) * (call.size() - 3));
    }

    private static String bytes(Expr string) {
        return string.collation().charset().startsWith("utf8")
                ? Sql.call("strlen", string)
                : string.kind() == Kind.TEXT && Types.bytesPerCharacter(string.collation()) == 1
                        ? Sql.call("length", string)
                        : Sql.call("octet_length", Strings.toBytes(string));
    }

    private static Expr characters(Call call) {
        Expr string = call.string(0);
        return measure(call, Sql.call(string.kind() == Kind.BYTES ? "octet_length" : "length", string));
    }

    private static Expr measure(Call call, String sql) {
        return Expr.of(sql, Types.bigint(10), call.anyNullable());
    }

    private static Expr end(Call call) {
        Texts texts = Texts.of(call, 0);
        Expr count = Texts.count(call, 1);
        if (call.name().equals("LEFT") && isShortBinary(texts) && count.constant() != null) {
            return slice(texts, 1, Texts.known(count, 0));
        }
        return part(texts, Literals.integer(1), count, v -> Sql.call(call.name(), v.get(0), v.get(2)));
    }

    /** A part of a string, which {@code cut} makes of that string, a position and a count that is not negative. */
    private static Expr part(Texts texts, Expr start, Expr count, Function<List<String>, String> cut) {
        long length = Math.min(texts.length(0), Texts.known(count, Long.MAX_VALUE));
        Expr string = texts.strings().get(0);
        String sql = Sql.letAll(
                List.of(texts.text(0), start, notNegative(count)),
                v -> 4 * length <= Widths.SHORT
                        ? cut.apply(v)
                        : Widths.reserved(
                                Sql.call(
                                        "least",
                                        Sql.call("coalesce", Sql.call("strlen", v.get(0)), 0),
                                        Sql.cast(v.get(2), "BIGINT") + " * 4"),
                                cut.apply(v),
                                List.of(string),
                                v.subList(1, 3)));
        return texts.result(sql, length);
    }

    private static boolean isShortBinary(Texts texts) {
        return texts.strings().get(0).kind() == Kind.BYTES && texts.length(0) <= Widths.SHORT;
    }

    private static Expr slice(Texts texts, long start, long count) {
        return texts.common()
                .result(
                        Sql.call("array_slice", Sql.cast(texts.strings().get(0), "BLOB"), start, start + count - 1),
                        Math.min(texts.length(0), count),
                        true);
    }

    private static Expr notNegative(Expr count) {
        return count.constant() != null
                ? Literals.integer(Texts.known(count, 0))
                : count.withSql(Sql.let(count, n -> Sql.when(n + " < 0", 0, n)));
    }

    private static Expr substring(Call call) {
        Texts texts = Texts.of(call, 0);
        Expr start = Texts.count(call, 1);
        Expr count = call.size() > 2 ? Texts.count(call, 2) : Literals.integer(Integer.MAX_VALUE);
        if (isShortBinary(texts) && Texts.known(start, 0) > 0 && count.constant() != null) {
            return slice(texts, Texts.known(start, 0), Texts.known(count, 0));
        }
        return part(texts, start, count, v -> {
            String outside = v.get(1) + " = 0 OR " + v.get(1) + " + length(" + v.get(0) + ") < 0";
            return Sql.call(
                    "substring",
                    v.get(0),
                    v.get(1),
                    Texts.known(start, 0) > 0 ? v.get(2) : Sql.infix(v.get(2), "*", Sql.when(outside, 0, 1)));
        });
    }

    private static Expr trim(Call call, String side) {
        Texts texts = call.size() == 1 ? Texts.of(call, 0) : Texts.of(call, 0, 1);
        String removed = call.size() == 1 ? " " : texts.constant(1);
        boolean leading = !side.equals("TRAILING");
        boolean trailing = !side.equals("LEADING");
        String sql = removed != null && removed.length() == 1
                ? Keys.trimmed(texts.text(0), leading && trailing ? "trim" : leading ? "ltrim" : "rtrim", removed)
                : Sql.let(
                        texts.text(0),
                        texts.text(1),
                        (text, end) -> Sql.when(
                                "NOT (" + Sql.call("starts_with", text, end) + " OR " + Sql.call("ends_with", text, end)
                                        + ")",
                                text,
                                TRIM.call(text, end, leading, trailing)));
        return texts.result(sql, texts.length(0));
    }

    private static String trim(String text, String removed, boolean leading, boolean trailing) {
        int start = 0;
        int end = text.length();
        int step = removed.length();
        while (step > 0 && leading && text.startsWith(removed, start)) {
            start += step;
        }
        while (step > 0 && trailing && end - step >= start && text.startsWith(removed, end - step)) {
            end -= step;
        }
        return text.substring(start, end);
    }

    private static Expr replace(Call call) {
        Texts texts = Texts.of(call, 0, 1, 2);
        long growth = Math.max(1, Math.min(texts.length(2), Texts.LONGEST));
        Expr result = texts.result(Sql.call("replace", texts.allSql().toArray()), texts.length(0) * growth);
        if (result.width() <= Widths.SHORT) {
            return result;
        }
        // Counting the matches takes a copy too, so it is done only where the text could grow much.
        String sql = Sql.letAll(List.of(texts.text(0), texts.text(1), texts.text(2)), v -> {
            String bytes =
                    "(strlen(%1$s) * greatest(1, strlen(%3$s) / greatest(1, strlen(%2$s))))".formatted(v.toArray());
            String exact =
                    "(strlen(%1$s) + (strlen(%1$s) - strlen(replace(%4$s, %2$s, ''))) / greatest(1, strlen(%2$s)) * strlen(%3$s))"
                            .formatted(
                                    v.get(0),
                                    v.get(1),
                                    v.get(2),
                                    Widths.reserved(Sql.call("strlen", v.get(0)), v.get(0), call.arguments(), v));
            return Sql.let(
                    Sql.when(bytes + " <= 2 * strlen(" + v.get(0) + ") + " + Widths.SHORT, bytes, exact),
                    size -> Sql.call(
                            "replace",
                            Sql.unless(
                                    size + " > " + call.settings().maxAllowedPacket(),
                                    "REPLACE with a result near max_allowed_packet",
                                    Widths.reserved(size, "(" + v.get(0) + ")", call.arguments(), v)),
                            v.get(1),
                            v.get(2)));
        });
        return texts.result(sql, texts.length(0) * growth);
    }

    private static Expr insert(Call call) {
        Texts texts = Texts.of(call, 0, 3);
        List<Object> values = List.of(texts.sql(0), Texts.count(call, 1), Texts.count(call, 2), texts.sql(1));
        // Some versions hold the position against the length in bytes, and so append where it is just past the end.
        String sql = Sql.letAll(values, v -> """
                CASE WHEN %2$s IS NULL OR %3$s IS NULL OR %4$s IS NULL THEN NULL \
                WHEN %2$s = length(%1$s) + 1 AND strlen(%1$s) >= %2$s THEN %5$s \
                WHEN %2$s < 1 OR %2$s > length(%1$s) THEN %1$s \
                ELSE left(%1$s, %2$s - 1) || %4$s || CASE WHEN %3$s < 0 THEN '' ELSE substring(%1$s, CAST(%2$s AS BIGINT) + %3$s) END END\
                """.formatted(
                        v.get(0),
                        v.get(1),
                        v.get(2),
                        v.get(3),
                        RuntimeErrors.refuse("INSERT at the end of text that is not ASCII")));
        return texts.result(sql, texts.totalLength());
    }

    private static Expr pad(Call call) {
        Texts texts = Texts.of(call, 0, 2);
        Expr count = Texts.count(call, 1);
        int perCharacter = Types.bytesPerCharacter(texts.common().collation());
        String sql = Sql.letAll(List.of(texts.text(0), count, texts.text(1)), v -> {
            String characters = Sql.cast(v.get(1), "BIGINT");
            String allowed = withinPacket(
                    call,
                    Sql.infix(characters, "*", perCharacter),
                    Sql.infix(characters, "*", texts.common().ascii() ? 1 : 4),
                    Sql.when(v.get(1) + " >= 0", v.get(1)),
                    v);
            return Sql.unless(
                    "%3$s = '' AND %2$s > length(%1$s)".formatted(v.toArray()),
                    call.name() + " with empty padding",
                    Sql.call(
                            call.name(),
                            v.get(0),
                            Sql.cast(
                                    Texts.known(count, Long.MAX_VALUE) <= Widths.SHORT / 4
                                            ? Sql.when(v.get(1) + " >= 0", v.get(1))
                                            : allowed,
                                    "INTEGER"),
                            v.get(2)));
        });
        return texts.result(sql, Texts.known(count, Texts.LONGEST));
    }

    private static Expr repeat(Call call) {
        Texts texts = Texts.of(call, 0);
        Expr count = Texts.count(call, 1);
        boolean utf8 = texts.common().collation().charset().startsWith("utf8");
        String sql = Sql.let(texts.text(0), notNegative(count), (text, times) -> {
            String bytes = Sql.infix(Sql.call("strlen", text), "*", times);
            String inMySql = utf8 ? bytes : Sql.infix(Sql.call("length", text), "*", times);
            return Sql.call(
                    "repeat",
                    text,
                    withinPacket(
                            call,
                            inMySql,
                            bytes,
                            Sql.when(text + " = '' AND " + times + " > 0", 0, times),
                            List.of(text, times)));
        });
        return texts.result(sql, texts.length(0) * Texts.known(count, Texts.LONGEST));
    }

    /**
     * A count, or NULL where the result would pass {@code max_allowed_packet}, as in MySQL. The check is in the argument,
     * because DuckDB computes a call of constants even in a branch that is never taken.
     */
    private static String withinPacket(
            Call call, String bytesInMySql, String bytes, String count, List<String> inputs) {
        return Sql.when(
                bytesInMySql + " <= " + call.settings().maxAllowedPacket(),
                Widths.reserved(bytes, count, call.arguments(), inputs));
    }

    private static Expr reverse(Call call) {
        Texts texts = Texts.of(call, 0);
        return texts.result(
                texts.common().ascii() ? Sql.call("reverse", texts.sql(0)) : REVERSE.call(texts.sql(0)),
                texts.length(0));
    }

    private static byte[] reversed(byte[] text) {
        byte[] reversed = new byte[text.length];
        for (int start = 0, end = 1; start < text.length; start = end++) {
            while (end < text.length && (text[end] & 0xC0) == 0x80) {
                end++;
            }
            for (int i = start; i < end; i++) {
                reversed[text.length - end + i - start] = text[i];
            }
        }
        return reversed;
    }

    private static Expr quote(Call call) {
        Texts texts = Texts.of(call, 0);
        if (texts.common().isBinary()) {
            throw call.refusal("of a binary string or of NULL");
        }
        return texts.result(Sql.call("coalesce", QUOTE.call(texts.sql(0)), "'NULL'"), 2 * texts.length(0) + 4);
    }

    private static byte[] quoted(byte[] text) {
        byte[] quoted = new byte[2 * text.length + 2];
        int size = 1;
        for (byte next : text) {
            if (next == '\\' || next == '\'' || next == 0 || next == '\032') {
                quoted[size++] = '\\';
            }
            quoted[size++] = next == 0 ? (byte) '0' : next == '\032' ? (byte) 'Z' : next;
        }
        quoted[0] = '\'';
        quoted[size] = '\'';
        return Arrays.copyOf(quoted, size + 1);
    }
}
