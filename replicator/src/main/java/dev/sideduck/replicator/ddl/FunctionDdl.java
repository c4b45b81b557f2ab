package dev.sideduck.replicator.ddl;

import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.mysql.schema.StoredFunction;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.syntax.TokenCursor;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;

/** CREATE and DROP FUNCTION. A function that cannot be read is kept with an empty body, so that it is known to exist. */
record FunctionDdl(LoggedTokens tokens, LoggedSession session) {
    /** Takes over after the word FUNCTION. */
    void resolve(String verb, Effects effects) {
        TokenCursor in = tokens.cursor();
        boolean aggregate = in.peek(-2).is("AGGREGATE");
        boolean conditional = in.accept("IF", "NOT", "EXISTS") || in.accept("IF", "EXISTS");
        TableName written = session.tableName(in);
        TableName name = new TableName(written.database(), written.table().toLowerCase(Locale.ROOT));
        effects.before().databaseCollation(name.database()).ifPresent(collation -> {
            if (verb.equals("DROP")) {
                effects.add(new SchemaChange.DropFunction(name));
            } else if (verb.equals("CREATE")
                    && in.at("(")
                    && !(conditional && effects.before().functions().containsKey(name))) {
                effects.add(new SchemaChange.DefineFunction(
                        aggregate ? StoredFunction.unread(name) : read(name, collation)));
            }
        });
    }

    /** Reads from the parameters on. */
    StoredFunction read(TableName name, Collation databaseCollation) {
        try {
            return parse(name, new TypeResolver(session, databaseCollation));
        } catch (RuntimeException e) {
            return StoredFunction.unread(name);
        }
    }

    private StoredFunction parse(TableName name, TypeResolver types) {
        session.requireMySqlTypes();
        TokenCursor in = tokens.requireWhole();
        Supplier<ColumnType> type = () -> types.resolve(new TypeParser(in).type());
        List<StoredFunction.Parameter> parameters = in.parenthesized(() -> in.at(")")
                ? List.of()
                : in.commaSeparated(() -> {
                    in.accept("IN");
                    return new StoredFunction.Parameter(in.identifier(), type.get());
                }));
        in.expect("RETURNS");
        ColumnType returnType = type.get();
        boolean deterministic = readCharacteristics(in);
        int start = in.position();
        while (!in.atEnd()) {
            in.next();
        }
        return new StoredFunction(
                name,
                List.copyOf(parameters),
                returnType,
                in.text(in.tokensSince(start)),
                deterministic,
                session.statement().sqlMode().text(),
                session.statement().connectionCollation());
    }

    private static boolean readCharacteristics(TokenCursor in) {
        boolean deterministic = false;
        while (!in.peek(1).is(":")) {
            if (in.at("DETERMINISTIC") || in.accept("NOT")) {
                deterministic = !in.peek(-1).is("NOT");
                in.expect("DETERMINISTIC");
            } else if (in.acceptAny("READS", "MODIFIES")) {
                in.expect("SQL", "DATA");
            } else if (in.acceptAny("LANGUAGE", "CONTAINS", "NO")) {
                in.expect("SQL");
            } else if (in.accept("COMMENT") || in.accept("SQL", "SECURITY")) {
                in.next();
            } else {
                break;
            }
        }
        return deterministic;
    }
}
