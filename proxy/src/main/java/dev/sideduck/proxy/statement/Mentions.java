package dev.sideduck.proxy.statement;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.syntax.Token;
import dev.sideduck.proxy.sql.Settings;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What a statement may refer to. It is read off the tokens, so it holds for statements that only MySQL can parse, and
 * errs on the side of too much.
 *
 * @param tables every name that could be a table's, spelt as in the catalog
 * @param ownVariables how many of the variables are Sideduck's own business
 * @param userState a user variable or LAST_INSERT_ID
 * @param allColumns whether it may read columns without naming them
 */
public record Mentions(
        Set<TableName> tables,
        int ownVariables,
        boolean systemVariables,
        boolean userState,
        boolean rowCount,
        boolean foundRows,
        boolean allColumns) {
    private static final String OWN = "sideduck_";

    static Mentions of(ParsedStatement statement) {
        Settings settings = statement.settings();
        boolean batch = statement.body() instanceof ClientStatement.Batch;
        List<Token> tokens = statement.source().tokens().list();
        int own = ownTargets(statement.body());
        boolean system = false;
        boolean user = false;
        boolean rowCount = false;
        boolean foundRows = false;
        boolean allColumns = false;
        for (int i = 0; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            if (token.type() == Token.Type.SYSTEM_VARIABLE) {
                system = true;
                own = own == 0 && isOwnVariable(VariableName.of(token.text()).name()) ? 1 : own;
            }
            own += batch && token.isName() && isOwnVariable(token.text().toLowerCase(Locale.ROOT)) ? 1 : 0;
            user |= token.type() == Token.Type.USER_VARIABLE || token.is("LAST_INSERT_ID");
            rowCount |= token.is("ROW_COUNT");
            foundRows |= token.is("FOUND_ROWS");
            allColumns |= token.is("TABLE") || token.is("NATURAL") || (token.is("*") && isWildcard(tokens, i));
        }
        Set<TableName> tables = statement.source().possibleTables(settings);
        if (settings.ignoresTableNameCase()) {
            tables = tables.stream()
                    .map(name -> new TableName(
                            name.database().toLowerCase(Locale.ROOT),
                            name.table().toLowerCase(Locale.ROOT)))
                    .collect(Collectors.toSet());
        }
        return new Mentions(tables, own, system, user, rowCount, foundRows, allColumns);
    }

    /** Session tracking counts as our own, since forwarding depends on it. */
    public static boolean isOwnVariable(String name) {
        return name.startsWith(OWN) || name.startsWith("session_track_");
    }

    private static int ownTargets(ClientStatement body) {
        if (body instanceof ClientStatement.SetVariables set) {
            return (int) set.assignments().stream()
                    .filter(item -> item instanceof Assignment.ToSystem system
                            && isOwnVariable(system.variable().name()))
                    .count();
        }
        Phrase filter = body instanceof ClientStatement.Show show && show.subject() == ShowSubject.VARIABLES
                ? (show.like() != null ? show.like() : show.where())
                : null;
        return filter != null && filter.sql().toLowerCase(Locale.ROOT).contains("sideduck") ? 1 : 0;
    }

    /** As opposed to a multiplication, or the star of COUNT(*). */
    private static boolean isWildcard(List<Token> tokens, int star) {
        Token next = star + 1 < tokens.size() ? tokens.get(star + 1) : null;
        return next == null
                || next.is(",")
                || next.is("FROM")
                || next.is("INTO")
                || (star > 0 && tokens.get(star - 1).is("."));
    }
}
