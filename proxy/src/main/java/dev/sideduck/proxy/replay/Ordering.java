package dev.sideduck.proxy.replay;

import dev.sideduck.mysql.syntax.Token;
import dev.sideduck.mysql.syntax.TokenCursor;
import dev.sideduck.mysql.syntax.Tokens;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What a query's outermost ORDER BY and LIMIT leave open.
 *
 * @param end the offset in the text at which more sort keys can be added
 * @param inner a construct that may leave an order open where no added key settles it
 */
record Ordering(
        String sql,
        boolean ordered,
        boolean limited,
        int end,
        @Nullable String inner) {
    private static final Set<String> ORDER_DEPENDENT =
            TokenCursor.words("GROUP_CONCAT JSON_ARRAYAGG JSON_OBJECTAGG ANY_VALUE OVER");

    static Ordering of(Tokens statement) {
        List<Token> tokens = statement.list();
        boolean ordered = false;
        int depth = 0;
        for (int i = 1; i < tokens.size(); i++) {
            Token previous = tokens.get(i - 1);
            Token token = tokens.get(i);
            depth += previous.nesting();
            if (depth == 0 && token.is("LIMIT") && !previous.is(".")) {
                return new Ordering(statement.sql(), ordered, true, token.start(), inner(tokens));
            }
            ordered |= depth == 0 && previous.is("ORDER") && token.is("BY");
        }
        return new Ordering(
                statement.sql(), ordered, false, tokens.get(tokens.size() - 1).end(), inner(tokens));
    }

    private static @Nullable String inner(List<Token> tokens) {
        int depth = 0;
        for (Token token : tokens) {
            depth += token.nesting();
            if (token.isAny(ORDER_DEPENDENT) || (depth > 0 && token.is("LIMIT"))) {
                return token.keyword();
            }
        }
        return null;
    }

    /** Whether ties could explain why two results with as many rows differ. */
    boolean couldExplain(Fingerprint one, Fingerprint other) {
        return one.rows() == other.rows() && (limited || (ordered && one.matches(other, false)));
    }

    /** The query, also sorted by all of its columns, so that only one answer is right. */
    String withoutTies(List<Fingerprint.Field> fields) {
        String keys = IntStream.rangeClosed(1, fields.size())
                .filter(position -> fields.get(position - 1).sortable())
                .mapToObj(Integer::toString)
                .collect(Collectors.joining(", "));
        return keys.isEmpty()
                ? sql
                : sql.substring(0, end) + (ordered ? ", " : " ORDER BY ") + keys + " " + sql.substring(end);
    }
}
