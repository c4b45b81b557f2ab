package dev.sideduck.proxy.sql.parse;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.syntax.Hint;
import dev.sideduck.mysql.syntax.Token;
import dev.sideduck.mysql.syntax.Tokens;
import dev.sideduck.proxy.sql.Settings;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One statement, split into tokens once, and parsed when its query is first asked for. Threads may share it. */
public final class Statement {
    /** What a statement does, as far as its words tell. */
    public enum Kind {
        /** SELECT, WITH, TABLE or VALUES. */
        READ,
        /** A read with FOR UPDATE, FOR SHARE or LOCK IN SHARE MODE. */
        LOCKING_READ,
        /** Changes data, definitions, accounts or locks, calls a procedure, or selects into a file. */
        WRITE,
        /** Anything else, such as SET, SHOW, USE, EXPLAIN, COMMIT or nonsense. */
        OTHER
    }

    private final Tokens tokens;
    private final @Nullable Settings settings;
    private final Kind kind;
    // Two threads may both parse it, to equal trees.
    private volatile @Nullable Query query;

    private Statement(Tokens tokens, @Nullable Settings settings) {
        this(tokens, settings, Outline.kind(tokens.list()));
    }

    private Statement(Tokens tokens, @Nullable Settings settings, Kind kind) {
        this.tokens = tokens;
        this.settings = settings;
        this.kind = kind;
    }

    /** Throws a {@code QueryException} if a quote or a comment is left open. */
    public static Statement of(String sql, Settings settings) {
        return of(Tokens.of(sql, settings.syntax()), settings);
    }

    public static Statement of(Tokens tokens, Settings settings) {
        return new Statement(tokens, settings);
    }

    /** Text in another dialect, which MySQL's lexer cannot split. */
    public static Statement opaque(String sql) {
        return new Statement(new Tokens(sql, List.of(), List.of(), 0), null);
    }

    public String sql() {
        return tokens.sql();
    }

    /** Throws a {@code QueryException} if it is no query that Sideduck can read. */
    public Query query() {
        Query parsed = query;
        if (parsed == null) {
            parsed = QueryParser.parse(tokens, Objects.requireNonNull(settings));
            query = parsed;
        }
        return parsed;
    }

    /** The statement that begins at one of this one's tokens, such as the query after EXPLAIN. */
    public Statement from(int token) {
        return slice(token, tokens.list().size());
    }

    /** The statement made of the tokens from one index up to another. Parameters keep their numbers. */
    public Statement slice(int from, int to) {
        List<Token> part = tokens.list().subList(from, to);
        int start = part.isEmpty() ? 0 : part.get(0).start();
        int end = part.isEmpty() ? 0 : part.get(part.size() - 1).end();
        return new Statement(
                new Tokens(
                        sql().substring(start, end),
                        part.stream()
                                .map(old -> new Token(old.type(), old.text(), old.start() - start, old.end() - start))
                                .toList(),
                        tokens.optimizerHints().stream()
                                .filter(hint -> hint.nextToken() > from && hint.nextToken() < to)
                                .map(hint -> new Hint(hint.text(), hint.nextToken() - from))
                                .toList(),
                        tokens.parameterCount()),
                settings);
    }

    public boolean calculatesFoundRows() {
        return tokens.list().stream().anyMatch(token -> token.is("SQL_CALC_FOUND_ROWS"));
    }

    /** The query whose one value is FOUND_ROWS(). */
    public Statement counting() {
        return about(new Query.Counted(query().unlimited()), "FOUND_ROWS");
    }

    public boolean assignsVariables() {
        return tokens.list().stream().anyMatch(token -> token.is(":="));
    }

    /** The query whose one row has the values that {@code :=} leaves behind, labelled with their variables' names. */
    public Statement assigned() {
        Query assigning = query() instanceof Query.Stored stored ? stored.query() : query();
        if (assigning == null) {
            throw QueryException.notSupported(":= in a list of VALUES");
        }
        return about(new Query.Assigned(assigning), ":=");
    }

    /** It takes the same parameters, and its text serves only as a cache's key. */
    public Statement about(Query other, String mark) {
        Statement statement = new Statement(
                new Tokens(sql() + "\n\0" + mark, tokens.list(), tokens.optimizerHints(), parameterCount()),
                settings,
                Kind.READ);
        statement.query = other;
        return statement;
    }

    /** The lower-case names in {@code INTO @a, @b}. The query is translated as if it had no such clause. */
    public List<String> into() {
        return Outline.into(tokens.list());
    }

    /** The values of the SET_VAR hints, by lower-case name. */
    public Map<String, String> variableHints() {
        return optimizerHints().variables();
    }

    /** The milliseconds of the MAX_EXECUTION_TIME hint. */
    public OptionalLong maxExecutionTime() {
        return optimizerHints().maxExecutionTime();
    }

    private OptimizerHints optimizerHints() {
        return settings == null ? OptimizerHints.NONE : OptimizerHints.of(tokens, settings.syntax());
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
