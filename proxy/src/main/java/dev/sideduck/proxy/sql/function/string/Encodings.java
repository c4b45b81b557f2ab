package dev.sideduck.proxy.sql.function.string;

import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.BIGINT;
import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.BOOLEAN;
import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.VARCHAR;
import static dev.sideduck.proxy.sql.function.SqlFunction.MANY;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.proxy.sql.expr.Arguments;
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
import java.math.BigInteger;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** Hashes, and functions between bytes, numbers and their written forms. */
public final class Encodings {
    private static final int BASE64_LINE = 76;
    private static final Set<Long> SHA2_BITS = Set.of(0L, 224L, 256L, 384L, 512L);
    private static final Pattern BASE64 = Pattern.compile("[A-Za-z0-9+/]*+={0,2}");
    private static final Pattern IPV4 = Pattern.compile("(\\d{1,3})\\.(\\d{1,3})\\.(\\d{1,3})\\.(\\d{1,3})");
    private static final String UUID =
            "'[0-9a-fA-F]{32}|X|\\{X\\}'".replace("X", "[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}");

    private static final JavaFunction DIGEST =
            JavaFunction.of("digest", VARCHAR, List.of(VARCHAR, BIGINT), in -> digest(bytes(in), in.integer(1)));
    private static final JavaFunction CHECKSUM = JavaFunction.of("crc32", BIGINT, List.of(VARCHAR), in -> {
        CRC32 checksum = new CRC32();
        checksum.update(bytes(in));
        return checksum.getValue();
    });
    private static final JavaFunction TO_BASE64 = JavaFunction.of(
            "to_base64",
            VARCHAR,
            List.of(VARCHAR),
            in -> Base64.getMimeEncoder(BASE64_LINE, new byte[] {'\n'}).encodeToString(bytes(in)));
    private static final JavaFunction FROM_BASE64 =
            JavaFunction.of("from_base64", VARCHAR, List.of(VARCHAR), in -> fromBase64(in.text(0)));
    private static final JavaFunction CONV = JavaFunction.of(
            "conv",
            VARCHAR,
            List.of(VARCHAR, BIGINT, BIGINT),
            in -> convert(in.text(0), (int) in.integer(1), (int) in.integer(2)));
    private static final JavaFunction ADDRESS =
            JavaFunction.of("inet_aton", BIGINT, List.of(VARCHAR, BOOLEAN), in -> address(in.text(0), in.bool(1)));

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
                            call -> Expr.of(CHECKSUM.call(hex(call)), Types.bigint(10, true), call.anyNullable())),
                    SqlFunction.of("HEX", 1, 1, Encodings::toHex).unreserved(),
                    SqlFunction.of(
                            "UNHEX",
                            1,
                            1,
                            call -> binary(
                                    Sql.let(
                                            text(call),
                                            digits -> Sql.when(
                                                    Sql.call("regexp_full_match", digits, "'[0-9a-fA-F]*'"),
                                                    Sql.call("unhex", digits))),
                                    call)),
                    SqlFunction.of(
                            "TO_BASE64",
                            1,
                            1,
                            call -> Texts.ascii(
                                            call,
                                            TO_BASE64.call(hex(call)),
                                            2 * bytes(call).length() + 4)
                                    .withText(Coercibility.LITERAL, false)),
                    SqlFunction.of(
                            "FROM_BASE64", 1, 1, call -> binary(Sql.call("unhex", FROM_BASE64.call(text(call))), call)),
                    SqlFunction.of(
                            "ASCII",
                            1,
                            1,
                            call -> Expr.of(
                                    number(Sql.call("left", hex(call), 2)), Types.bigint(4), call.anyNullable())),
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
                    SqlFunction.of("BIN", 1, 1, call -> inBase(call, 10, 2)),
                    SqlFunction.of("OCT", 1, 1, call -> inBase(call, 10, 8)),
                    SqlFunction.of(
                                    "INET_ATON",
                                    1,
                                    1,
                                    call -> Expr.of(ADDRESS.call(text(call), true), Types.bigint(21, true), true))
                            .limitedBy("Addresses have four parts."),
                    SqlFunction.of("INET_NTOA", 1, 1, Encodings::addressText),
                    SqlFunction.of("IS_IPV4", 1, 1, Encodings::isAddress),
                    SqlFunction.of(
                            "IS_UUID", 1, 1, call -> Expr.bool(Sql.call("regexp_full_match", text(call), UUID), true)),
                    SqlFunction.of("UUID_TO_BIN", 1, 2, Encodings::uuidBytes),
                    SqlFunction.of("BIN_TO_UUID", 1, 2, Encodings::uuidText)),
            List.of(DIGEST, CHECKSUM, TO_BASE64, FROM_BASE64, CONV, ADDRESS));

    private Encodings() {}

    private static Expr bytes(Call call) {
        return Strings.toBytes(call.string(0));
    }

    private static byte[] bytes(Arguments in) {
        return HexFormat.of().parseHex(in.text(0));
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

    private static Expr binary(String sql, Call call) {
        return Expr.of(sql, Types.string(Math.max(16, call.string(0).length()), Collation.BINARY), true)
                .withText(Coercibility.LITERAL, false);
    }

    private static Expr digested(Call call) {
        Quirk.COLLATED.refuseIn(
                call.argument(0), call.name() + " of the result of a search, GREATEST or LEAST in text");
        return bytes(call);
    }

    private static Expr sha2(Call call) {
        Expr bytes = digested(call);
        Expr bits = Texts.count(call, 1);
        if (!SHA2_BITS.contains(Texts.known(bits, 0))) {
            throw call.refusal("with a length that it does not have");
        }
        return Texts.known(bits, 0) == 256
                ? Texts.ascii(call, Sql.call("sha256", bytes), 64)
                : Texts.ascii(call, DIGEST.call(hex(call), bits), 128);
    }

    private static @Nullable String digest(byte[] bytes, long bits) {
        if (!SHA2_BITS.contains(bits)) {
            return null;
        }
        try {
            return HexFormat.of()
                    .formatHex(MessageDigest.getInstance("SHA-" + (bits == 0 ? 256 : bits))
                            .digest(bytes));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    private static Expr toHex(Call call) {
        Expr value = call.argument(0);
        if (!value.kind().isNumber()) {
            return Texts.ascii(call, hex(call), 2 * bytes(call).length());
        }
        String integer = value.kind() == Kind.DOUBLE
                ? Sql.cast(Sql.call("round", value), "BIGINT")
                : call.integer(0).sql();
        return Texts.ascii(call, CONV.call(Sql.cast(integer, "VARCHAR"), 10, 16), 16);
    }

    private static @Nullable String fromBase64(String written) {
        String text = written.replaceAll("\\s", "");
        if (text.contains("\u00A0")) {
            throw QueryException.notSupported("FROM_BASE64 of a no-break space");
        }
        return text.length() % 4 == 0 && BASE64.matcher(text).matches()
                ? HexFormat.of().formatHex(Base64.getDecoder().decode(text))
                : null;
    }

    /** Each number gives the bytes of its low 32 bits, less the zeros in front. */
    private static Expr characters(Call call) {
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
    private static @Nullable String convert(String written, int from, int to) {
        if (written.isEmpty()
                || Math.min(Math.abs(from), Math.abs(to)) < Character.MIN_RADIX
                || Math.max(Math.abs(from), Math.abs(to)) > Character.MAX_RADIX) {
            return null;
        }
        String text = written.replaceFirst("^\\s++", "");
        int at = text.startsWith("-") || text.startsWith("+") ? 1 : 0;
        BigInteger value = BigInteger.ZERO;
        for (;
                at < text.length() && text.charAt(at) < 0x80 && Character.digit(text.charAt(at), Math.abs(from)) >= 0;
                at++) {
            value = value.multiply(BigInteger.valueOf(Math.abs(from)))
                    .add(BigInteger.valueOf(Character.digit(text.charAt(at), Math.abs(from))));
            if (value.bitLength() > (from < 0 ? Long.SIZE - 1 : Long.SIZE)) {
                throw QueryException.notSupported("CONV, BIN or OCT of a number beyond 64 bits");
            }
        }
        long bits = text.startsWith("-") ? -value.longValue() : value.longValue();
        return (to < 0 ? Long.toString(bits, -to) : Long.toUnsignedString(bits, to)).toUpperCase(Locale.ROOT);
    }

    private static @Nullable Long address(String text, boolean shortFormsCount) {
        Matcher parts = IPV4.matcher(text);
        if (!parts.matches()) {
            if (shortFormsCount && text.matches("[0-9.]*[0-9]")) {
                throw QueryException.notSupported("INET_ATON of an address that does not have four parts");
            }
            return null;
        }
        long address = 0;
        for (int i = 1; i <= parts.groupCount(); i++) {
            int part = Integer.parseInt(parts.group(i));
            if (part > 0xFF) {
                return null;
            }
            address = address << Byte.SIZE | part;
        }
        return address;
    }

    private static Expr isAddress(Call call) {
        if (!call.argument(0).kind().isString()) {
            throw call.refusal("of what is no string");
        }
        return Expr.bool(
                Sql.let(
                        text(call),
                        text -> Sql.unless(
                                text + " IS NULL",
                                "IS_IPV4 of NULL",
                                Sql.infix(ADDRESS.call(text, false), "IS NOT", "NULL"))),
                true);
    }

    private static Expr addressText(Call call) {
        return Texts.ascii(
                call,
                Sql.let(
                        Sql.cast(call.integer(0), "HUGEINT"),
                        n -> Sql.when(
                                n + " BETWEEN 0 AND " + 0xFFFFFFFFL,
                                "concat_ws('.', %1$s // 16777216, %1$s // 65536 %% 256, %1$s // 256 %% 256, %1$s %% 256)"
                                        .formatted(n))),
                15);
    }

    private static boolean swapsTime(Call call) {
        if (call.size() == 1) {
            return false;
        } else if (call.argument(1).constant() instanceof Value.Int flag) {
            return flag.value().signum() != 0;
        }
        throw call.refusal("with a flag that is not a constant");
    }

    private static Expr uuidBytes(Call call) {
        String digits = Sql.let(
                text(call),
                text -> Sql.unless(
                        "NOT " + Sql.call("regexp_full_match", text, UUID),
                        "UUID_TO_BIN of what is no UUID",
                        Sql.call("translate", text, "'{-}'", "''")));
        return binary(
                Sql.call(
                        "unhex",
                        swapsTime(call)
                                ? Sql.call("regexp_replace", digits, "'(.{8})(.{4})(.{4})'", "'\\3\\2\\1'")
                                : digits),
                call);
    }

    private static Expr uuidText(Call call) {
        boolean swapped = swapsTime(call);
        return Texts.ascii(
                call,
                Sql.let(
                        Sql.call("lower", hex(call)),
                        digits -> Sql.unless(
                                "length(" + digits + ") <> 32",
                                "BIN_TO_UUID of other than 16 bytes",
                                Sql.call(
                                        "regexp_replace",
                                        digits,
                                        swapped ? "'(.{4})(.{4})(.{8})(.{4})'" : "'(.{8})(.{4})(.{4})(.{4})'",
                                        swapped ? "'\\3-\\2-\\1-\\4-'" : "'\\1-\\2-\\3-\\4-'"))),
                36);
    }
}
