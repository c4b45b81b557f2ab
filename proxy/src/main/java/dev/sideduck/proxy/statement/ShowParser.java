package dev.sideduck.proxy.statement;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.syntax.Token;
import dev.sideduck.mysql.syntax.TokenCursor;
import dev.sideduck.proxy.statement.ClientStatement.Show;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads what follows SHOW or DESCRIBE. */
final class ShowParser {
    private final TokenCursor in;
    private boolean full;
    private @Nullable String database;
    private String table = "";

    ShowParser(TokenCursor in) {
        this.in = in;
    }

    Show show() {
        full = in.acceptAny("GLOBAL", "FULL");
        in.acceptAny("SESSION", "LOCAL", "STORAGE");
        if (!in.at(Token.Type.WORD)) {
            throw in.error();
        }
        String word = in.next().keyword();
        return switch (word) {
            case "DATABASES", "SCHEMAS" -> filtered(ShowSubject.DATABASES);
            case "TABLES" -> inDatabase().filtered(ShowSubject.TABLES);
            case "TABLE" -> after("STATUS").inDatabase().filtered(ShowSubject.TABLE_STATUS);
            case "COLUMNS", "FIELDS" -> fromTable().filtered(ShowSubject.COLUMNS);
            case "INDEX", "INDEXES", "KEYS" -> fromTable().filtered(ShowSubject.INDEXES);
            case "CREATE" -> create();
            case "COLLATION" -> filtered(ShowSubject.COLLATIONS);
            case "CHARSET" -> filtered(ShowSubject.CHARACTER_SETS);
            case "CHARACTER" -> after("SET").filtered(ShowSubject.CHARACTER_SETS);
            case "TRIGGERS", "EVENTS" -> inDatabase().filtered(ShowSubject.valueOf(word));
            case "PROCEDURE", "FUNCTION" -> after("STATUS").filtered(ShowSubject.ROUTINES);
            case "VARIABLES", "STATUS" -> filtered(ShowSubject.valueOf(word));
            case "ENGINES", "PLUGINS", "PROCESSLIST" -> whole(ShowSubject.valueOf(word));
            case "WARNINGS", "ERRORS" ->
                whole(
                        in.accept("LIMIT") && in.next().text().equals("0")
                                ? ShowSubject.NO_WARNINGS
                                : ShowSubject.WARNINGS);
            case "GRANTS" -> grants();
            case "REPLICA", "SLAVE" -> after("STATUS").whole(ShowSubject.valueOf(word + "_STATUS"));
            default -> throw QueryException.notSupported("SHOW " + word);
        };
    }

    Show describe() {
        table();
        return new Show(
                ShowSubject.COLUMNS,
                false,
                database,
                table,
                in.atEnd() ? null : Phrase.of(in.identifierOrString()),
                null);
    }

    private Show create() {
        if (in.acceptAny("TABLE", "VIEW")) {
            return table().whole(ShowSubject.CREATE_TABLE);
        } else if (!in.acceptAny("DATABASE", "SCHEMA")) {
            throw QueryException.notSupported("SHOW CREATE " + in.keyword(0));
        }
        full = in.accept("IF", "NOT", "EXISTS");
        database = in.identifier();
        return whole(ShowSubject.CREATE_DATABASE);
    }

    private Show grants() {
        if (in.accept("FOR", "CURRENT_USER")) {
            in.accept("(", ")");
        } else if (in.at("FOR")) {
            throw QueryException.notSupported("SHOW GRANTS for a named user");
        }
        return whole(ShowSubject.GRANTS);
    }

    private ShowParser after(String word) {
        in.expect(word);
        return this;
    }

    private ShowParser inDatabase() {
        database = in.acceptAny("FROM", "IN") ? in.identifier() : database;
        return this;
    }

    private ShowParser fromTable() {
        in.expectOneOf(Set.of("FROM", "IN"));
        return table().inDatabase();
    }

    private ShowParser table() {
        table = in.identifier();
        if (in.accept(".")) {
            database = table;
            table = in.identifier();
        }
        return this;
    }

    private Show whole(ShowSubject subject) {
        return new Show(subject, full, database, table, null, null);
    }

    private Show filtered(ShowSubject subject) {
        Phrase like = in.accept("LIKE") ? Phrase.read(in) : null;
        return new Show(
                subject, full, database, table, like, like == null && in.accept("WHERE") ? Phrase.read(in) : null);
    }
}
