package dev.sideduck.replicator.check;

import dev.sideduck.mysql.schema.SourceServer;
import dev.sideduck.replicator.source.Queries;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The account that the server matched. Its privileges are tested by using them, which holds for roles, wildcards and
 * partial revokes alike.
 *
 * @param roleActivation a statement that turns on its roles, if it has some and none is active
 */
record Account(String name, Optional<String> roleActivation) {
    private static final Pattern ROLE_GRANT = Pattern.compile("GRANT (`[^`]+`).* TO .*");

    static Account of(Connection connection, SourceServer server) throws SQLException {
        String current = Queries.value(connection, "SELECT CURRENT_USER()");
        int at = current.lastIndexOf('@');
        String name = quote(current.substring(0, at), current.substring(at + 1));
        Optional<String> role = Queries.rows(connection, "SHOW GRANTS").stream()
                .map(row -> ROLE_GRANT.matcher(row.get(0)))
                .filter(Matcher::matches)
                .map(grant -> grant.group(1))
                .findFirst();
        if (role.isEmpty()
                || !Queries.value(connection, "SELECT CURRENT_ROLE()").matches("|NONE")) {
            return new Account(name, Optional.empty());
        }
        return new Account(
                name,
                Optional.of("SET DEFAULT ROLE " + (server.mariaDb() ? role.get() + " FOR " : "ALL TO ") + name + ";"));
    }

    static String quote(String user, String host) {
        return literal(user) + "@" + literal(host);
    }

    String grant(String privileges, String scope) {
        return "Run on the source: GRANT " + privileges + " ON " + scope + " TO " + name + ";"
                + roleActivation
                        .map(sql -> "\nOr, if the account's role has this privilege, turn the role on: " + sql)
                        .orElse("");
    }

    private static String literal(String text) {
        return "'" + text.replace("\\", "\\\\").replace("'", "''") + "'";
    }
}
