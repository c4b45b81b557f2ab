package dev.sideduck.proxy.sql.expr;

import dev.sideduck.mysql.json.JsonPath;
import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.proxy.sql.Value;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A bound MySQL expression: its tree, its type, and the SQL that computes it. To use that SQL more than once, go
 * through {@link Sql#let}. It is immutable: only {@link #changed} sets fields, and only those of a new copy.
 */
public final class Expr {
    public static final Expr NULL = new Expr("NULL", Kind.NULL, new ColumnType.Binary(ColumnType.Size.VARYING, 0), true)
            .withText(Coercibility.IGNORABLE, true)
            .withConstant(Value.NULL);

    private static final Set<String> VOLATILE = Set.of("RAND", "UUID", "UUID_SHORT", "RANDOM_BYTES");

    private final Kind kind;
    private Term term = new Term.Computed();
    private String sql;
    private ColumnType type;
    private boolean nullable;
    private @Nullable Value constant;
    private Coercibility coercibility;
    private boolean ascii;
    private @Nullable Expr number;
    private @Nullable Stored stored;
    private @Nullable String shown;
    private Set<Quirk> quirks = Set.of();
    private Letters letters = Letters.ANY;
    private Map<JsonPath, Term.ColumnRef> paths = Map.of();

    /** A value in its stored form, and how to get from that form to the expression's kind. */
    public record Stored(String sql, UnaryOperator<String> reader) {}

    private Expr(String sql, Kind kind, ColumnType type, boolean nullable) {
        this.sql = sql;
        this.kind = kind;
        this.type = type;
        this.nullable = nullable;
        coercibility = kind.isString() || kind == Kind.JSON ? Coercibility.IMPLICIT : Coercibility.NUMERIC;
    }

    public static Expr of(String sql, ColumnType type, boolean nullable) {
        return new Expr(sql, Kind.of(type), type, nullable);
    }

    public static Expr bool(String sql, boolean nullable) {
        return new Expr(sql, Kind.BOOL, Types.bigint(1), nullable);
    }

    /** A node of the tree, which {@code emit} translates now and again after each {@link #rewrite} below it. */
    public static Expr applied(String name, List<Expr> arguments, Function<List<Expr>, Expr> emit) {
        return emit.apply(arguments).withTerm(new Term.Application(name, arguments, List.of(), emit));
    }

    private Expr changed(Consumer<Expr> change) {
        Expr copy = new Expr(sql, kind, type, nullable);
        copy.term = term;
        copy.constant = constant;
        copy.coercibility = coercibility;
        copy.ascii = ascii;
        copy.number = number;
        copy.stored = stored;
        copy.shown = shown;
        copy.quirks = quirks;
        copy.letters = letters;
        copy.paths = paths;
        change.accept(copy);
        return copy;
    }

    public Term term() {
        if (term instanceof Term.Computed && constant == null) {
            Term.ColumnRef column = Term.ColumnRef.parse(carrier());
            if (column != null) {
                return column;
            }
        }
        return term instanceof Term.Computed && constant != null ? new Term.Constant() : term;
    }

    /** A DuckDB expression that needs no parentheses around it, held as {@link #kind} says. */
    public String sql() {
        return sql;
    }

    public Kind kind() {
        return kind;
    }

    /** What MySQL reports; BINARY(0) for the NULL kind. */
    public ColumnType type() {
        return type;
    }

    public boolean nullable() {
        return nullable;
    }

    /** Its value, where that is known before the query runs. */
    public @Nullable Value constant() {
        return constant;
    }

    public Coercibility coercibility() {
        return coercibility;
    }

    /** Whether a text is known to hold only characters from space to tilde, which makes collations cheap. */
    public boolean ascii() {
        return ascii;
    }

    /** What it is to arithmetic, if more than it shows: a hexadecimal literal's number, or a quotient's hidden digits. */
    public @Nullable Expr number() {
        return number;
    }

    /** A column's own form, where {@link #sql} is derived from it. */
    public @Nullable Stored stored() {
        return stored;
    }

    /** A DECIMAL's text, where it can have fewer decimals than the type: CASE shows each branch as it is. */
    public @Nullable String shown() {
        return shown;
    }

    public Set<Quirk> quirks() {
        return quirks;
    }

    /** What is known of an ASCII column's letter case; any other SQL loses it. */
    public Letters letters() {
        return letters;
    }

    Map<JsonPath, Term.ColumnRef> paths() {
        return paths;
    }

    /** Whether it is nothing but a column of a table or of a derived table. */
    public boolean isColumn() {
        return term() instanceof Term.ColumnRef;
    }

    public boolean isTableColumn() {
        return term() instanceof Term.ColumnRef column && column.stored();
    }

    /** Whether it is a call of one of these functions. */
    public boolean calls(Set<String> names) {
        return term instanceof Term.Application call && names.contains(call.name());
    }

    /** Whether this node or one below it passes the test. Subqueries are not entered. */
    public boolean contains(Predicate<Expr> test) {
        return test.test(this) || term.arguments().stream().anyMatch(argument -> argument.contains(test));
    }

    public Set<Term.ColumnRef> columns() {
        Set<Term.ColumnRef> found = new LinkedHashSet<>();
        if (term() instanceof Term.ColumnRef column) {
            found.add(column);
        } else if (term instanceof Term.Subselect subquery) {
            found.addAll(subquery.outer());
        }
        term.arguments().forEach(argument -> found.addAll(argument.columns()));
        return found;
    }

    /** Whether it can give another value each time that it is computed. */
    public boolean isVolatile() {
        return contains(part -> part.calls(VOLATILE));
    }

    /** False if it surely has the same value in every row, and needs no table for it. */
    public boolean readsRows() {
        return contains(part -> part.calls(VOLATILE)
                || (part.term() instanceof Term.Computed
                        ? Sql.mentionsColumn(part.sql)
                        : !part.isPure() || part.isColumn()));
    }

    /** Whether it depends on its {@link #columns} alone, and so can be repeated or computed in another place. */
    public boolean isScalar() {
        return !contains(part -> !part.isPure() || part.calls(VOLATILE));
    }

    private boolean isPure() {
        Term own = term();
        return !(own instanceof Term.Subselect || own instanceof Term.Aggregation || own instanceof Term.Computed);
    }

    /**
     * Replaces the outermost nodes for which {@code replacement} gives a value. The calls above them are translated
     * again, so their types and their choice of SQL follow the new arguments.
     */
    public Expr rewrite(Function<Expr, @Nullable Expr> replacement) {
        Expr replaced = replacement.apply(this);
        if (replaced != null || !(term instanceof Term.Application call)) {
            return replaced != null ? replaced : this;
        }
        List<Expr> arguments = call.arguments().stream()
                .map(argument -> argument.rewrite(replacement))
                .toList();
        return arguments.equals(call.arguments()) ? this : call.of(arguments);
    }

    public Expr withTerm(Term newTerm) {
        return changed(copy -> copy.term = newTerm);
    }

    /** Another value of the same type and collation, and as surely ASCII. */
    public Expr withSql(String newSql) {
        return kind == Kind.NULL
                ? this
                : new Expr(newSql, kind, type, nullable).changed(copy -> {
                    copy.coercibility = coercibility;
                    copy.ascii = ascii;
                    copy.quirks = quirks;
                });
    }

    /** The same value under another type of the same kind. */
    public Expr withType(ColumnType newType) {
        return changed(copy -> {
            copy.type = newType;
            copy.stored = newType.equals(type) ? stored : null;
            copy.shown = null;
        });
    }

    public Expr withNullable(boolean newNullable) {
        return changed(copy -> copy.nullable = newNullable);
    }

    public Expr withConstant(@Nullable Value value) {
        return changed(copy -> copy.constant = value);
    }

    public Expr withText(Coercibility newCoercibility, boolean newAscii) {
        return changed(copy -> {
            copy.coercibility = newCoercibility;
            copy.ascii = newAscii;
        });
    }

    public Expr withLetters(Letters known) {
        return changed(copy -> copy.letters = known);
    }

    /** Names the hidden columns that hold parts of this JSON column; any other SQL loses them. */
    public Expr withPaths(Map<JsonPath, Term.ColumnRef> stored) {
        return changed(copy -> copy.paths = stored);
    }

    public Expr withNumber(@Nullable Expr newNumber) {
        return changed(copy -> {
            copy.number = newNumber;
            copy.shown = null;
        });
    }

    public Expr withShown(@Nullable String text) {
        return changed(copy -> copy.shown = text);
    }

    public boolean has(Quirk quirk) {
        return quirks.contains(quirk);
    }

    public Expr with(Quirk quirk) {
        return withQuirks(Stream.concat(quirks.stream(), Stream.of(quirk)));
    }

    Expr without(Quirk quirk) {
        return withQuirks(quirks.stream().filter(other -> other != quirk));
    }

    Expr withQuirks(Stream<Quirk> newQuirks) {
        return kind == Kind.NULL
                ? this
                : changed(copy -> copy.quirks = newQuirks.collect(Collectors.toUnmodifiableSet()));
    }

    /** The value as it is once MySQL has stored it in a column of its type. */
    public Expr settled() {
        return number == null
                        && shown == null
                        && !isDateAsText()
                        && !has(Quirk.DIGIT_SHORT)
                        && !has(Quirk.HIDDEN_MICROS)
                ? this
                : converted(
                        "settled",
                        value -> Quirk.unclamped(Quirk.withoutHiddenMicros(value.withNumber(null)), value)
                                .possibleDatesOnly());
    }

    /** An implicit conversion, as a node of the tree. */
    Expr converted(String name, UnaryOperator<Expr> conversion) {
        return applied(name, List.of(this), arguments -> conversion.apply(arguments.get(0)));
    }

    Expr storedAs(String storedSql, UnaryOperator<String> reader) {
        return withSql(reader.apply(storedSql)).changed(copy -> copy.stored = new Stored(storedSql, reader));
    }

    /** The value with every digit that MySQL holds of it. */
    public Expr precise() {
        return number != null && kind == Kind.DECIMAL ? number : this;
    }

    /** The one SQL value from which {@link #carriedBy} can make this expression again. */
    public String carrier() {
        return stored != null ? stored.sql() : carriesNumber() ? precise().sql() : sql;
    }

    private boolean carriesNumber() {
        return number != null && kind == Kind.DECIMAL && number.stored == null;
    }

    /** This expression, where {@code reference} gives the value of its {@link #carrier}. */
    public Expr carriedBy(String reference) {
        if (stored != null) {
            return storedAs(reference, stored.reader());
        }
        return carriesNumber()
                ? withSql(Sql.call("round", reference, scale()))
                        .withNumber(precise().withSql(reference))
                : withSql(reference);
    }

    public Expr carriedBy(Term.ColumnRef column) {
        return kind == Kind.NULL
                ? withTerm(new Term.Constant())
                : carriedBy(column.sql()).withTerm(column);
    }

    /** Whether the carrier is the text of a date, which may be an impossible one. */
    public boolean isDateAsText() {
        return stored != null && kind.hasDate() && !(type instanceof ColumnType.Timestamp);
    }

    /** Refuses impossible dates, which MySQL's temporary tables keep or turn to zero by {@code sql_mode}. */
    public Expr possibleDatesOnly() {
        return isDateAsText() ? withSql(sql) : this;
    }

    /** Whether the carrier is a DECIMAL of more digits than DuckDB's, which {@link #sql} may fail to hold. */
    public boolean isWideDecimal() {
        return stored != null && kind == Kind.DECIMAL;
    }

    public boolean unsigned() {
        return Types.unsigned(type);
    }

    /** How many digits it has as a number. */
    public int precision() {
        return kind == Kind.BOOL ? 1 : Types.precision(type);
    }

    /** Digits after the point, of a number or of seconds; {@link ColumnType#UNSPECIFIED} for most floats and text. */
    public int scale() {
        return kind == Kind.NULL ? 0 : Types.scale(type);
    }

    /** The most characters that its text can have. */
    public long length() {
        return Types.length(type);
    }

    /** The most bytes that one value can take in DuckDB. */
    public long width() {
        return kind == Kind.TEXT && !ascii ? 4 * length() : length();
    }

    /** That of a text or of JSON; binary for all else. */
    public Collation collation() {
        return Types.collation(type);
    }
}
