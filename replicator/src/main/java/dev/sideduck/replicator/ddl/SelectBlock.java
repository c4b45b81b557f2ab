package dev.sideduck.replicator.ddl;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.syntax.Token;
import dev.sideduck.mysql.syntax.TokenCursor;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The stars and tables of one SELECT in a view's text.
 *
 * @param stars the indexes of its stars among the view's tokens
 * @param names every name in its FROM clause, outside subqueries
 * @param mergesColumns whether USING or NATURAL makes one column of two
 */
record SelectBlock(
        List<Integer> stars, List<Source> sources, Set<String> names, boolean mergesColumns, boolean natural) {
    private static final Set<String> ENDS =
            TokenCursor.words("WHERE GROUP HAVING WINDOW ORDER LIMIT UNION EXCEPT INTERSECT FOR LOCK )");
    private static final Set<String> JOINS = Set.of(",", "JOIN", "STRAIGHT_JOIN");

    /** An entry of the FROM clause. It has no table if it is a subquery, a function, a CTE or a join in parentheses. */
    record Source(@Nullable TableName table, String alias) {}

    static List<SelectBlock> all(List<Token> tokens, LoggedSession session) {
        TokenCursor in = session.cursor(tokens);
        Set<String> commonTables = commonTables(in);
        List<SelectBlock> blocks = new ArrayList<>();
        for (int i = 0; i < tokens.size(); i++) {
            in.moveTo(i + 1);
            if (tokens.get(i).is("SELECT")) {
                List<Integer> stars = readStars(in);
                boolean onlyTestsForRows = i >= 2 && tokens.get(i - 2).is("EXISTS") && !in.atEnd();
                blocks.add(readFrom(in, onlyTestsForRows ? List.of() : stars, commonTables, session));
            } else if (tokens.get(i).is("TABLE")) {
                // Like a natural join, it takes whatever columns the table has.
                blocks.add(new SelectBlock(
                        List.of(), List.of(), Set.of(session.tableName(in).table()), false, true));
            }
        }
        return blocks;
    }

    /** The names that WITH may have defined. */
    private static Set<String> commonTables(TokenCursor in) {
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (int i = 0; !in.atEnd(); in.moveTo(++i)) {
            Token name = in.next();
            if (in.at("(")) {
                in.skipBalanced();
            }
            if (name.isName() && in.at("AS", "(")) {
                names.add(name.text());
            }
        }
        return names;
    }

    private static List<Integer> readStars(TokenCursor in) {
        List<Integer> stars = new ArrayList<>();
        while (!atEnd(in) && !atKeyword(in, Set.of("FROM"))) {
            if (in.at("*", ",") || in.at("*", "FROM")) {
                stars.add(in.position());
            }
            in.skipBalanced();
        }
        return stars;
    }

    private static SelectBlock readFrom(
            TokenCursor in, List<Integer> stars, Set<String> commonTables, LoggedSession session) {
        List<Source> sources = new ArrayList<>();
        int start = in.position();
        while (!atEnd(in)) {
            if (atKeyword(in, JOINS) || atKeyword(in, Set.of("FROM"))) {
                in.next();
                sources.add(source(in, commonTables, session));
            } else if (in.acceptAny("USE", "FORCE", "IGNORE")) {
                in.skipPast(")");
            } else {
                in.skipBalanced();
            }
        }
        int end = in.position();
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        in.moveTo(start);
        while (in.position() < end) {
            if (in.at("(") && in.atQuery(1)) {
                in.skipBalanced();
            } else {
                names.add(in.next().text());
            }
        }
        boolean natural = names.contains("NATURAL");
        return new SelectBlock(stars, sources, names, natural || names.contains("USING"), natural);
    }

    private static Source source(TokenCursor in, Set<String> commonTables, LoggedSession session) {
        TableName table = in.atName() ? session.tableName(in) : null;
        String name = table == null ? "" : in.peek(-1).text();
        boolean opaque = in.at("(") || commonTables.contains(name);
        in.acceptAny("LATERAL", "PARTITION");
        if (in.at("(")) {
            in.skipBalanced();
        }
        return new Source(opaque ? null : table, in.accept("AS") || in.atName() ? in.identifierOrString() : name);
    }

    private static boolean atEnd(TokenCursor in) {
        return in.atEnd() || atKeyword(in, ENDS);
    }

    private static boolean atKeyword(TokenCursor in, Set<String> words) {
        return in.peek().isAny(words) && !in.peek(-1).is(".");
    }

    /** Whether its result depends on which columns this table has. */
    boolean takesColumnsOf(TableName table) {
        return (natural || !stars.isEmpty()) && names.contains(table.table());
    }
}
