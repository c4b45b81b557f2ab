package dev.sideduck.proxy.statement;

import dev.sideduck.mysql.syntax.Token;
import dev.sideduck.proxy.sql.Settings;
import dev.sideduck.proxy.sql.Statement;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** MariaDB's {@code SET STATEMENT x = y FOR ...}, which its driver uses for timeouts. */
public record Scoped(Statement assignments, Statement subject) {
    /** Null for any other statement. */
    public static @Nullable Scoped of(Statement statement, Settings settings) {
        List<Token> tokens = statement.tokens().list();
        if (!settings.mariaDb()
                || tokens.size() < 2
                || !tokens.get(0).is("SET")
                || !tokens.get(1).is("STATEMENT")) {
            return null;
        }
        String sql = statement.tokens().sql();
        return tokens.stream()
                .filter(token -> token.is("FOR"))
                .findFirst()
                .map(split -> new Scoped(
                        Statement.of("SET " + sql.substring(tokens.get(1).end(), split.start()), settings),
                        Statement.of(sql.substring(split.end()), settings)))
                .orElse(null);
    }
}
