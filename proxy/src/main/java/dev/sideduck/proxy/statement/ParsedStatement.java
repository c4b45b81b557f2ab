package dev.sideduck.proxy.statement;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.proxy.sql.Settings;
import dev.sideduck.proxy.sql.parse.Statement;
import org.jspecify.annotations.Nullable;

/** A statement's text and what it asks for. Threads may share it. */
public final class ParsedStatement {
    private static final int TOKEN_BYTES = 150;

    private final Statement source;
    private final Settings settings;
    private final ClientStatement body;
    // Two threads may both make these, to equal values.
    private volatile @Nullable Mentions mentions;
    private volatile @Nullable StatementShape shape;

    private ParsedStatement(Statement source, Settings settings, ClientStatement body) {
        this.source = source;
        this.settings = settings;
        this.body = body;
    }

    /** Never throws: what cannot be read becomes {@link ClientStatement.Refused}, since MySQL may yet understand it. */
    public static ParsedStatement of(String sql, Settings settings, boolean duckDb) {
        try {
            return of(Statement.of(sql, settings), settings, duckDb);
        } catch (QueryException e) {
            return new ParsedStatement(
                    Statement.opaque(sql),
                    settings,
                    duckDb ? ClientStatement.Read.DUCKDB : new ClientStatement.Refused(e));
        }
    }

    /** Stands for bytes that are no text. */
    public static ParsedStatement refused(QueryException error, Settings settings) {
        return new ParsedStatement(Statement.opaque(""), settings, new ClientStatement.Refused(error));
    }

    static ParsedStatement of(Statement source, Settings settings, boolean duckDb) {
        try {
            return new ParsedStatement(source, settings, StatementParser.parse(source, settings, duckDb));
        } catch (QueryException e) {
            return new ParsedStatement(source, settings, new ClientStatement.Refused(e));
        }
    }

    public Statement source() {
        return source;
    }

    public String sql() {
        return source.sql();
    }

    /** Those under which it was read. Its names belong to their default database. */
    public Settings settings() {
        return settings;
    }

    public ClientStatement body() {
        return body;
    }

    /** Roughly the heap that it holds with its tree, in bytes. */
    public int weight() {
        return (int) Math.min(
                Integer.MAX_VALUE,
                2L * sql().length() + TOKEN_BYTES * (4L + source.tokens().list().size()));
    }

    /** The statement that runs, which SET STATEMENT wraps. */
    public ParsedStatement subject() {
        return body instanceof ClientStatement.Scoped scoped ? scoped.subject() : this;
    }

    /** Whether it is a query in DuckDB's dialect. */
    public boolean isDuckDb() {
        return (body instanceof ClientStatement.Explain explain ? explain.subject() : subject()).body()
                        instanceof ClientStatement.Read read
                && read.duckDb();
    }

    public StatementShape shape() {
        StatementShape known = shape;
        if (known == null) {
            known = shape = isDuckDb() ? StatementShape.ofDuckDb(sql()) : StatementShape.of(sql(), settings.syntax());
        }
        return known;
    }

    public Mentions mentions() {
        Mentions known = mentions;
        if (known == null) {
            known = mentions = Mentions.of(this);
        }
        return known;
    }
}
