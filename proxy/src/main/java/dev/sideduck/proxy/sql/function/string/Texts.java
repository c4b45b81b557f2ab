package dev.sideduck.proxy.sql.function.string;

import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.proxy.sql.expr.ByteTexts;
import dev.sideduck.proxy.sql.expr.Coercibility;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.Kind;
import dev.sideduck.proxy.sql.expr.Literals;
import dev.sideduck.proxy.sql.expr.Sql;
import dev.sideduck.proxy.sql.expr.Strings;
import dev.sideduck.proxy.sql.expr.Types;
import dev.sideduck.proxy.sql.function.Call;
import dev.sideduck.replicator.DuckSql;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A function's string arguments in one collation. DuckDB has hardly any functions of bytes, so a binary string is
 * worked on as text with one character for each byte.
 */
public record Texts(Strings.Common common, List<Expr> strings) {

    /** The length that a result is declared with where its arguments do not tell. */
    static final int LONGEST = 1 << 20;

    /** The arguments from {@code first} on, in the collation that prevails among them. */
    static Texts from(Call call, int first) {
        return mixed(call, IntStream.range(first, call.size()).toArray());
    }

    /** In the collation of the first of them, as MySQL has it since 8.0; before, in the one that prevails. */
    public static Texts of(Call call, int... indexes) {
        if (call.settings().isOlderOrMariaDb()) {
            return mixed(call, indexes);
        }
        List<Expr> strings = Arrays.stream(indexes).mapToObj(call::string).toList();
        Expr first = call.argument(indexes[0]).kind() == Kind.NULL ? Expr.NULL : strings.get(0);
        strings.forEach(string -> Strings.checkConvertible(string, first.collation()));
        return in(
                new Strings.Common(
                        first.collation(),
                        first.coercibility(),
                        strings.stream().allMatch(Expr::ascii)),
                strings);
    }

    static Texts mixed(Call call, int... indexes) {
        List<Expr> strings = Arrays.stream(indexes).mapToObj(call::string).toList();
        boolean allNull = Arrays.stream(indexes).allMatch(i -> call.argument(i).kind() == Kind.NULL);
        return in(
                allNull ? new Strings.Common(Collation.BINARY, Coercibility.IGNORABLE, true) : Strings.common(strings),
                strings);
    }

    private static Texts in(Strings.Common common, List<Expr> strings) {
        Coercibility coercibility =
                common.coercibility() == Coercibility.NUMERIC ? Coercibility.LITERAL : common.coercibility();
        return new Texts(
                new Strings.Common(common.collation(), coercibility, common.ascii()),
                strings.stream().map(common::convert).toList());
    }

    /** A result of printable ASCII, in the connection's collation. */
    public static Expr ascii(Call call, String sql, long length) {
        return Expr.of(sql, Types.string(length, call.settings().collation()), true)
                .withText(Coercibility.LITERAL, true);
    }

    /** An argument that counts characters. No string is long enough to tell greater counts apart. */
    public static Expr count(Call call, int index) {
        Expr count = call.integer(index);
        BigInteger most = BigInteger.valueOf(Integer.MAX_VALUE);
        if (count.constant() instanceof Value.Int number) {
            return Literals.integer(number.value().min(most).max(most.negate()).longValue());
        }
        String sql = Sql.let(
                count, n -> Sql.when(n + " > " + most, most, n + " < -" + most, "-" + most, Sql.cast(n, "BIGINT")));
        return Expr.of(sql, Types.bigint(11), count.nullable());
    }

    /** The value of a constant {@link #count}, from zero up; else the fallback. */
    static long known(Expr count, long fallback) {
        return count.constant() instanceof Value.Int number
                ? Math.max(0, number.value().longValue())
                : fallback;
    }

    /** A VARCHAR. */
    public String sql(int index) {
        return common.isBinary()
                ? ByteTexts.WIDEN.call(Strings.hex(strings.get(index)))
                : strings.get(index).sql();
    }

    /** As {@link #sql}, for {@link Sql#let}. */
    Object text(int index) {
        return common.isBinary() ? sql(index) : strings.get(index);
    }

    List<String> allSql() {
        return IntStream.range(0, strings.size()).mapToObj(this::sql).toList();
    }

    long length(int index) {
        return strings.get(index).length();
    }

    long totalLength() {
        return strings.stream().mapToLong(Expr::length).sum();
    }

    @Nullable
    String constant(int index) {
        return strings.get(index).constant() instanceof Value.Text text ? text.value() : null;
    }

    /** From a VARCHAR like those that {@link #sql} gives. */
    public Expr result(String sql, long length) {
        return common.result(common.isBinary() ? Sql.call("unhex", ByteTexts.NARROW.call(sql)) : sql, length, true);
    }

    Expr constantResult(String text, long length) {
        return result(DuckSql.string(text), length).withConstant(Value.of(text));
    }
}
