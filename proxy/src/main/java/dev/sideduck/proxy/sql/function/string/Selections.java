package dev.sideduck.proxy.sql.function.string;

import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.BIGINT;
import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.VARCHAR;

import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.JavaFunction;
import dev.sideduck.proxy.sql.expr.Sql;
import dev.sideduck.proxy.sql.expr.Widths;
import dev.sideduck.proxy.sql.function.Call;
import java.util.ArrayList;
import java.util.List;

/** ELT, MAKE_SET and EXPORT_SET, which pick strings by a number or by its bits. */
final class Selections {
    static final JavaFunction EXPORT_SET =
            JavaFunction.of("export_set", VARCHAR, List.of(BIGINT, BIGINT, VARCHAR, VARCHAR, VARCHAR), in -> {
                StringBuilder text = new StringBuilder();
                for (int bit = 0; bit < (in.integer(1) < 0 ? Long.SIZE : Math.min(Long.SIZE, in.integer(1))); bit++) {
                    text.append(bit == 0 ? "" : in.text(4)).append(in.text(((in.integer(0) >> bit) & 1) != 0 ? 2 : 3));
                }
                return text.toString();
            });

    private Selections() {}

    static Expr element(Call call) {
        Texts texts = Texts.from(call, 1);
        StringBuilder sql = new StringBuilder("CASE ").append(call.integer(0).sql());
        for (int i = 1; i < call.size(); i++) {
            sql.append(" WHEN ")
                    .append(i)
                    .append(" THEN ")
                    .append(texts.strings().get(i - 1).sql());
        }
        return texts.common()
                .result(
                        sql + " END",
                        texts.strings().stream().mapToLong(Expr::length).max().orElse(0),
                        true);
    }

    static Expr exportSet(Call call) {
        Texts texts = call.size() > 3 ? Texts.mixed(call, 1, 2, 3) : Texts.mixed(call, 1, 2);
        if (texts.totalLength() > Widths.SHORT) {
            throw call.refusal("of such long texts");
        }
        String bits = Sql.let(
                Sql.cast(call.integer(0), "HUGEINT"),
                n -> Sql.cast(Sql.when(n + " > " + Long.MAX_VALUE, n + " - 18446744073709551616", n), "BIGINT"));
        return texts.result(
                EXPORT_SET.call(
                        bits,
                        call.size() > 4 ? Texts.count(call, 4) : Long.SIZE,
                        texts.sql(0),
                        texts.sql(1),
                        call.size() > 3 ? texts.sql(2) : "','"),
                Long.SIZE * (texts.totalLength() + 1));
    }

    static Expr makeSet(Call call) {
        Texts texts = Texts.from(call, 1);
        List<Object> values = new ArrayList<>(List.of(Sql.cast(call.integer(0), "HUGEINT")));
        values.addAll(texts.allSql());
        String sql = Sql.letAll(values, v -> {
            List<String> parts = new ArrayList<>(List.of(Sql.when(v.get(0) + " IS NOT NULL", "','")));
            for (int i = 1; i < v.size(); i++) {
                parts.add(Sql.when(Sql.infix(v.get(0), "&", 1L << (i - 1)) + " <> 0", v.get(i)));
            }
            return Sql.call("concat_ws", parts.toArray());
        });
        return texts.result(sql, texts.totalLength() + call.size() - 2);
    }
}
