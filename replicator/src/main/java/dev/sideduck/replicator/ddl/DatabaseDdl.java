package dev.sideduck.replicator.ddl;

import dev.sideduck.mysql.schema.SourceServer;
import dev.sideduck.mysql.syntax.TokenCursor;
import java.util.Set;

/** CREATE, ALTER and DROP DATABASE. */
record DatabaseDdl(TokenCursor cursor, LoggedSession session, Effects effects) {
    private static final Set<String> OPTION_STARTS = Set.of("DEFAULT", "CHARACTER", "CHAR", "COLLATE", "READ");

    void resolve(String verb, boolean orReplace) {
        boolean conditional = cursor.accept("IF", "NOT", "EXISTS") || cursor.accept("IF", "EXISTS");
        String name = verb.equals("ALTER") && nameIsLeftOut()
                ? session.defaultDatabase()
                : session.server().trackedName(cursor.identifier());
        if (SourceServer.isSystemDatabase(name)) {
            return;
        }
        if (verb.equals("DROP") || orReplace) {
            effects.add(new SchemaChange.DropDatabase(name));
        }
        if (verb.equals("DROP")
                || (conditional && effects.before().databaseCollation(name).isPresent())) {
            return;
        }
        CharsetSpec charset = readOptions();
        if (verb.equals("CREATE") || !charset.equals(CharsetSpec.NONE)) {
            effects.add(new SchemaChange.DefineDatabase(
                    name, session.collation(charset, session.statement()::serverCollation)));
        }
    }

    /** A database may be called charset, so what follows that word decides. */
    private boolean nameIsLeftOut() {
        return cursor.peek().isAny(OPTION_STARTS)
                || (cursor.peek().is("CHARSET")
                        && !cursor.peek(1).isAny(OPTION_STARTS)
                        && !cursor.peek(1).is("CHARSET"));
    }

    private CharsetSpec readOptions() {
        CharsetSpec spec = CharsetSpec.NONE;
        while (!cursor.atEnd()) {
            if (CharsetSpec.acceptKeyword(cursor)) {
                spec = spec.withCharset(CharsetSpec.readName(cursor));
            } else if (cursor.accept("COLLATE")) {
                spec = spec.withCollation(CharsetSpec.readName(cursor));
            } else {
                cursor.next();
            }
        }
        return spec;
    }
}
