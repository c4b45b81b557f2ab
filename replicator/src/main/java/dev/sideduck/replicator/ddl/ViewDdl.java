package dev.sideduck.replicator.ddl;

import static java.util.stream.Collectors.joining;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.TableSchema;
import dev.sideduck.mysql.schema.View;
import dev.sideduck.mysql.syntax.Token;
import dev.sideduck.mysql.syntax.TokenCursor;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** CREATE, ALTER and DROP VIEW. A view whose text would mean something else later, or in another mode, is dropped. */
record ViewDdl(TokenCursor cursor, LoggedSession session, Effects effects) {
    private static final Set<String> BEFORE_STAR = Set.of("SELECT", "DISTINCT", "DISTINCTROW", "ALL", ",", ".");
    private static final Set<String> AFTER_ONLY_TABLE = Set.of("WHERE", "GROUP", "HAVING", "ORDER", "LIMIT");
    private static final Set<String> BEFORE_TABLE = Set.of("FROM", "JOIN", "STRAIGHT_JOIN");

    /** Moves past the clauses that may precede VIEW, and tells whether that word follows. */
    static boolean acceptHeading(TokenCursor cursor) {
        if (cursor.accept("ALGORITHM", "=")) {
            cursor.next();
        }
        if (cursor.accept("DEFINER", "=")) {
            cursor.next();
            if (!cursor.accept("(", ")") && cursor.at(Token.Type.USER_VARIABLE)) {
                cursor.next();
            }
        }
        if (cursor.accept("SQL", "SECURITY")) {
            cursor.next();
        }
        return cursor.accept("VIEW");
    }

    void resolve(String verb) {
        if (verb.equals("DROP")) {
            cursor.accept("IF", "EXISTS");
            session.tableNames(cursor).stream()
                    .filter(effects::follows)
                    .forEach(name -> effects.add(new SchemaChange.DropView(name)));
            return;
        }
        // With IF NOT EXISTS there is no telling which definition holds.
        boolean conditional = cursor.accept("IF", "NOT", "EXISTS");
        TableName name = session.tableName(cursor);
        if (effects.follows(name)) {
            Optional<View> view = conditional ? Optional.empty() : read(name);
            effects.add(view.<SchemaChange>map(SchemaChange.DefineView::new).orElse(new SchemaChange.DropView(name)));
        }
    }

    private Optional<View> read(TableName name) {
        List<String> columns = new ArrayList<>();
        while (cursor.accept("(") || cursor.accept(",")) {
            columns.add(cursor.identifier());
        }
        cursor.skipPast("AS");
        List<Token> tokens = new ArrayList<>();
        while (!cursor.atEnd() && !atCheckOption()) {
            tokens.add(cursor.next());
        }
        String database = session.defaultDatabase();
        return select(tokens)
                .filter(this::meansTheSameInAnyMode)
                .map(select -> new View(
                        name,
                        List.copyOf(columns),
                        select,
                        database.isEmpty() ? null : database,
                        session.statement().connectionCollation()));
    }

    private boolean atCheckOption() {
        return cursor.peek().is("WITH")
                && (cursor.peek(1).is("CHECK") || cursor.peek(2).is("CHECK"));
    }

    private boolean meansTheSameInAnyMode(String select) {
        return !(session.has("ANSI_QUOTES") && select.contains("\""))
                && !(session.has("NO_BACKSLASH_ESCAPES") && select.contains("\\"))
                && !(session.has("PIPES_AS_CONCAT") && select.contains("||"))
                && !session.has("ORACLE");
    }

    /** The text without comments. The server fixes the columns of a star when the view is made, and so must we. */
    private Optional<String> select(List<Token> tokens) {
        String sql = session.statement().sql();
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            if (i > 0) {
                String gap = sql.substring(tokens.get(i - 1).end(), token.start());
                text.append(gap.isBlank() ? gap : " ");
            }
            if (token.is("TABLE") || token.is("NATURAL")) {
                return Optional.empty();
            }
            if (!isStar(tokens, i)) {
                text.append(sql, token.start(), token.end());
                continue;
            }
            String qualifier = tokens.get(i - 1).is(".") ? tokens.get(i - 2).text() : "";
            Optional<TableSchema> table = starTable(tokens, qualifier);
            if (table.isEmpty()) {
                return Optional.empty();
            }
            text.append(qualifier.isEmpty() ? " " : "")
                    .append(table.get().columns().stream()
                            .filter(column -> !column.invisible())
                            .map(column -> TableName.quote(column.name()))
                            .collect(joining(qualifier.isEmpty() ? ", " : ", " + TableName.quote(qualifier) + ".")));
        }
        return Optional.of(text.toString());
    }

    private static boolean isStar(List<Token> tokens, int i) {
        return tokens.get(i).is("*")
                && tokens.get(i - 1).isAny(BEFORE_STAR)
                && !(i >= 3 && tokens.get(i - 3).is("EXISTS"));
    }

    /** The table that a star stands for, in a query without subqueries. */
    private Optional<TableSchema> starTable(List<Token> tokens, String qualifier) {
        if (tokens.stream().filter(token -> token.is("SELECT")).count() != 1) {
            return Optional.empty();
        }
        TokenCursor from = session.cursor(tokens);
        while (!from.atEnd()) {
            if (!from.next().isAny(BEFORE_TABLE) || !from.peek().isName()) {
                continue;
            }
            TableName table = session.tableName(from);
            boolean aliased = from.accept("AS") || from.peek().text().equals(qualifier);
            if (qualifier.isEmpty()) {
                if (aliased) {
                    from.next();
                }
                return from.atEnd() || from.peek().isAny(AFTER_ONLY_TABLE) ? effects.schema(table) : Optional.empty();
            }
            if (aliased ? from.peek().text().equals(qualifier) : table.table().equals(qualifier)) {
                return effects.schema(table);
            }
        }
        return Optional.empty();
    }
}
