package dev.sideduck.proxy.sql.function;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.proxy.sql.Settings;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.Kind;
import dev.sideduck.proxy.sql.expr.Numbers;
import dev.sideduck.proxy.sql.expr.Strings;
import dev.sideduck.proxy.sql.expr.Types;
import java.util.List;
import java.util.function.Function;

/**
 * One use of a function, with its arguments translated.
 *
 * @param name as the query spells it, in upper case
 * @param words the keywords of its syntax, as {@code CallParser} lays them out
 * @param table applies a call, so that one function can be made of others
 */
public record Call(
        String name,
        List<Expr> arguments,
        List<String> words,
        Settings settings,
        Volatiles volatiles,
        Function<Call, Expr> table) {
    public Call withArguments(List<Expr> others) {
        return new Call(name, others, words, settings, volatiles, table);
    }

    public int size() {
        return arguments.size();
    }

    public Expr argument(int index) {
        return arguments.get(index);
    }

    /** The argument as TEXT or BYTES. */
    public Expr string(int index) {
        return Strings.toString(argument(index), settings.collation());
    }

    /** The argument as an INT, a DECIMAL or a DOUBLE. */
    public Expr number(int index) {
        return Numbers.toNumber(argument(index), settings);
    }

    /** As {@link #number}, but NULL is a DOUBLE without decimals, so that other values decide how many are shown. */
    public Expr operand(int index) {
        Expr number = number(index);
        return argument(index).kind() == Kind.NULL ? number.withType(Types.fixedDouble(0)) : number;
    }

    public Expr integer(int index) {
        return Numbers.toInteger(argument(index));
    }

    public Expr real(int index) {
        return Numbers.toDouble(argument(index));
    }

    public Expr bool(int index) {
        return Numbers.toBool(argument(index));
    }

    public boolean anyNullable() {
        return arguments.stream().anyMatch(Expr::nullable);
    }

    /** Applies another function of the table. */
    public Expr apply(String function, Expr... operands) {
        return apply(function, List.of(operands), List.of());
    }

    public Expr apply(String function, List<Expr> operands, List<String> keywords) {
        return table.apply(new Call(function, operands, keywords, settings, volatiles, table));
    }

    /** This call, unless the source is MariaDB, whose function of this name differs. */
    public Call onMySqlOnly() {
        if (settings.mariaDb()) {
            throw refusal("as MariaDB has it");
        }
        return this;
    }

    /** Takes what follows the function's name in the message, such as "of a binary string". */
    public QueryException refusal(String use) {
        return QueryException.notSupported(name + " " + use);
    }
}
