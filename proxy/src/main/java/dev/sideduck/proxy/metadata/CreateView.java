package dev.sideduck.proxy.metadata;

import static dev.sideduck.mysql.schema.TableName.quote;
import static java.util.stream.Collectors.joining;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.View;
import dev.sideduck.mysql.syntax.SqlMode;
import dev.sideduck.mysql.syntax.Syntax;
import dev.sideduck.mysql.syntax.Token;
import dev.sideduck.mysql.syntax.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Writes SHOW CREATE VIEW's statement, from which a dump makes the view again. */
final class CreateView {
    private final View view;
    private final List<Token> tokens;

    CreateView(View view) {
        this.view = view;
        this.tokens =
                Tokens.of(view.select(), new Syntax(false, 0, SqlMode.DEFAULT)).list();
    }

    /** In the view's own database MySQL leaves that name out, so that a dump can be loaded into another. */
    String sql(boolean inOwnDatabase) {
        String columns = view.columnNames().isEmpty() || view.columnNames().equals(aliases())
                ? ""
                : view.columnNames().stream().map(TableName::quote).collect(joining(",", " (", ")"));
        return "CREATE ALGORITHM=UNDEFINED SQL SECURITY " + security(view) + " VIEW "
                + (inOwnDatabase ? quote(view.name().table()) : view.name().quoted()) + columns + " AS "
                + (inOwnDatabase ? withoutDatabase() : view.select());
    }

    static String security(View view) {
        return view.definerRights() ? "DEFINER" : "INVOKER";
    }

    private List<String> aliases() {
        List<String> aliases = new ArrayList<>();
        int depth = 0;
        for (int i = 0; i + 1 < tokens.size(); i++) {
            depth += tokens.get(i).nesting();
            if (depth == 0 && tokens.get(i).is("FROM")) {
                break;
            } else if (depth == 0 && tokens.get(i).is("AS")) {
                aliases.add(tokens.get(i + 1).text());
            }
        }
        return aliases;
    }

    /** The name stays if anything else has it too, or if a common table expression might hide a table. */
    private String withoutDatabase() {
        int[] places = IntStream.range(0, tokens.size())
                .filter(i -> tokens.get(i).isName()
                        && tokens.get(i).text().equals(view.name().database()))
                .toArray();
        if (!IntStream.of(places).allMatch(this::startsQualifiedName)
                || tokens.stream().anyMatch(token -> token.is("WITH"))) {
            return view.select();
        }
        StringBuilder sql = new StringBuilder();
        int copied = 0;
        for (int place : places) {
            sql.append(view.select(), copied, tokens.get(place).start());
            copied = tokens.get(place + 1).end();
        }
        return sql.append(view.select().substring(copied)).toString();
    }

    private boolean startsQualifiedName(int i) {
        return i > 0
                && !tokens.get(i - 1).is(".")
                && i + 1 < tokens.size()
                && tokens.get(i + 1).is(".");
    }
}
