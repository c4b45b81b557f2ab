package dev.sideduck.proxy.sql.parse;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.syntax.Token;
import dev.sideduck.proxy.sql.parse.Statement.Kind;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the tokens alone tell about a statement, whether or not it can be parsed. */
public final class Outline {
    private static final Set<String> READS = Set.of("SELECT", "WITH", "TABLE", "VALUES");
    private static final Set<String> WRITES = Set.of(("INSERT UPDATE DELETE REPLACE LOAD CREATE ALTER DROP RENAME "
                    + "TRUNCATE GRANT REVOKE CALL LOCK OPTIMIZE REPAIR IMPORT INSTALL UNINSTALL FLUSH PURGE")
            .split(" ", -1));

    private Outline() {}

    public static Kind kind(List<Token> tokens) {
        String verb = tokens.stream()
                .dropWhile(token -> token.is("("))
                .findFirst()
                .filter(token -> token.type() == Token.Type.WORD)
                .map(token -> token.text().toUpperCase(Locale.ROOT))
                .orElse("");
        if (!READS.contains(verb)) {
            return WRITES.contains(verb) ? Kind.WRITE : Kind.OTHER;
        }
        Kind kind = Kind.READ;
        for (int i = 1; i < tokens.size(); i++) {
            Token previous = tokens.get(i - 1);
            Token token = tokens.get(i);
            if ((previous.is("FOR") && (token.is("UPDATE") || token.is("SHARE")))
                    || (previous.is("LOCK") && token.is("IN"))) {
                kind = Kind.LOCKING_READ;
            } else if (!previous.is(".")
                    && ((token.is("INTO") && !isVariable(tokens, i + 1)) || token.is("UPDATE") || token.is("DELETE"))) {
                return Kind.WRITE;
            }
        }
        return kind;
    }

    private static boolean isVariable(List<Token> tokens, int index) {
        return index < tokens.size() && tokens.get(index).type() == Token.Type.USER_VARIABLE;
    }

    /** The user variables after INTO, in lower case. */
    public static List<String> into(List<Token> tokens) {
        List<String> names = new ArrayList<>();
        for (int i = 1; i < tokens.size(); i++) {
            boolean listed = tokens.get(i - 1).is("INTO")
                    || (!names.isEmpty() && tokens.get(i - 1).is(",") && isVariable(tokens, i - 2));
            if (listed && isVariable(tokens, i)) {
                names.add(tokens.get(i).text().toLowerCase(Locale.ROOT));
            } else if (!names.isEmpty() && !tokens.get(i).is(",")) {
                break;
            }
        }
        return names;
    }

    public static Set<TableName> possibleTables(List<Token> tokens, @Nullable String database) {
        Set<TableName> names = new HashSet<>();
        for (int i = 0; i < tokens.size(); i++) {
            if (!tokens.get(i).isName()) {
                continue;
            }
            if (i >= 2 && tokens.get(i - 1).is(".") && tokens.get(i - 2).isName()) {
                names.add(new TableName(tokens.get(i - 2).text(), tokens.get(i).text()));
            } else if (database != null) {
                names.add(new TableName(database, tokens.get(i).text()));
            }
        }
        return names;
    }
}
