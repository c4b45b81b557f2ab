package dev.sideduck.proxy.statement;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.syntax.Token;
import dev.sideduck.mysql.syntax.TokenCursor;
import dev.sideduck.proxy.sql.Settings;
import dev.sideduck.proxy.sql.parse.Node;
import dev.sideduck.proxy.sql.parse.Query;
import dev.sideduck.proxy.sql.parse.QueryParser;
import dev.sideduck.proxy.sql.parse.Statement;
import dev.sideduck.proxy.statement.TableCommand.OnDuplicate;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads a write that concerns a temporary table. Other writes go to MySQL unread, or are refused. */
public final class TableCommandParser {
    private static final Set<String> PRIORITIES = TokenCursor.words("LOW_PRIORITY HIGH_PRIORITY DELAYED QUICK");
    private static final Set<String> NOT_ENFORCED = TokenCursor.words("CHECK REFERENCES FULLTEXT SPATIAL PARTITION");

    private final Statement source;
    private final Settings settings;
    private final TokenCursor in;

    private TableCommandParser(ParsedStatement statement) {
        source = statement.source();
        settings = statement.settings();
        in = new TokenCursor(source.tokens());
    }

    /** Whether it begins with CREATE TEMPORARY or DROP TEMPORARY. */
    public static boolean saysTemporary(ParsedStatement statement) {
        List<Token> tokens = statement.source().tokens().list();
        return statement.body() instanceof ClientStatement.Write
                && tokens.size() > 1
                && tokens.get(1).is("TEMPORARY")
                && (tokens.get(0).is("CREATE") || tokens.get(0).is("DROP"));
    }

    public static TableCommand parse(ParsedStatement statement) {
        TableCommandParser parser = new TableCommandParser(statement);
        TableCommand command = parser.command();
        if (!parser.in.atEnd()) {
            throw unsupported(parser.in.peek().text() + " here");
        }
        return command;
    }

    private TableCommand command() {
        if (in.accept("CREATE", "TEMPORARY", "TABLE")) {
            return create();
        } else if (in.at("INSERT") || in.at("REPLACE")) {
            return insert();
        } else if (in.accept("DELETE")) {
            return delete();
        } else if (in.accept("TRUNCATE")) {
            in.accept("TABLE");
            return new TableCommand.Truncate(table());
        } else if (in.accept("DROP")) {
            boolean temporary = in.accept("TEMPORARY");
            if (in.acceptAny("TABLE", "TABLES")) {
                boolean ifExists = in.accept("IF", "EXISTS");
                List<TableName> tables = in.commaSeparated(this::table);
                in.acceptAny("RESTRICT", "CASCADE");
                return new TableCommand.Drop(tables, temporary, ifExists);
            }
        }
        throw unsupported("this statement");
    }

    private TableCommand create() {
        boolean ifNotExists = in.accept("IF", "NOT", "EXISTS");
        TableName table = table();
        boolean parenthesized = in.accept("(", "LIKE");
        if (parenthesized || in.accept("LIKE")) {
            TableName model = table();
            if (parenthesized) {
                in.expect(")");
            }
            return new TableCommand.Create(table, ifNotExists, "", model, OnDuplicate.FAIL, null);
        }
        int start = in.position();
        while (!in.atEnd() && !atQuery() && !in.at("AS") && !in.at("IGNORE") && !in.at("REPLACE")) {
            if (in.at("AUTO_INCREMENT")) {
                throw unsupported("the table option AUTO_INCREMENT");
            }
            in.skipBalanced();
        }
        List<Token> body = in.tokensSince(start);
        body.stream().filter(token -> token.isAny(NOT_ENFORCED)).findFirst().ifPresent(token -> {
            throw unsupported(token.keyword());
        });
        OnDuplicate onDuplicate = in.accept("IGNORE")
                ? OnDuplicate.IGNORE
                : in.accept("REPLACE") ? OnDuplicate.REPLACE : OnDuplicate.FAIL;
        boolean filled = in.accept("AS") || !in.atEnd();
        if (!filled && (body.isEmpty() || !body.get(0).is("("))) {
            throw in.error();
        }
        return new TableCommand.Create(table, ifNotExists, in.text(body), null, onDuplicate, filled ? query() : null);
    }

    private TableCommand insert() {
        boolean replaces = in.next().is("REPLACE");
        in.skipAll(PRIORITIES);
        OnDuplicate onDuplicate =
                replaces ? OnDuplicate.REPLACE : in.accept("IGNORE") ? OnDuplicate.IGNORE : OnDuplicate.FAIL;
        in.accept("INTO");
        TableName table = table();
        int start = in.position();
        while (!in.atEnd()) {
            if (in.at("ON", "DUPLICATE")) {
                throw unsupported("ON DUPLICATE KEY UPDATE");
            }
            in.skipBalanced();
        }
        in.moveTo(start);
        if (in.accept("SET")) {
            List<String> names = new ArrayList<>();
            List<@Nullable Node> row = new ArrayList<>();
            do {
                names.add(in.identifier());
                in.expect("=");
                row.add(value());
            } while (in.accept(","));
            return new TableCommand.Insert(table, onDuplicate, names, null, List.of(row));
        }
        List<String> columns = in.accept("(", ")") || !in.at("(") || atQuery()
                ? null
                : in.parenthesized(() -> in.commaSeparated(in::identifier));
        return in.acceptAny("VALUES", "VALUE")
                ? new TableCommand.Insert(table, onDuplicate, columns, null, in.commaSeparated(this::row))
                : new TableCommand.Insert(table, onDuplicate, columns, query(), List.of());
    }

    private List<@Nullable Node> row() {
        in.accept("ROW");
        in.expect("(");
        List<@Nullable Node> row = new ArrayList<>();
        for (boolean more = !in.at(")"); more; more = in.accept(",")) {
            row.add(value());
        }
        in.expect(")");
        return row;
    }

    private @Nullable Node value() {
        int start = in.position();
        List<Token> tokens = in.listElement();
        return tokens.size() == 1 && tokens.get(0).is("DEFAULT") ? null : expressionSince(start);
    }

    private TableCommand delete() {
        in.skipAll(PRIORITIES);
        in.accept("IGNORE");
        if (!in.accept("FROM")) {
            throw unsupported("a DELETE with a join");
        }
        TableName table = table();
        String alias = in.accept("AS") || in.atName() ? in.name() : table.table();
        if (!in.accept("WHERE")) {
            return new TableCommand.Delete(table, alias, null);
        }
        int start = in.position();
        do {
            in.skipBalanced();
        } while (!in.atEnd() && !in.at("ORDER") && !in.at("LIMIT"));
        return new TableCommand.Delete(table, alias, expressionSince(start));
    }

    private Node expressionSince(int start) {
        return QueryParser.expression(source.slice(start, in.position()).tokens(), settings);
    }

    private boolean atQuery() {
        int ahead = 0;
        while (in.peek(ahead).is("(")) {
            ahead++;
        }
        return in.atQuery(ahead);
    }

    private Query query() {
        if (!atQuery()) {
            throw in.error();
        }
        Statement query = source.from(in.position());
        if (query.kind() != Statement.Kind.READ || !query.into().isEmpty()) {
            throw unsupported("a query that locks or assigns");
        }
        in.moveTo(source.tokens().list().size());
        return query.query();
    }

    private TableName table() {
        String first = in.name();
        if (in.accept(".")) {
            return new TableName(tracked(first), tracked(in.identifier()));
        } else if (settings.database() == null) {
            throw new QueryException(ErrorCode.NO_DATABASE_SELECTED, "No database selected");
        }
        return new TableName(tracked(settings.database()), tracked(first));
    }

    private String tracked(String name) {
        return settings.ignoresTableNameCase() ? name.toLowerCase(Locale.ROOT) : name;
    }

    private static QueryException unsupported(String construct) {
        return QueryException.notSupported(construct + " with a temporary table on the copy");
    }
}
