package dev.sideduck.replicator.ddl;

import dev.sideduck.mysql.schema.Column;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.TableSchema;
import dev.sideduck.mysql.schema.View;
import dev.sideduck.mysql.syntax.Token;
import dev.sideduck.mysql.syntax.TokenCursor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * CREATE, ALTER and DROP VIEW. The server fixes the columns of a star when the view is made, so stars are written out
 * where the tables are known. {@link OutdatedViews} watches those that remain.
 */
record ViewDdl(TokenCursor cursor, LoggedSession session, Effects effects) {
    /** Takes over after the word VIEW. */
    void resolve(String verb) {
        if (verb.equals("DROP")) {
            cursor.accept("IF", "EXISTS");
            session.tableNames(cursor).stream()
                    .filter(effects::follows)
                    .forEach(name -> effects.add(new SchemaChange.DropView(name)));
            return;
        }
        // The server logs the clause even where the client left it out.
        boolean definerRights = cursor.tokensSince(0).stream().noneMatch(token -> token.is("INVOKER"));
        boolean conditional = cursor.accept("IF", "NOT", "EXISTS");
        TableName name = session.tableName(cursor);
        if (effects.follows(name) && !(conditional && effects.isTaken(name))) {
            read(name, definerRights)
                    .ifPresentOrElse(
                            view -> effects.add(new SchemaChange.DefineView(view)), () -> effects.askForView(name));
        }
    }

    /** The tokens from here up to the check option. */
    static List<Token> selectTokens(TokenCursor in) {
        int start = in.position();
        while (!in.atEnd()
                && !(in.at("WITH") && (in.peek(1).is("CHECK") || in.peek(2).is("CHECK")))) {
            in.next();
        }
        return in.tokensSince(start);
    }

    private Optional<View> read(TableName name, boolean definerRights) {
        List<String> columns =
                cursor.at("(") ? cursor.parenthesized(() -> cursor.commaSeparated(cursor::identifier)) : List.of();
        cursor.expect("AS");
        List<Token> tokens = selectTokens(cursor);
        Map<Integer, String> stars = new HashMap<>();
        for (SelectBlock block : SelectBlock.all(tokens, session)) {
            for (int star : block.stars()) {
                String qualifier =
                        tokens.get(star - 1).is(".") ? tokens.get(star - 2).text() : "";
                writtenOut(block, qualifier).ifPresent(text -> stars.put(star, text));
            }
        }
        String database = session.defaultDatabase();
        return PortableText.of(tokens, session, stars)
                .map(select -> new View(
                        name,
                        List.copyOf(columns),
                        select,
                        database.isEmpty() ? null : database,
                        session.statement().connectionCollation(),
                        definerRights));
    }

    private Optional<String> writtenOut(SelectBlock block, String qualifier) {
        List<SelectBlock.Source> sources = block.sources().stream()
                .filter(source -> qualifier.isEmpty() || source.alias().equals(qualifier))
                .toList();
        // Tables of the same name in two databases share their alias.
        if (sources.isEmpty()
                || (qualifier.isEmpty() && block.mergesColumns())
                || sources.stream().map(SelectBlock.Source::alias).distinct().count() < sources.size()) {
            return Optional.empty();
        }
        List<String> columns = new ArrayList<>();
        for (SelectBlock.Source source : sources) {
            Optional<TableSchema> table = Optional.ofNullable(source.table()).flatMap(effects::schema);
            if (table.isEmpty()) {
                return Optional.empty();
            }
            for (String column : visibleColumns(table.get())) {
                // The star's own qualifier serves the first column.
                boolean bare = qualifier.isEmpty() ? sources.size() == 1 : columns.isEmpty();
                columns.add((bare ? "" : TableName.quote(source.alias()) + ".") + TableName.quote(column));
            }
        }
        return Optional.of(String.join(", ", columns));
    }

    static List<String> visibleColumns(TableSchema table) {
        return table.columns().stream()
                .filter(column -> !column.invisible())
                .map(Column::name)
                .toList();
    }
}
