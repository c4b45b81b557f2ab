package dev.sideduck.proxy.sql.function.string;

import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.BIGINT;
import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.BOOLEAN;
import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.VARCHAR;
import static dev.sideduck.proxy.sql.function.SqlFunction.MANY;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.mysql.text.NumberText;
import dev.sideduck.proxy.sql.RuntimeErrors;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.proxy.sql.expr.ByteTexts;
import dev.sideduck.proxy.sql.expr.Coercibility;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.JavaFunction;
import dev.sideduck.proxy.sql.expr.Kind;
import dev.sideduck.proxy.sql.expr.Literals;
import dev.sideduck.proxy.sql.expr.Quirk;
import dev.sideduck.proxy.sql.expr.Sql;
import dev.sideduck.proxy.sql.expr.Strings;
import dev.sideduck.proxy.sql.expr.Types;
import dev.sideduck.proxy.sql.function.Call;
import dev.sideduck.proxy.sql.function.Family;
import dev.sideduck.proxy.sql.function.SqlFunction;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** Hashes, and functions between bytes, numbers and their written forms. */
public final class Encodings {
    private static final int BASE64_LINE = 76;
    private static final Set<Long> SHA2_BITS = Set.of(0L, 224L, 256L, 384L, 512L);
    private static final JavaFunction DIGEST = JavaFunction.of(
            "digest", VARCHAR, List.of(VARCHAR, BOOLEAN, BIGINT), in -> digest(ByteTexts.read(in), in.integer(2)));

    /** By their bits. Making one costs more than hashing a short text. */
    private static final ThreadLocal<Map<Long, MessageDigest>> DIGESTS = ThreadLocal.withInitial(HashMap::new);

    private static final JavaFunction CHECKSUM = JavaFunction.of("crc32", BIGINT, List.of(VARCHAR, BOOLEAN), in -> {
        CRC32 checksum = new CRC32();
        checksum.update(ByteTexts.read(in));
        return checksum.getValue();
    });

    private static final JavaFunction TO_BASE64 = JavaFunction.of(
            "to_base64",
            VARCHAR,
            List.of(VARCHAR, BOOLEAN),
            in -> Base64.getMimeEncoder(BASE64_LINE, new byte[] {'\n'}).encode(ByteTexts.read(in)));

    private static final JavaFunction CHECK_BASE64 =
            JavaFunction.of("check_base64", VARCHAR, List.of(VARCHAR), in -> checkedBase64(in.bytes(0)));

    private static final JavaFunction CONV = JavaFunction.of(
            "conv",
            VARCHAR,
            List.of(VARCHAR, BIGINT, BIGINT),
            in -> convert(in.text(0), (int) in.integer(1), (int) in.integer(2)));

    public static final Family FAMILY = new Family(
            "Hashes and encodings",
            List.of(
                    SqlFunction.of("MD5", 1, 1, call -> Texts.ascii(call, Sql.call("md5", digested(call)), 32))
                            .unreserved(),
                    SqlFunction.of("SHA1, SHA", 1, 1, call -> Texts.ascii(call, Sql.call("sha1", digested(call)), 40))
                            .unreserved(),
                    SqlFunction.of("SHA2", 2, 2, Encodings::sha2).unreserved(),
                    SqlFunction.of(
                            "CRC32",
                            1,
                            1,
                            call -> Expr.of(CHECKSUM.call(crossing(call)), Types.bigint(10, true), call.anyNullable())),
                    SqlFunction.of("HEX", 1, 1, Encodings::toHex).unreserved(),
                    SqlFunction.of(
                            "UNHEX",
                            1,
                            1,
                            call -> binary(
                                    Sql.let(text(call), digits -> Sql.call("TRY", Sql.call("unhex", digits))),
                                    Math.max(16, call.string(0).length()))),
                    SqlFunction.of(
                            "TO_BASE64",
                            1,
                            1,
                            call -> Texts.ascii(
                                            call,
                                            TO_BASE64.call(crossing(call)),
                                            2 * bytes(call).length() + 4)
                                    .withText(Coercibility.LITERAL, false)),
                    SqlFunction.of(
                            "FROM_BASE64",
                            1,
                            1,
                            call -> binary(
                                    Sql.call("from_base64", CHECK_BASE64.call(text(call))),
                                    Math.max(16, call.string(0).length()))),
                    SqlFunction.of(
                            "ASCII",
                            1,
                            1,
                            call -> Expr.of(
                                    number(Sql.call(
                                            "hex", Sql.call("array_slice", Sql.cast(bytes(call), "BLOB"), 1, 1))),
                                    Types.bigint(4),
                                    call.anyNullable())),
                    SqlFunction.of(
                            "ORD",
                            1,
                            1,
                            call -> Expr.of(
                                    number(Sql.call(
                                            "hex",
                                            Strings.toBytes(
                                                    call.apply("LEFT", call.argument(0), Literals.integer(1))))),
                                    Types.bigint(21),
                                    call.anyNullable())),
                    SqlFunction.of("CHAR", 1, MANY, Encodings::characters),
                    SqlFunction.of("CONV", 3, 3, call -> inBase(call, Texts.count(call, 1), Texts.count(call, 2))),
                    SqlFunction.of(
                            "BIN",
                            1,
                            1,
                            call -> call.argument(0).type() instanceof ColumnType.Int type
                                            && call.argument(0).kind() == Kind.INT
                                    ? Texts.ascii(
                                            call,
                                            Sql.call(
                                                    "bin",
                                                    Sql.cast(call.argument(0), type.unsigned() ? "UBIGINT" : "BIGINT")),
                                            Long.SIZE + 1)
                                    : inBase(call, 10, 2)),
                    SqlFunction.of("OCT", 1, 1, call -> inBase(call, 10, 8))),
            List.of(DIGEST, CHECKSUM, TO_BASE64, CHECK_BASE64, CONV));

    private static final boolean[] IS_BASE64 = new boolean[0x80];

    static {
        for (char c = 0; c < IS_BASE64.length; c++) {
            IS_BASE64[c] = Character.isLetterOrDigit(c) || c == '+' || c == '/';
        }
    }

    private Encodings() {}

    private static Expr bytes(Call call) {
        return Strings.toBytes(call.string(0));
    }

    private static String crossing(Call call) {
        return ByteTexts.arguments(call.string(0));
    }

    private static String hex(Call call) {
        return Strings.hex(bytes(call));
    }

    private static String text(Call call) {
        return Texts.of(call, 0).sql(0);
    }

    private static String number(String hex) {
        return Sql.cast(Sql.infix("'0x0'", "||", hex), "BIGINT");
    }

    static Expr binary(String sql, long length) {
        return Expr.of(sql, Types.string(length, Collation.BINARY), true).withText(Coercibility.LITERAL, false);
    }

    private static Expr digested(Call call) {
        Quirk.COLLATED.refuseIn(
                call.argument(0), call.name() + " of the result of a search, GREATEST or LEAST in text");
        return bytes(call);
    }

    private static Expr sha2(Call call) {
        digested(call);
        Expr bits = Texts.count(call, 1);
        if (bits.constant() != null && !SHA2_BITS.contains(Texts.known(bits, 0))) {
            return Texts.ascii(call, Sql.cast("NULL", "VARCHAR"), 0);
        }
        return Texts.ascii(call, DIGEST.call(crossing(call), bits), Texts.known(bits, 0) == 256 ? 64 : 128);
    }

    private static byte @Nullable [] digest(byte[] bytes, long bits) {
        if (!SHA2_BITS.contains(bits)) {
            return null;
        }
        return ByteTexts.toHex(DIGESTS.get()
                .computeIfAbsent(bits, unknown -> {
                    try {
                        return MessageDigest.getInstance("SHA-" + (bits == 0 ? 256 : bits));
                    } catch (NoSuchAlgorithmException e) {
                        throw new IllegalStateException(e);
                    }
                })
                .digest(bytes));
    }

    private static Expr toHex(Call call) {
        Expr value = call.argument(0);
        if (!value.kind().isNumber()) {
            return Texts.ascii(call, hex(call), 2 * bytes(call).length());
        }
        String integer = value.kind() == Kind.DOUBLE
                ? Sql.cast(Sql.call("round", value), "BIGINT")
                : call.integer(0).sql();
        return Texts.ascii(
                call,
                Sql.call("hex", Sql.cast(integer, value.kind() == Kind.INT && value.unsigned() ? "UBIGINT" : "BIGINT")),
                16);
    }

    /** Without its white space; null if it is not valid. */
    private static byte @Nullable [] checkedBase64(byte[] text) {
        int size = 0;
        int padding = 0;
        for (byte next : text) {
            if (next == (byte) 0xA0) {
                throw QueryException.notSupported("FROM_BASE64 of a no-break space");
            } else if (next != ' ' && (next < '\t' || next > '\r')) {
                padding += next == '=' ? 1 : padding == 0 && next >= 0 && IS_BASE64[next] ? 0 : 3;
                text[size++] = next;
            }
        }
        return size % 4 == 0 && padding <= 2 ? Arrays.copyOf(text, size) : null;
    }

    /** Each number gives the bytes of its low 32 bits, less the zeros in front. */
    private static Expr characters(Call call) {
        int unit = call.words().isEmpty()
                ? 1
                : call.words().get(0).matches("ucs2|utf16")
                        ? 2
                        : call.words().get(0).equals("utf32") ? 4 : 1;
        if (unit > 1 && call.size() == 1) {
            // MySQL makes no valid text of a greater number.
            String limit = unit == 2 ? "65535" : "1114111";
            return Expr.of(
                            Sql.let(
                                    call.integer(0),
                                    n -> Sql.when(
                                            n + " IS NULL",
                                            "''",
                                            n + " NOT BETWEEN 0 AND " + limit + " OR " + n + " BETWEEN 55296 AND 57343",
                                            RuntimeErrors.refuse("CHAR of this number in "
                                                    + call.words().get(0)),
                                            Sql.call("chr", Sql.cast(n, "INTEGER")))),
                            Types.string(
                                    4,
                                    call.settings()
                                            .defaultCollation(call.words().get(0))),
                            true)
                    .withText(Coercibility.LITERAL, false);
        }
        Object[] parts = IntStream.range(0, call.size())
                .mapToObj(i -> Sql.call(
                        "unhex",
                        Sql.call(
                                "hex",
                                Sql.cast(Sql.infix(Sql.cast(call.integer(i), "HUGEINT"), "&", 0xFFFFFFFFL), "BIGINT"))))
                .map(bytes -> Sql.call("hex", bytes))
                .toArray();
        Expr bytes = Expr.of(
                Sql.call("unhex", Sql.call("concat", parts)), Types.string(4L * call.size(), Collation.BINARY), true);
        if (call.arguments().stream().allMatch(value -> value.constant() instanceof Value.Int)) {
            String hex = call.arguments().stream()
                    .map(value -> Integer.toHexString(((Value.Int) Objects.requireNonNull(value.constant()))
                            .value()
                            .intValue()))
                    .map(digits -> "0".repeat(digits.length() % 2) + digits)
                    .collect(Collectors.joining());
            bytes = bytes.withConstant(Value.of(HexFormat.of().parseHex(hex)));
        }
        Expr result = call.words().isEmpty()
                ? bytes
                : StringCasts.cast(
                        bytes, call.settings().defaultCollation(call.words().get(0)), "");
        return result.withText(Coercibility.LITERAL, false);
    }

    private static Expr inBase(Call call, Object from, Object to) {
        Expr value = call.argument(0);
        if (value.kind() == Kind.BYTES && value.number() != null) {
            throw call.refusal("of a hexadecimal literal");
        }
        boolean bit = value.type() instanceof ColumnType.Bit;
        if (bit && call.size() > 1 && Texts.known(Texts.count(call, 1), 0) < 2) {
            throw call.refusal("of a BIT from this base");
        }
        return Texts.ascii(
                call,
                bit ? CONV.call(Sql.cast(value, "VARCHAR"), 10, to) : CONV.call(text(call), from, to),
                Long.SIZE + 1);
    }

    /** A negative base says that the number has a sign. */
    private static byte @Nullable [] convert(String written, int from, int to) {
        if (written.isEmpty()
                || Math.min(Math.abs(from), Math.abs(to)) < Character.MIN_RADIX
                || Math.max(Math.abs(from), Math.abs(to)) > Character.MAX_RADIX) {
            return null;
        }
        String text = NumberText.withoutLeadingSpace(written);
        int at = text.startsWith("-") || text.startsWith("+") ? 1 : 0;
        long value = 0;
        for (;
                at < text.length() && text.charAt(at) < 0x80 && Character.digit(text.charAt(at), Math.abs(from)) >= 0;
                at++) {
            int digit = Character.digit(text.charAt(at), Math.abs(from));
            boolean fits = (value >>> 56) == 0
                    || Long.compareUnsigned(
                                    value,
                                    Long.divideUnsigned((from < 0 ? Long.MAX_VALUE : -1L) - digit, Math.abs(from)))
                            <= 0;
            value = value * Math.abs(from) + digit;
            if (!fits && from > 0 && !text.startsWith("-")) {
                value = -1;
                break;
            } else if (!fits) {
                throw QueryException.notSupported("CONV, BIN or OCT of a signed number beyond 64 bits");
            }
        }
        long bits = text.startsWith("-") ? -value : value;
        byte[] digits = new byte[Long.SIZE + 1];
        int start = digits.length;
        long rest = to < 0 ? Math.abs(bits) : bits;
        do {
            long next = rest > 0 ? rest / Math.abs(to) : Long.divideUnsigned(rest, Math.abs(to));
            int digit = (int) (rest - next * Math.abs(to));
            digits[--start] = (byte) (digit < 10 ? '0' + digit : 'A' + digit - 10);
            rest = next;
        } while (rest != 0);
        digits[start - 1] = '-';
        return Arrays.copyOfRange(digits, to < 0 && bits < 0 ? start - 1 : start, digits.length);
    }
}
