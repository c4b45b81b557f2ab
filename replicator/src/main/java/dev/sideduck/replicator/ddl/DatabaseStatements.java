package dev.sideduck.replicator.ddl;

import dev.sideduck.mysql.schema.SourceServer;
import java.util.Locale;
import java.util.Set;

/** CREATE, ALTER and DROP DATABASE. */
record DatabaseStatements(Cursor cursor, Dialect dialect, Effects effects) {
    private static final Set<String> OPTION_STARTS = Set.of("DEFAULT", "CHARACTER", "CHAR", "COLLATE", "READ");

    void resolve(String verb, boolean orReplace) {
        boolean conditional = cursor.accept("IF", "NOT", "EXISTS") || cursor.accept("IF", "EXISTS");
        String name = verb.equals("ALTER") && nameIsLeftOut()
                ? cursor.defaultDatabase()
                : dialect.server().trackedName(cursor.name());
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
                    name, dialect.collation(charset, dialect.statement()::serverCollation)));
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
            if (cursor.accept("CHARSET") || cursor.accept("SET")) {
                spec = spec.withCharset(optionValue());
            } else if (cursor.accept("COLLATE")) {
                spec = spec.withCollation(optionValue());
            } else {
                cursor.next();
            }
        }
        return spec;
    }

    private String optionValue() {
        cursor.accept("=");
        return cursor.next().value().toLowerCase(Locale.ROOT);
    }
}
