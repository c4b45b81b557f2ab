package dev.sideduck.replicator.ddl;

import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.mysql.schema.Partitioning;
import dev.sideduck.mysql.schema.SourceServer;
import dev.sideduck.mysql.schema.StoredFunction;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.syntax.SqlMode;
import dev.sideduck.mysql.syntax.TokenCursor;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads what SHOW CREATE gives, in the places where {@code information_schema} loses characters or is ambiguous. */
public record ShownDefinitions(SourceServer server) {
    public StoredFunction function(
            TableName name, String shown, SqlMode sqlMode, Collation connectionCollation, Collation databaseCollation) {
        LoggedSession session =
                new LoggedSession(server, LoggedStatement.shown(shown, name.database(), sqlMode, connectionCollation));
        LoggedTokens tokens = LoggedTokens.of(session);
        tokens.cursor().skipPast("FUNCTION");
        if (tokens.cursor().atEnd() || tokens.cursor().peek(-2).is("AGGREGATE")) {
            return StoredFunction.unread(name);
        }
        tokens.cursor().next();
        return new FunctionDdl(tokens, session).read(name, databaseCollation);
    }

    /** A data type by itself; empty if the text is none. */
    public Optional<ColumnType> type(String written, Collation inherited) {
        LoggedSession session = new LoggedSession(
                server, LoggedStatement.shown(written, "", SqlMode.DEFAULT, new Collation("utf8mb4_bin")));
        try {
            TokenCursor in = LoggedTokens.of(session).requireWhole();
            ColumnSpec.Type type = new TypeParser(in).type();
            in.expectEnd();
            return Optional.of(new TypeResolver(session, inherited).resolve(type));
        } catch (RuntimeException e) {
            return Optional.empty();
        }
    }

    /** A view's SELECT. */
    public Optional<String> select(String shown) {
        LoggedTokens tokens = LoggedTokens.of(session(shown));
        tokens.cursor().skipPast("AS");
        return Optional.of(tokens)
                .filter(LoggedTokens::whole)
                .map(whole -> whole.cursor().text(ViewDdl.selectTokens(whole.cursor())));
    }

    public @Nullable Partitioning partitioning(String shown) {
        LoggedSession session = session(shown);
        LoggedTokens tokens = LoggedTokens.of(session);
        tokens.cursor().skipPast("PARTITION");
        return tokens.whole() && tokens.cursor().accept("BY")
                ? new PartitionParser(tokens.cursor(), session).scheme()
                : null;
    }

    private LoggedSession session(String shown) {
        return new LoggedSession(server, LoggedStatement.shown(shown, "", SqlMode.DEFAULT, Collation.BINARY));
    }
}
