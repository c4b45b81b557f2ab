package dev.sideduck.proxy.sql.expr;

import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;

/** What an {@link Expr} is made of. Questions about an expression are put to this tree, never to its SQL. */
public sealed interface Term {

    /**
     * A column, by the names that DuckDB knows it under.
     *
     * @param name quoted where it needs to be
     * @param stored false for a column of a derived table
     */
    record ColumnRef(String table, String name, boolean stored) implements Term {
        public String sql() {
            return table + "." + name;
        }

        /** Null unless the SQL is nothing but a column. */
        static @Nullable ColumnRef parse(String sql) {
            Matcher column = Sql.COLUMN.matcher(sql);
            return column.matches()
                    ? new ColumnRef(
                            column.group(1), column.group(2), column.group(2).startsWith("\""))
                    : null;
        }
    }

    /** A literal, or the value of a variable. */
    record Constant() implements Term {}

    /** A {@code ?}, counted from zero. */
    record Placeholder(int index) implements Term {}

    /**
     * A call of a function or an operator, by MySQL's name for it, or an implicit conversion.
     *
     * @param words the keywords of its syntax
     * @param emit translates the same call of other arguments
     */
    record Application(String name, List<Expr> arguments, List<String> words, Function<List<Expr>, Expr> emit)
            implements Term {
        Expr of(List<Expr> others) {
            return emit.apply(others).withTerm(new Application(name, others, words, emit));
        }
    }

    /** A subquery, and the columns of outer queries that it reads. */
    record Subselect(Set<ColumnRef> outer) implements Term {}

    /** The result of an aggregate or a window function. */
    record Aggregation(String name, List<Expr> arguments) implements Term {}

    /** A step within the SQL of one function. Nothing is known of it, so it is never repeated or moved. */
    record Computed() implements Term {}

    default List<Expr> arguments() {
        return List.of();
    }
}
