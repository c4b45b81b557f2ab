package dev.sideduck.proxy.sql.function;

import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.BIGINT;
import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.VARCHAR;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.proxy.sql.expr.ByteTexts;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.JavaFunction;
import dev.sideduck.proxy.sql.expr.Kind;
import dev.sideduck.proxy.sql.expr.Numbers;
import dev.sideduck.proxy.sql.expr.Sql;
import dev.sideduck.proxy.sql.expr.Strings;
import dev.sideduck.proxy.sql.expr.Types;
import java.util.BitSet;
import java.util.List;

/** Operators on the 64 bits of integers. */
public final class BitOperators {
    public static final String ALL_BITS = "CAST(18446744073709551615 AS UBIGINT)";

    private static final JavaFunction COMBINE =
            JavaFunction.of("combine_bytes", VARCHAR, List.of(VARCHAR, VARCHAR, BIGINT), in -> {
                byte[] left = ByteTexts.fromHex(in.bytes(0));
                byte[] right = ByteTexts.fromHex(in.bytes(1));
                if (left.length != right.length) {
                    throw QueryException.notSupported("a bit operation on binary strings of unequal lengths");
                }
                char operator = (char) in.integer(2);
                for (int i = 0; i < left.length; i++) {
                    left[i] = (byte)
                            (operator == '&'
                                    ? left[i] & right[i]
                                    : operator == '|'
                                            ? left[i] | right[i]
                                            : operator == '^' ? left[i] ^ right[i] : ~left[i]);
                }
                return ByteTexts.toHex(left);
            });

    private static final JavaFunction COUNT = JavaFunction.of(
            "count_bits",
            BIGINT,
            List.of(VARCHAR),
            in -> BitSet.valueOf(ByteTexts.fromHex(in.bytes(0))).cardinality());

    public static final Family FAMILY = new Family(
            "Bits",
            List.of(
                    SqlFunction.of(
                                    "&, |",
                                    2,
                                    2,
                                    call -> areBytes(call)
                                            ? bytewise(call)
                                            : result(
                                                    call,
                                                    Sql.infix(
                                                            bits(call.argument(0)),
                                                            call.name(),
                                                            bits(call.argument(1)))))
                            .limitedBy(
                                    "Not on binary strings with MySQL 5.7 or MariaDB, like the other bit operators. Those are never shifted."),
                    SqlFunction.of(
                            "^",
                            2,
                            2,
                            call -> areBytes(call)
                                    ? bytewise(call)
                                    : result(call, Sql.call("xor", bits(call.argument(0)), bits(call.argument(1))))),
                    SqlFunction.of(
                            "~",
                            1,
                            1,
                            call -> areBytes(call)
                                    ? bytewise(call)
                                    : result(call, Sql.call("xor", bits(call.argument(0)), ALL_BITS))),
                    SqlFunction.of("<<, >>", 2, 2, BitOperators::shift),
                    SqlFunction.of(
                            "BIT_COUNT",
                            1,
                            1,
                            call -> Expr.of(
                                    areBytes(call)
                                            ? COUNT.call(Strings.hex(call.argument(0)))
                                            : Sql.call("bit_count", Sql.cast(bits(call.argument(0)), "HUGEINT")),
                                    Types.bigint(21),
                                    call.anyNullable()))),
            List.of(COMBINE, COUNT));

    private BitOperators() {}

    /** The value's two's complement, as a UBIGINT. */
    public static String bits(Expr value) {
        if (value.kind() == Kind.BYTES && value.number() == null) {
            throw QueryException.notSupported("bit operations on binary strings");
        }
        Expr integer = Numbers.toInteger(value);
        return Sql.cast(
                integer.unsigned() ? integer : Sql.infix(Sql.cast(integer, "HUGEINT"), "&", ALL_BITS), "UBIGINT");
    }

    /** Since MySQL 8.0 binary strings stay such, unless all are literals. */
    private static boolean areBytes(Call call) {
        return !call.settings().isOlderOrMariaDb()
                && call.arguments().stream().allMatch(value -> value.kind() == Kind.BYTES)
                && call.arguments().stream().anyMatch(value -> value.number() == null);
    }

    private static Expr bytewise(Call call) {
        String sql = COMBINE.call(Strings.hex(call.argument(0)), Strings.hex(call.argument(call.size() - 1)), (int)
                call.name().charAt(0));
        return Expr.of(
                Sql.call("unhex", sql),
                Types.string(
                        call.arguments().stream().mapToLong(Expr::length).max().orElse(0), Collation.BINARY),
                true);
    }

    private static Expr shift(Call call) {
        String count = Sql.let(bits(call.argument(1)), bits -> Sql.when(bits + " > 64", 64, bits));
        String shifted =
                Sql.infix(Sql.cast(bits(call.argument(0)), "UHUGEINT"), call.name(), Sql.cast(count, "UHUGEINT"));
        return result(call, Sql.cast(Sql.infix(shifted, "&", ALL_BITS), "UBIGINT"));
    }

    private static Expr result(Call call, String sql) {
        if (call.settings().mariaDb()
                && call.arguments().stream().anyMatch(value -> value.type() instanceof ColumnType.Text)) {
            throw call.refusal("on text");
        }
        return Expr.of(sql, Types.bigint(21, true), call.anyNullable());
    }
}
