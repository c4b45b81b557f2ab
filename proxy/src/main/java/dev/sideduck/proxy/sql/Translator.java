package dev.sideduck.proxy.sql;

import dev.sideduck.proxy.error.QueryException;
import java.util.Collections;
import java.util.List;

/** Turns a MySQL query into a DuckDB query with the same answer. Every failure is a {@link QueryException}. */
public final class Translator {
    private final Settings settings;
    private final SessionValues session;
    private final Relations relations;

    public Translator(Settings settings, SessionValues session, Relations relations) {
        this.settings = settings;
        this.session = session;
        this.relations = relations;
    }

    /** Translates a read, with one value for each {@code ?}. A write gets error 1290, and other statements 1235 or 1064. */
    public Translation translate(Statement statement, List<Value> parameters) {
        throw QueryException.notSupported("MySQL's dialect");
    }

    /** The columns of a read whose parameters are not known yet. Their types may change once they are. */
    public List<OutputColumn> describe(Statement statement) {
        return translate(statement, Collections.nCopies(statement.parameterCount(), Value.NULL))
                .columns();
    }
}
