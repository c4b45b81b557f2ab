package dev.sideduck.proxy.sql;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.proxy.sql.parse.Outline;
import dev.sideduck.proxy.sql.parse.Tokens;
import java.util.List;
import java.util.Set;

/** One statement, split into tokens but not yet parsed. It is immutable and cheap to make. */
public final class Statement {
    /** What a statement does, as far as its words tell. */
    public enum Kind {
        /** SELECT, WITH, TABLE or VALUES. */
        READ,
        /** A read with FOR UPDATE, FOR SHARE or LOCK IN SHARE MODE. */
        LOCKING_READ,
        /** Changes data, definitions, accounts or locks, calls a procedure, or is a SELECT with INTO. */
        WRITE,
        /** Anything else, such as SET, SHOW, USE, EXPLAIN, COMMIT or nonsense. */
        OTHER
    }

    private final Tokens tokens;
    private final Kind kind;

    private Statement(Tokens tokens) {
        this.tokens = tokens;
        this.kind = Outline.kind(tokens.list());
    }

    /** Throws a {@code QueryException} if a quote or a comment is left open. */
    public static Statement of(String sql, Settings settings) {
        return new Statement(Tokens.of(sql, settings));
    }

    /** Text in another dialect, which MySQL's lexer cannot split. */
    public static Statement opaque(String sql) {
        return new Statement(new Tokens(sql, List.of(), Set.of(), 0));
    }

    public Kind kind() {
        return kind;
    }

    /** The names of the optimizer hints, in upper case and without their arguments, such as {@code FRESH}. */
    public Set<String> hints() {
        return tokens.hints();
    }

    public int parameterCount() {
        return tokens.parameterCount();
    }

    /**
     * Every name that could be a table's, as spelt: a superset of the tables and views that the statement mentions. Keep
     * those that the catalog knows.
     */
    public Set<TableName> possibleTables(Settings settings) {
        return Outline.possibleTables(tokens.list(), settings.database());
    }

    public Tokens tokens() {
        return tokens;
    }
}
