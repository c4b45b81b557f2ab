package dev.sideduck.proxy.sql.expr;

import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.proxy.sql.Value;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A MySQL expression, translated. To use its SQL more than once, go through {@link Sql#let}.
 *
 * @param sql a DuckDB expression that needs no parentheses around it, held as {@code kind} says
 * @param type what MySQL reports; BINARY(0) for the NULL kind
 * @param constant its value, where that is known before the query runs
 * @param ascii whether a text is known to hold only characters from space to tilde, which makes collations cheap
 * @param number what it is to arithmetic, where that is more than it shows: a hexadecimal literal's number, or the
 *     digits that a division keeps beyond its scale
 * @param stored a column's own form, where {@code sql} is derived from it
 * @param shown a DECIMAL's text, where it can have fewer decimals than the type: CASE shows each branch as it is
 * @param quirks where MySQL treats it unlike others of its type
 * @param letters what is known of an ASCII column's letter case; any other SQL loses it
 */
public record Expr(
        String sql,
        Kind kind,
        ColumnType type,
        boolean nullable,
        @Nullable Value constant,
        Coercibility coercibility,
        boolean ascii,
        @Nullable Expr number,
        @Nullable Stored stored,
        @Nullable String shown,
        Set<Quirk> quirks,
        Letters letters) {
    public static final Expr NULL = new Expr(
            "NULL",
            Kind.NULL,
            new ColumnType.Binary(ColumnType.Size.VARYING, 0),
            true,
            Value.NULL,
            Coercibility.IGNORABLE,
            true,
            null,
            null,
            null,
            Set.of(),
            Letters.ANY);

    /** A value in its stored form, and how to get from that form to the expression's kind. */
    public record Stored(String sql, UnaryOperator<String> reader) {}

    public static Expr of(String sql, ColumnType type, boolean nullable) {
        Kind kind = Kind.of(type);
        Coercibility coercibility = kind.isString() || kind == Kind.JSON ? Coercibility.IMPLICIT : Coercibility.NUMERIC;
        return new Expr(sql, kind, type, nullable, null, coercibility, false, null, null, null, Set.of(), Letters.ANY);
    }

    public static Expr bool(String sql, boolean nullable) {
        return new Expr(
                sql,
                Kind.BOOL,
                Types.bigint(1),
                nullable,
                null,
                Coercibility.NUMERIC,
                false,
                null,
                null,
                null,
                Set.of(),
                Letters.ANY);
    }

    /** Another value of the same type and collation, and as surely ASCII. */
    public Expr withSql(String newSql) {
        return kind == Kind.NULL
                ? this
                : new Expr(
                        newSql, kind, type, nullable, null, coercibility, ascii, null, null, null, quirks, Letters.ANY);
    }

    /** The same value under another type of the same kind. */
    public Expr withType(ColumnType newType) {
        return new Expr(
                sql,
                kind,
                newType,
                nullable,
                constant,
                coercibility,
                ascii,
                number,
                newType.equals(type) ? stored : null,
                null,
                quirks,
                letters);
    }

    public Expr withNullable(boolean newNullable) {
        return new Expr(
                sql, kind, type, newNullable, constant, coercibility, ascii, number, stored, shown, quirks, letters);
    }

    public Expr withConstant(@Nullable Value value) {
        return new Expr(sql, kind, type, nullable, value, coercibility, ascii, number, stored, shown, quirks, letters);
    }

    public Expr withText(Coercibility newCoercibility, boolean newAscii) {
        return new Expr(
                sql, kind, type, nullable, constant, newCoercibility, newAscii, number, stored, shown, quirks, letters);
    }

    public Expr withLetters(Letters known) {
        return new Expr(sql, kind, type, nullable, constant, coercibility, ascii, number, stored, shown, quirks, known);
    }

    public Expr withNumber(@Nullable Expr newNumber) {
        return new Expr(
                sql, kind, type, nullable, constant, coercibility, ascii, newNumber, stored, null, quirks, letters);
    }

    public Expr withShown(@Nullable String text) {
        return new Expr(
                sql, kind, type, nullable, constant, coercibility, ascii, number, stored, text, quirks, letters);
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
        Set<Quirk> all = newQuirks.collect(Collectors.toUnmodifiableSet());
        return kind == Kind.NULL
                ? this
                : new Expr(
                        sql, kind, type, nullable, constant, coercibility, ascii, number, stored, shown, all, letters);
    }

    /** The value as it is once MySQL has stored it in a column of its type. */
    public Expr settled() {
        return Quirk.unclamped(withNumber(null), this).possibleDatesOnly();
    }

    Expr storedAs(String storedSql, UnaryOperator<String> reader) {
        Stored form = new Stored(storedSql, reader);
        return new Expr(
                reader.apply(storedSql),
                kind,
                type,
                nullable,
                null,
                coercibility,
                ascii,
                null,
                form,
                null,
                quirks,
                Letters.ANY);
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

    /** Whether the carrier is the text of a date, which may be an impossible one. */
    public boolean isDateAsText() {
        return stored != null && kind.hasDate() && !(type instanceof ColumnType.Timestamp);
    }

    /** Refuses impossible dates, which MySQL's temporary tables keep or turn to zero by {@code sql_mode}. */
    public Expr possibleDatesOnly() {
        return isDateAsText() ? withSql(sql) : this;
    }

    /** Whether the carrier is a DECIMAL of more digits than DuckDB's, which {@code sql} may fail to hold. */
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

    /** That of a text or of JSON; binary for all else. */
    public Collation collation() {
        return Types.collation(type);
    }
}
