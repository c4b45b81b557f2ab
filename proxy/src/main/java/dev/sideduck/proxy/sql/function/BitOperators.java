package dev.sideduck.proxy.sql.function;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.Kind;
import dev.sideduck.proxy.sql.expr.Numbers;
import dev.sideduck.proxy.sql.expr.Sql;
import dev.sideduck.proxy.sql.expr.Types;
import java.util.List;

/** Operators on the 64 bits of integers. */
public final class BitOperators {
    public static final String ALL_BITS = "CAST(18446744073709551615 AS UBIGINT)";

    public static final Family FAMILY = new Family(
            "Bits",
            List.of(
                    SqlFunction.of(
                                    "&, |",
                                    2,
                                    2,
                                    call -> result(
                                            call,
                                            Sql.infix(bits(call.argument(0)), call.name(), bits(call.argument(1)))))
                            .limitedBy("Not on binary strings, like the other bit operators."),
                    SqlFunction.of(
                            "^",
                            2,
                            2,
                            call -> result(call, Sql.call("xor", bits(call.argument(0)), bits(call.argument(1))))),
                    SqlFunction.of("~", 1, 1, call -> result(call, Sql.call("xor", bits(call.argument(0)), ALL_BITS))),
                    SqlFunction.of("<<, >>", 2, 2, BitOperators::shift),
                    SqlFunction.of(
                            "BIT_COUNT",
                            1,
                            1,
                            call -> Expr.of(
                                    Sql.call("bit_count", Sql.cast(bits(call.argument(0)), "HUGEINT")),
                                    Types.bigint(21),
                                    call.anyNullable()))),
            List.of());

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
