package dev.sideduck.proxy.sql.parse;

import dev.sideduck.proxy.sql.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An expression as written. Parentheses leave no trace, so expressions that MySQL takes for the same are equal. */
public sealed interface Node {
    /** The expressions directly inside this one that belong to the same SELECT. */
    default List<Node> children() {
        return List.of();
    }

    /** A constant. {@code charset} is that of an introducer, such as {@code _latin1}. */
    record Literal(Value value, @Nullable String charset) implements Node {}

    /** A literal such as 0x41, x'41' or b'1', which is a string or a number as its context needs. */
    record Bits(Value.Bytes value, boolean hexadecimal, boolean quoted) implements Node {}

    /** A literal such as {@code DATE '2024-02-29'}; the type is DATE, TIME or TIMESTAMP. */
    record Temporal(String type, String text) implements Node {}

    /** A {@code ?}, counted from zero. */
    record Parameter(int index) implements Node {}

    /** A parameter or a variable of a stored function. */
    record Local(int slot) implements Node {}

    /** A column or an alias. */
    record Name(@Nullable String database, @Nullable String table, String column) implements Node {
        @Override
        public String toString() {
            return (database == null ? "" : database + ".") + (table == null ? "" : table + ".") + column;
        }
    }

    /** {@code @name} or {@code @@name}, in lower case. */
    record Variable(String name, boolean system) implements Node {}

    /**
     * A function or an operator, by its upper-case name.
     *
     * @param words the parts of its syntax that are not expressions, such as an interval's unit
     */
    record Call(String name, List<Node> arguments, List<String> words) implements Node {
        /** The name of a call whose words are a database and a stored function in it. */
        public static final String QUALIFIED = ".";

        public static Call of(String name, Node... arguments) {
            return new Call(name, List.of(arguments), List.of());
        }

        @Override
        public List<Node> children() {
            return arguments;
        }
    }

    /** An aggregate, or with {@code over} any window function. COUNT(*) has no arguments. */
    record Aggregate(
            String name,
            boolean distinct,
            List<Node> arguments,
            List<Query.Order> order,
            String separator,
            Query.@Nullable Window over)
            implements Node {
        @Override
        public List<Node> children() {
            return over == null ? arguments : over.withExpressions(arguments);
        }
    }

    /** A subquery used as a value. */
    record Subquery(Query query) implements Node {}

    /** EXISTS. */
    record Exists(Query query) implements Node {}

    /** {@code left operator ANY|ALL (query)}; IN is {@code = ANY}. */
    record Quantified(Node left, String operator, boolean all, Query query) implements Node {
        @Override
        public List<Node> children() {
            return List.of(left);
        }
    }
}
