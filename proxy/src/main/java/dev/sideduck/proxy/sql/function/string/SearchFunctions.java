package dev.sideduck.proxy.sql.function.string;

import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.BIGINT;
import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.BOOLEAN;
import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.VARCHAR;
import static dev.sideduck.proxy.sql.function.SqlFunction.MANY;

import dev.sideduck.mysql.collation.Collator;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.proxy.sql.RuntimeErrors;
import dev.sideduck.proxy.sql.Settings;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.proxy.sql.expr.Arguments;
import dev.sideduck.proxy.sql.expr.Comparison;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.JavaFunction;
import dev.sideduck.proxy.sql.expr.Kind;
import dev.sideduck.proxy.sql.expr.Numbers;
import dev.sideduck.proxy.sql.expr.Quirk;
import dev.sideduck.proxy.sql.expr.Sql;
import dev.sideduck.proxy.sql.expr.Strings;
import dev.sideduck.proxy.sql.expr.Types;
import dev.sideduck.proxy.sql.function.Call;
import dev.sideduck.proxy.sql.function.Family;
import dev.sideduck.proxy.sql.function.SqlFunction;
import dev.sideduck.replicator.DuckSql;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Functions that look for one string in another. */
public final class SearchFunctions {
    private static final JavaFunction LOCATE =
            JavaFunction.of("locate", BIGINT, List.of(VARCHAR, VARCHAR, BIGINT, BOOLEAN), SearchFunctions::locate);
    private static final JavaFunction FIND_IN_SET = JavaFunction.of(
            "find_in_set",
            BIGINT,
            List.of(VARCHAR, VARCHAR, BIGINT),
            in -> findInSet(
                    in.bytes(0),
                    in.parsed(1, Member.class, sought -> new Member(sought, Collator.byId(in.integer(2))))));
    private static final JavaFunction SUBSTRING_INDEX = JavaFunction.of(
                    "substring_index", VARCHAR, List.of(VARCHAR, VARCHAR, BIGINT, BIGINT), in -> {
                        byte[] delimiter = in.parsed(1, byte[].class, text -> text.getBytes(StandardCharsets.UTF_8));
                        byte[] part = substringIndex(in.bytes(0), delimiter, in.integer(2));
                        return in.integer(3) == 0 ? part : substringIndex(part, delimiter, in.integer(3));
                    })
            .streaming();

    public static final Family FAMILY = new Family(
            "Searching in strings",
            List.of(
                    SqlFunction.of("LOCATE", 2, 3, call -> locate(call, 1, 0))
                            .limitedBy("Also written `POSITION(a IN b)`."),
                    SqlFunction.of("INSTR", 2, 2, call -> locate(call, 0, 1)),
                    SqlFunction.of("SUBSTRING_INDEX", 3, 3, SearchFunctions::substringIndex),
                    SqlFunction.of("FIND_IN_SET", 2, 2, SearchFunctions::findInSet),
                    SqlFunction.of("FIELD", 2, MANY, SearchFunctions::field),
                    SqlFunction.of("STRCMP", 2, 2, SearchFunctions::compare)),
            List.of(LOCATE, FIND_IN_SET, SUBSTRING_INDEX));

    private SearchFunctions() {}

    /** What FIND_IN_SET looks for. Padding does not count there, which a mark at the end sees to. */
    private record Member(Collator collator, byte[] key, String markedKey) {
        Member(String text, Collator collator) {
            this(collator, collator.orderKey(text.getBytes(StandardCharsets.UTF_8)), collator.orderKey(text + '.'));
        }

        boolean matches(byte[] text) {
            return collator.compare(text, key) == 0
                    && (!collator.padsSpaces()
                            || collator.orderKey(new String(text, StandardCharsets.UTF_8) + '.')
                                    .equals(markedKey));
        }
    }

    private static Expr locate(Call call, int haystack, int needle) {
        Texts texts = Texts.of(call, haystack, needle);
        String sql = call.size() == 2
                ? position(call.settings(), texts, texts.sql(0), texts.sql(1))
                : Sql.letAll(List.of(texts.sql(0), texts.sql(1), Texts.count(call, 2)), v -> {
                    String start = v.get(2);
                    String found = position(call.settings(), texts, Sql.call("substring", v.get(0), start), v.get(1));
                    return Sql.let(
                            found,
                            at -> Sql.when(
                                    at + " IS NULL",
                                    "NULL",
                                    v.get(1) + " = '' AND " + start + " > length(" + v.get(0) + ") + 1 AND strlen("
                                            + v.get(0) + ") > length(" + v.get(0) + ")",
                                    RuntimeErrors.refuse("LOCATE of an empty string beyond the end"),
                                    at + " = 0 OR " + start + " < 1 OR " + start + " > length(" + v.get(0) + ") + 1",
                                    0,
                                    at + " + " + start + " - 1"));
                });
        return Expr.of(sql, Types.bigint(11), call.anyNullable());
    }

    private static String position(Settings settings, Texts texts, String haystack, String needle) {
        Strings.checkSettled(texts.common().coercibility());
        Collation collation = texts.common().collation();
        if (texts.common().isBinary() || Collator.of(collation).isExact()) {
            return Sql.call("instr", haystack, needle);
        }
        Collator collator = Collator.of(collation);
        return byAsciiOrInJava(
                texts,
                1,
                haystack,
                needle,
                (text, sought) -> Sql.call("instr", text, sought),
                (text, sought) -> LOCATE.call(
                        text,
                        sought,
                        collator.id(),
                        !collation.charset().startsWith("utf8")
                                || (!settings.mariaDb() && settings.version() >= 90700)));
    }

    /** Takes the plain way for the rows in which both strings are printable ASCII. */
    private static String byAsciiOrInJava(
            Texts texts,
            int soughtIndex,
            String text,
            String sought,
            BinaryOperator<String> plain,
            BinaryOperator<String> exact) {
        Strings.checkSettled(texts.common().coercibility());
        boolean folds = Collator.of(texts.common().collation()).ignoresCase();
        BinaryOperator<String> ascii =
                folds ? (a, b) -> plain.apply(Sql.call("lower", a), Sql.call("lower", b)) : plain;
        if (texts.common().ascii()) {
            return ascii.apply(text, sought);
        }
        return texts.strings().get(soughtIndex).ascii()
                        && !Collator.of(texts.common().collation()).keysAsciiByLowerCase()
                ? Sql.let(
                        text,
                        sought,
                        (a, b) -> Sql.when(
                                Sql.call("regexp_full_match", a, "'[ -~]*'"), ascii.apply(a, b), exact.apply(a, b)))
                : exact.apply(text, sought);
    }

    /**
     * Recent versions find the needle's weights at the start of any character. Older ones need a stretch of as many bytes as
     * the needle has, so for those any other first match is refused.
     */
    private static long locate(Arguments in) {
        Collator collator = Collator.byId(in.integer(2));
        String needle = in.text(1);
        if (!collator.keysAsciiByLowerCase()) {
            throw QueryException.notSupported("LOCATE or INSTR beyond ASCII under an accent-sensitive collation");
        }
        byte[] weights = weights(in.bytes(0), collator);
        byte[] sought = in.parsed(1, byte[].class, text -> weights(text.getBytes(StandardCharsets.UTF_8), collator));
        if (sought.length == 0 && !needle.isEmpty()) {
            throw QueryException.notSupported("LOCATE or INSTR of characters that have no weight");
        } else if (needle.isEmpty() || indexOf(weights, sought, 0) < 0) {
            return needle.isEmpty() ? 1 : 0;
        }
        String text = in.text(0);
        int passed = 0;
        for (int at = 0, position = 1;
                at < text.length();
                at += Character.charCount(text.codePointAt(at)), position++) {
            if (startsWith(weights, sought, passed)) {
                if (!in.bool(3) && !text.startsWith(needle, at)) {
                    int length =
                            Math.min(text.codePointCount(at, text.length()), needle.codePointCount(0, needle.length()));
                    byte[] match = text.substring(at, text.offsetByCodePoints(at, length))
                            .getBytes(StandardCharsets.UTF_8);
                    if (match.length != in.bytes(1).length || !Arrays.equals(weights(match, collator), sought)) {
                        throw QueryException.notSupported(
                                "LOCATE or INSTR where the match is spelt with other letters");
                    }
                }
                return position;
            }
            passed += collator.keyLength(text.codePointAt(at));
        }
        return 0;
    }

    /** With those of trailing spaces. */
    private static byte[] weights(byte[] text, Collator collator) {
        if (!collator.padsSpaces()) {
            return collator.equalityKey(text);
        }
        byte[] marked = Arrays.copyOf(text, text.length + 1);
        marked[text.length] = '.';
        byte[] key = collator.equalityKey(marked);
        return Arrays.copyOf(key, key.length - 1);
    }

    private static int indexOf(byte[] text, byte[] sought, int from) {
        for (int at = from; at < text.length; at++) {
            if (text[at] == sought[0] && startsWith(text, sought, at)) {
                return at;
            }
        }
        return -1;
    }

    private static boolean startsWith(byte[] text, byte[] sought, int at) {
        int same = 0;
        while (same < sought.length && at + same < text.length && text[at + same] == sought[same]) {
            same++;
        }
        return same == sought.length;
    }

    /** The usual way to the nth part is one call within another, which here makes one call. */
    private static Expr substringIndex(Call call) {
        Texts texts = Texts.of(call, 0, 1);
        Expr count = Texts.count(call, 2);
        if (call.argument(0).calls(Set.of("SUBSTRING_INDEX"))
                && call.argument(0).isScalar()
                && texts.constant(1) != null
                && count.constant() instanceof Value.Int number
                && number.value().signum() != 0) {
            Call inner = call.withArguments(call.argument(0).term().arguments());
            Texts whole = Texts.of(inner, 0, 1);
            if (Objects.equals(whole.constant(1), texts.constant(1))) {
                return texts.result(
                        SUBSTRING_INDEX.call(whole.sql(0), texts.sql(1), Texts.count(inner, 2), count),
                        texts.length(0));
            }
        }
        return texts.result(SUBSTRING_INDEX.call(texts.sql(0), texts.sql(1), count, 0), texts.length(0));
    }

    private static byte[] substringIndex(byte[] text, byte[] delimiter, long count) {
        if (delimiter.length == 0 || count == 0) {
            return new byte[0];
        }
        long wanted = count;
        if (count < 0) {
            wanted++;
            for (int at = indexOf(text, delimiter, 0), end = 0; at >= 0; at = indexOf(text, delimiter, at + 1)) {
                if (at < end) {
                    throw QueryException.notSupported("SUBSTRING_INDEX from the right with delimiters that overlap");
                }
                end = at + delimiter.length;
                wanted++;
            }
        }
        for (int at = indexOf(text, delimiter, 0);
                at >= 0 && wanted > 0;
                at = indexOf(text, delimiter, at + delimiter.length)) {
            if (--wanted == 0) {
                return count > 0
                        ? Arrays.copyOf(text, at)
                        : Arrays.copyOfRange(text, at + delimiter.length, text.length);
            }
        }
        return text;
    }

    private static Expr findInSet(Call call) {
        Texts texts = Texts.from(call, 0);
        Strings.comparable(List.of(call.string(0), call.string(1)));
        if (call.argument(1).type() instanceof ColumnType.LabelSet set
                && call.argument(1).kind() == Kind.TEXT
                && !call.argument(0).readsRows()) {
            return positionInDefinition(call, texts, set);
        }
        BinaryOperator<String> plain = (list, sought) -> Sql.let(
                list,
                sought,
                (a, b) -> Sql.when(
                        a + " IS NULL OR " + b + " IS NULL",
                        "NULL",
                        a + " = ''",
                        0,
                        Sql.call("coalesce", Sql.call("list_position", Sql.call("string_split", a, "','"), b), 0)));
        String sql = texts.common().isBinary()
                ? plain.apply(texts.sql(1), texts.sql(0))
                : byAsciiOrInJava(
                        texts,
                        0,
                        texts.sql(1),
                        texts.sql(0),
                        plain,
                        (list, sought) -> FIND_IN_SET.call(
                                list,
                                sought,
                                Collator.of(texts.common().collation()).id()));
        return Expr.of(sql, Types.bigint(3), call.anyNullable());
    }

    /** For a constant and a SET column, MySQL gives the member's place in the column's definition. */
    private static Expr positionInDefinition(Call call, Texts texts, ColumnType.LabelSet set) {
        String sought = texts.constant(0);
        if (sought == null
                || sought.isEmpty()
                || sought.endsWith(" ")
                || !call.argument(1).isColumn()) {
            throw call.refusal("of this value in a SET");
        }
        int place = findInSet(
                String.join(",", set.labels()).getBytes(StandardCharsets.UTF_8),
                new Member(sought, Collator.of(set.collation())));
        String member = DuckSql.string(place == 0 ? "," : set.labels().get(place - 1));
        String found = Sql.call(
                "contains",
                Sql.concatenate(List.of("','", texts.sql(1), "','")),
                Sql.concatenate(List.of("','", member, "','")));
        return Expr.of(Sql.infix(Sql.cast(found, "INTEGER"), "*", place), Types.bigint(3), call.anyNullable());
    }

    private static int findInSet(byte[] list, Member sought) {
        for (int start = 0, end = 0, place = 1; end <= list.length && list.length > 0; end++) {
            if (end == list.length || list[end] == ',') {
                if (sought.matches(Arrays.copyOfRange(list, start, end))) {
                    return place;
                }
                start = end + 1;
                place++;
            }
        }
        return 0;
    }

    private static Expr field(Call call) {
        List<Expr> known = call.arguments().stream()
                .filter(value -> value.kind() != Kind.NULL)
                .toList();
        List<Expr> values;
        if (known.stream().allMatch(value -> !value.kind().isNumber())) {
            values = Texts.of(call, IntStream.range(0, call.size()).toArray()).strings();
        } else if (known.stream().allMatch(value -> value.kind().isNumber())) {
            boolean real = known.stream().anyMatch(value -> value.kind() == Kind.DOUBLE);
            values = call.arguments().stream()
                    .map(value -> real ? Numbers.toDouble(value) : value)
                    .toList();
        } else {
            values = call.arguments().stream().map(Numbers::toDouble).toList();
        }
        String sql = Sql.shareOrRepeat(values.get(0), values, shared -> {
            List<Object> parts = new ArrayList<>();
            for (int i = 1; i < shared.size(); i++) {
                parts.add(call.apply("=", shared.get(0), shared.get(i)));
                parts.add(i);
            }
            parts.add(0);
            return Sql.when(parts.toArray());
        });
        return Expr.of(sql, Types.bigint(3), false);
    }

    private static Expr compare(Call call) {
        List<Expr> strings = Stream.of(call.string(0), call.string(1))
                .map(s -> s.withType(Types.string(s.length(), s.collation())))
                .toList();
        String sign = Comparison.signAgainstConstant(strings.get(0), strings.get(1), true);
        String sql = sign != null
                ? sign
                : Sql.share(
                        strings,
                        v -> Sql.infix(
                                Sql.cast(call.apply(">", v.get(0), v.get(1)), "INTEGER"),
                                "-",
                                Sql.cast(call.apply("<", v.get(0), v.get(1)), "INTEGER")));
        return Expr.of(sql, Types.bigint(2), call.anyNullable()).with(Quirk.TRUTH_TO_JSON);
    }
}
