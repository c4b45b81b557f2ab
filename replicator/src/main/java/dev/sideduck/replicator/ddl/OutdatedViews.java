package dev.sideduck.replicator.ddl;

import dev.sideduck.mysql.schema.SourceServer;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.View;
import dev.sideduck.mysql.syntax.SqlMode;
import dev.sideduck.mysql.syntax.Token;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * Finds the views whose text, as the binlog gave it, would mean something else after a statement. The server bound
 * their stars and unqualified names when they were made; we bind them at each query.
 */
record OutdatedViews(SourceServer server, Effects effects) {
    void askForThem() {
        for (SchemaChange change : effects.changes()) {
            if (change instanceof SchemaChange.AlterTable alter) {
                check(alter.after().name());
            } else if (change instanceof SchemaChange.CreateTable create) {
                check(create.schema().name());
            } else if (change instanceof SchemaChange.RenameTable rename) {
                check(rename.to());
            } else if (change instanceof SchemaChange.CopyAgain copy && effects.mayHaveOtherColumns(copy.name())) {
                check(copy.name());
            } else if (change instanceof SchemaChange.DefineView define) {
                check(define.view().name());
            }
        }
    }

    private void check(TableName table) {
        Optional<List<String>> before = effects.before().schema(table).map(ViewDdl::visibleColumns);
        Optional<List<String>> after = effects.schema(table).map(ViewDdl::visibleColumns);
        if (before.isPresent() && before.equals(after)) {
            return;
        }
        Set<String> added = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        before.ifPresent(old -> {
            after.ifPresent(added::addAll);
            old.forEach(added::remove);
        });
        String mention = table.table().toLowerCase(Locale.ROOT).replace("`", "``");
        for (View view : effects.before().views().values()) {
            if (!view.name().equals(table)
                    && view.select().toLowerCase(Locale.ROOT).contains(mention)
                    && isOutdated(view, table, added)) {
                effects.askForView(view.name());
            }
        }
    }

    private boolean isOutdated(View view, TableName table, Set<String> addedColumns) {
        LoggedSession session = new LoggedSession(
                server, LoggedStatement.shown(view.select(), "", SqlMode.DEFAULT, view.connectionCollation()));
        LoggedTokens read = LoggedTokens.of(session);
        if (!read.whole()) {
            return true;
        }
        List<Token> tokens = ViewDdl.selectTokens(read.cursor());
        List<SelectBlock> blocks;
        try {
            blocks = SelectBlock.all(tokens, session);
        } catch (RuntimeException unreadable) {
            return true;
        }
        return blocks.stream().anyMatch(block -> block.takesColumnsOf(table))
                || (blocks.stream().anyMatch(block -> block.names().contains(table.table()))
                        && blocks.stream()
                                        .mapToInt(block -> block.sources().size())
                                        .sum()
                                > 1
                        && IntStream.range(1, tokens.size())
                                .anyMatch(i -> isBareName(tokens, i)
                                        && addedColumns.contains(tokens.get(i).text())));
    }

    private static boolean isBareName(List<Token> tokens, int i) {
        return tokens.get(i).isName()
                && !tokens.get(i - 1).isAny(Set.of(".", "AS", "FROM", "JOIN"))
                && !(i + 1 < tokens.size() && tokens.get(i + 1).isAny(Set.of(".", "(")));
    }
}
