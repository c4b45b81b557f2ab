package dev.sideduck.replicator.ddl;

import dev.sideduck.mysql.schema.SourceServer;
import dev.sideduck.mysql.schema.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** A place in a statement, for reading those parts that need no grammar: its kind and the names of its tables. */
final class Cursor {
    private final Tokenizer tokenizer;
    private final LoggedStatement statement;
    private final SourceServer server;
    private final List<Token> ahead = new ArrayList<>();

    Cursor(LoggedStatement statement, SourceServer server) {
        this.tokenizer = new Tokenizer(statement, server);
        this.statement = statement;
        this.server = server;
    }

    Token peek() {
        return peek(0);
    }

    Token peek(int distance) {
        while (ahead.size() <= distance) {
            ahead.add(tokenizer.next());
        }
        return ahead.get(distance);
    }

    Token next() {
        peek();
        return ahead.remove(0);
    }

    boolean atEnd() {
        return peek().kind() == Token.Kind.END || peek().is(";");
    }

    /** Moves past the keywords if all of them come next. */
    boolean accept(String... keywords) {
        for (int i = 0; i < keywords.length; i++) {
            if (!peek(i).is(keywords[i])) {
                return false;
            }
        }
        ahead.subList(0, keywords.length).clear();
        return true;
    }

    void skipAll(Set<String> keywords) {
        while (peek().isAny(keywords)) {
            next();
        }
    }

    void skipPast(String keyword) {
        while (!accept(keyword) && !atEnd()) {
            next();
        }
    }

    /** Moves past MariaDB's limit on the wait for a lock. */
    void skipLockWait() {
        if (!accept("NOWAIT") && accept("WAIT")) {
            next();
        }
    }

    String name() {
        if (!peek().isName()) {
            throw NotInPlaceException.unknownSyntax();
        }
        return next().value();
    }

    TableName tableName() {
        accept(".");
        String first = server.trackedName(name());
        return accept(".") ? new TableName(first, server.trackedName(name())) : new TableName(defaultDatabase(), first);
    }

    List<TableName> tableNames() {
        List<TableName> names = new ArrayList<>();
        do {
            names.add(tableName());
        } while (accept(","));
        return names;
    }

    /** Empty if the session had none. */
    String defaultDatabase() {
        return statement.defaultDatabase() == null ? "" : server.trackedName(statement.defaultDatabase());
    }
}
