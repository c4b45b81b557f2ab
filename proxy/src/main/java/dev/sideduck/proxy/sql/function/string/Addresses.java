package dev.sideduck.proxy.sql.function.string;

import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.BIGINT;
import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.BOOLEAN;
import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.VARCHAR;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.proxy.sql.RuntimeErrors;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.proxy.sql.expr.ByteTexts;
import dev.sideduck.proxy.sql.expr.Coercibility;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.JavaFunction;
import dev.sideduck.proxy.sql.expr.Kind;
import dev.sideduck.proxy.sql.expr.Sql;
import dev.sideduck.proxy.sql.expr.Strings;
import dev.sideduck.proxy.sql.expr.Types;
import dev.sideduck.proxy.sql.function.Call;
import dev.sideduck.proxy.sql.function.Family;
import dev.sideduck.proxy.sql.function.SqlFunction;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Internet addresses and UUIDs, as text and as numbers or bytes. */
public final class Addresses {
    private static final int IPV4_BYTES = 4;
    private static final int IPV6_BYTES = 16;
    private static final int UUID_DIGITS = 32;

    private static final JavaFunction NUMBER =
            JavaFunction.of("inet_aton", BIGINT, List.of(VARCHAR), in -> number(in.bytes(0)));

    private static final JavaFunction BYTES = JavaFunction.of("inet6_aton", VARCHAR, List.of(VARCHAR), in -> {
        byte[] text = in.bytes(0);
        byte[] address = new byte[IPV6_BYTES];
        return readIpv4(text, 0, address, 0)
                ? ByteTexts.toHex(Arrays.copyOf(address, IPV4_BYTES))
                : readIpv6(text, address) ? ByteTexts.toHex(address) : null;
    });

    private static final JavaFunction TEXT =
            JavaFunction.of("inet6_ntoa", VARCHAR, List.of(VARCHAR), in -> written(ByteTexts.fromHex(in.bytes(0))));

    private static final JavaFunction UUID_DIGITS_OF =
            JavaFunction.of("uuid_digits", VARCHAR, List.of(VARCHAR, BOOLEAN), in -> {
                byte[] digits = uuidDigits(in.bytes(0));
                return !in.bool(1) || digits.length == 0
                        ? digits
                        : ByteBuffer.allocate(UUID_DIGITS)
                                .put(digits, 12, 4)
                                .put(digits, 8, 4)
                                .put(digits, 0, 8)
                                .put(digits, 16, 16)
                                .array();
            });

    public static final Family FAMILY = new Family(
            "Addresses and UUIDs",
            List.of(
                    SqlFunction.of(
                            "INET_ATON", 1, 1, call -> Expr.of(NUMBER.call(text(call)), Types.bigint(21, true), true)),
                    SqlFunction.of("INET_NTOA", 1, 1, Addresses::dotted),
                    SqlFunction.of(
                            "INET6_ATON",
                            1,
                            1,
                            call -> Encodings.binary(Sql.call("unhex", BYTES.call(text(call))), IPV6_BYTES)),
                    SqlFunction.of(
                            "INET6_NTOA",
                            1,
                            1,
                            call -> Texts.ascii(call, TEXT.call(Strings.hex(binaryString(call))), 39)),
                    SqlFunction.of(
                            "IS_IPV4, IS_IPV6",
                            1,
                            1,
                            call -> test(
                                    call,
                                    call.argument(0).kind().isString()
                                            ? Sql.infix(
                                                    Sql.call("strlen", BYTES.call(text(call))),
                                                    "=",
                                                    2 * (call.name().endsWith("4") ? IPV4_BYTES : IPV6_BYTES))
                                            : "FALSE")),
                    SqlFunction.of(
                            "IS_IPV4_COMPAT, IS_IPV4_MAPPED",
                            1,
                            1,
                            call -> test(
                                    call,
                                    Sql.call(
                                                    "regexp_full_match",
                                                    Strings.hex(binaryString(call)),
                                                    call.name().endsWith("MAPPED")
                                                            ? "'0{20}F{4}.{8}'"
                                                            : "'0{24}(0{0,6}[^0].*|0{7}[^01])'")
                                            + " AND " + Sql.call("octet_length", binaryString(call)) + " = 16")),
                    SqlFunction.of("UUID", 0, 0, Addresses::random)
                            .limitedBy(
                                    "It is random (version 4), and holds neither the time nor the server's address."),
                    SqlFunction.of(
                            "IS_UUID",
                            1,
                            1,
                            call -> Expr.bool(Sql.infix(UUID_DIGITS_OF.call(text(call), false), "<>", "''"), true)),
                    SqlFunction.of("UUID_TO_BIN", 1, 2, Addresses::uuidBytes),
                    SqlFunction.of("BIN_TO_UUID", 1, 2, Addresses::uuidText)),
            List.of(NUMBER, BYTES, TEXT, UUID_DIGITS_OF));

    private Addresses() {}

    private static String text(Call call) {
        return Texts.of(call, 0).sql(0);
    }

    private static Expr binaryString(Call call) {
        if (call.argument(0).kind() != Kind.BYTES && call.argument(0).kind() != Kind.NULL) {
            throw call.refusal("of what is no binary string");
        }
        return Strings.toBytes(call.string(0));
    }

    /** NULL is no address to MySQL 5.7 and MariaDB, and gives NULL in MySQL 9. In MySQL 8 that depends on the release. */
    private static Expr test(Call call, String test) {
        String ofNull = call.settings().isOlderOrMariaDb()
                ? "FALSE"
                : call.settings().version() >= 90000 ? "NULL" : RuntimeErrors.refuse(call.name() + " of NULL");
        return Expr.bool(
                Sql.when(call.argument(0).carrier() + " IS NULL", ofNull, Sql.call("coalesce", test, "FALSE")), true);
    }

    /** With fewer than four parts, the last one is the lowest byte. */
    private static @Nullable Long number(byte[] text) {
        long address = 0;
        int part = 0;
        int dots = 0;
        for (byte next : text) {
            if (next == '.') {
                address = address << Byte.SIZE | part;
                part = 0;
                dots++;
            } else {
                part = part * 10 + next - '0';
                if (next < '0' || next > '9' || part > 0xFF) {
                    return null;
                }
            }
        }
        if (dots > 3) {
            throw QueryException.notSupported("INET_ATON of more than four parts");
        }
        return text.length == 0 || text[text.length - 1] == '.'
                ? null
                : address << (Byte.SIZE * (IPV4_BYTES - dots)) | part;
    }

    private static boolean readIpv4(byte[] text, int from, byte[] address, int start) {
        int parts = 0;
        for (int at = from, digits = 0, part = 0; at <= text.length; at++) {
            if (at < text.length && text[at] >= '0' && text[at] <= '9' && digits < 3) {
                part = part * 10 + text[at] - '0';
                digits++;
            } else if ((at < text.length && text[at] != '.') || digits == 0 || part > 0xFF || parts == IPV4_BYTES) {
                return false;
            } else {
                address[start + parts++] = (byte) part;
                digits = 0;
                part = 0;
            }
        }
        return parts == IPV4_BYTES;
    }

    private static boolean readIpv6(byte[] text, byte[] address) {
        int size = 0;
        int gap = text.length > 1 && text[0] == ':' && text[1] == ':' ? 0 : -1;
        for (int at = gap < 0 ? 0 : 2; at < text.length; ) {
            int start = at;
            int group = 0;
            for (; at < text.length && at < start + 4 && HexFormat.isHexDigit(text[at]); at++) {
                group = group << 4 | HexFormat.fromHexDigit(text[at]);
            }
            if (at < text.length
                    && text[at] == '.'
                    && size <= IPV6_BYTES - IPV4_BYTES
                    && readIpv4(text, start, address, size)) {
                size += IPV4_BYTES;
                break;
            } else if (at == start
                    || size == IPV6_BYTES
                    || (at < text.length && (text[at] != ':' || at + 1 == text.length))) {
                return false;
            }
            address[size++] = (byte) (group >> Byte.SIZE);
            address[size++] = (byte) group;
            if (++at < text.length && text[at] == ':' && gap < 0) {
                gap = size;
                at++;
            }
        }
        if (gap >= 0) {
            System.arraycopy(address, gap, address, gap + IPV6_BYTES - size, size - gap);
            Arrays.fill(address, gap, gap + IPV6_BYTES - size, (byte) 0);
        }
        return gap >= 0 || size == IPV6_BYTES;
    }

    /** The first of the longest runs of zeros is left out, even a run of one. */
    private static @Nullable String written(byte[] address) {
        if (address.length != IPV6_BYTES) {
            return address.length == IPV4_BYTES ? dotted(address, 0) : null;
        }
        ByteBuffer groups = ByteBuffer.wrap(address);
        int gap = -1;
        int longest = 0;
        for (int i = 0, run = 0; i < 8; i++) {
            run = groups.getChar(2 * i) == 0 ? run + 1 : 0;
            gap = run > longest ? i + 1 - run : gap;
            longest = Math.max(longest, run);
        }
        if (gap == 0 && (longest == 6 || (longest == 5 && groups.getChar(10) == 0xFFFF))) {
            return (longest == 6 ? "::" : "::ffff:") + dotted(address, IPV6_BYTES - IPV4_BYTES);
        }
        StringBuilder text = new StringBuilder(gap == 0 ? ":" : "");
        for (int i = 0; i < 8; i += i == gap ? longest : 1) {
            text.append(i == gap ? "" : Integer.toHexString(groups.getChar(2 * i)))
                    .append(i == gap || i < 7 ? ":" : "");
        }
        return text.toString();
    }

    private static String dotted(byte[] address, int at) {
        return (address[at] & 0xFF) + "." + (address[at + 1] & 0xFF) + "." + (address[at + 2] & 0xFF) + "."
                + (address[at + 3] & 0xFF);
    }

    private static Expr dotted(Call call) {
        return Texts.ascii(
                call,
                Sql.let(
                        "TRY_CAST(" + call.integer(0).sql() + " AS UINTEGER)",
                        n -> Sql.when(
                                n + " IS NOT NULL",
                                "concat_ws('.', %1$s >> 24, (%1$s >> 16) & 255, (%1$s >> 8) & 255, %1$s & 255)"
                                        .formatted(n))),
                15);
    }

    private static Expr random(Call call) {
        call.volatiles().markRandom();
        return Expr.of(Sql.cast("uuid()", "VARCHAR"), Types.string(36, new Collation("utf8mb3_general_ci")), true)
                .withText(Coercibility.LITERAL, true);
    }

    /** Empty if the text is no UUID. */
    private static byte[] uuidDigits(byte[] text) {
        int start = text.length == UUID_DIGITS + 6 && text[0] == '{' && text[text.length - 1] == '}' ? 1 : 0;
        boolean dashed = text.length == UUID_DIGITS + 4 + 2 * start;
        byte[] digits = new byte[dashed || text.length == UUID_DIGITS ? UUID_DIGITS : 0];
        for (int i = 0, at = start; i < digits.length; i++) {
            if ((dashed && i >= 8 && i <= 20 && i % 4 == 0 && text[at++] != '-') || !HexFormat.isHexDigit(text[at])) {
                return new byte[0];
            }
            digits[i] = text[at++];
        }
        return digits;
    }

    /** Whether the bytes start with the most significant part of the time. */
    private static boolean swapsTime(Call call) {
        if (call.size() > 1 && !(call.argument(1).constant() instanceof Value.Int)) {
            throw call.refusal("with a flag that is not a constant");
        }
        return call.size() > 1
                && call.argument(1).constant() instanceof Value.Int flag
                && flag.value().signum() != 0;
    }

    private static Expr uuidBytes(Call call) {
        return Encodings.binary(
                Sql.let(
                        Sql.call("unhex", UUID_DIGITS_OF.call(text(call), swapsTime(call))),
                        bytes ->
                                Sql.unless("octet_length(" + bytes + ") = 0", "UUID_TO_BIN of what is no UUID", bytes)),
                IPV6_BYTES);
    }

    private static Expr uuidText(Call call) {
        return Texts.ascii(
                call,
                Sql.let(
                        Strings.toBytes(call.string(0)).sql(),
                        bytes -> Sql.unless(
                                "octet_length(" + bytes + ") <> 16",
                                "BIN_TO_UUID of other than 16 bytes",
                                Sql.cast(
                                        Sql.cast(
                                                swapsTime(call)
                                                        ? "(%1$s[5:8] || %1$s[3:4] || %1$s[1:2] || %1$s[9:16])"
                                                                .formatted("(" + bytes + ")")
                                                        : bytes,
                                                "UUID"),
                                        "VARCHAR"))),
                36);
    }
}
