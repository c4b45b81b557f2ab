package dev.sideduck.replicator.ddl;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.syntax.Token;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Writes logged tokens so that they mean the same under the default SQL mode, where that can be done. */
final class PortableText {
    private PortableText() {}

    static Optional<String> of(List<Token> tokens, LoggedSession session) {
        return of(tokens, session, Map.of());
    }

    /** Comments are left out, and the tokens at some indexes are replaced. */
    static Optional<String> of(List<Token> tokens, LoggedSession session, Map<Integer, String> replacements) {
        String sql = session.statement().sql();
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            if (hasOtherMeaning(token, session)) {
                return Optional.empty();
            }
            String gap = i == 0 ? "" : sql.substring(tokens.get(i - 1).end(), token.start());
            text.append(gap.isBlank() ? gap : " ");
            text.append(replacements.containsKey(i) ? replacements.get(i) : written(token, session));
        }
        return Optional.of(text.toString());
    }

    private static boolean hasOtherMeaning(Token token, LoggedSession session) {
        return session.has("ORACLE")
                || (token.is("||") && session.has("PIPES_AS_CONCAT"))
                || (token.is("NOT") && session.has("HIGH_NOT_PRECEDENCE"))
                || (token.type() == Token.Type.STRING && token.text().isEmpty() && session.has("EMPTY_STRING_IS_NULL"));
    }

    private static String written(Token token, LoggedSession session) {
        String text = session.statement().sql().substring(token.start(), token.end());
        if (token.type() == Token.Type.QUOTED_NAME) {
            return TableName.quote(token.text());
        }
        return token.type() == Token.Type.STRING && session.has("NO_BACKSLASH_ESCAPES")
                ? text.replace("\\", "\\\\")
                : text;
    }
}
