package dev.sideduck.proxy.sql.expr;

import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.BIGINT;
import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.BOOLEAN;
import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.DOUBLE;
import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.VARCHAR;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.mysql.text.DoubleText;
import dev.sideduck.proxy.result.ClientCharset;
import dev.sideduck.proxy.sql.Value;
import java.util.List;
import java.util.Set;

/** MySQL's implicit conversions to strings, and its rules for whose collation prevails. */
public final class Strings {
    static final JavaFunction FLOAT_TEXT = JavaFunction.of(
            "float_text",
            VARCHAR,
            List.of(DOUBLE, BOOLEAN, BIGINT),
            in -> DoubleText.of(in.real(0), in.bool(1), (int) in.integer(2)));
    static final JavaFunction TIME_TEXT = JavaFunction.of(
            "time_text",
            VARCHAR,
            List.of(BIGINT, BIGINT),
            in -> new TemporalText.Parsed(in.integer(0), (int) in.integer(1), true).timeText());
    static final JavaFunction ENCODE = JavaFunction.of(
            "encode",
            VARCHAR,
            List.of(VARCHAR, VARCHAR),
            in -> ByteTexts.toHex(storedBytes(in.text(0), in.parsed(1, ClientCharset.class, Strings::charset))));

    private static final Set<String> UTF8 = Set.of("utf8mb4", "utf8mb3", "ascii");
    private static final Set<String> UNICODE = Set.of("utf8mb4", "utf8mb3", "ucs2", "utf16", "utf16le", "utf32");

    private static final int LONGEST_ADDRESS = 39;
    private static final int LONGEST_DOUBLE = 22;

    private Strings() {}

    /** The collation that several strings share, and whether all of them are surely ASCII. */
    public record Common(Collation collation, Coercibility coercibility, boolean ascii) {
        public boolean isBinary() {
            return collation.equals(Collation.BINARY);
        }

        /** A result made of the strings' characters, and of no others unless they are ASCII. */
        public Expr result(String sql, long length, boolean nullable) {
            return Expr.of(sql, Types.string(length, collation), nullable).withText(coercibility, ascii);
        }

        /** One of the strings, as TEXT or BYTES in this collation. */
        public Expr convert(Expr string) {
            if (isBinary()) {
                return toBytes(string);
            }
            if (string.kind() == Kind.BYTES) {
                return Literals.text(decode(string, collation), collation);
            }
            return string.withType(Types.string(string.length(), collation));
        }
    }

    /** What a string function makes of a value: TEXT or BYTES. Numbers and times take the connection's collation. */
    public static Expr toString(Expr value, Collation connection) {
        if (value.type() instanceof ColumnType.Labelled) {
            return value.withType(Types.string(value.length(), value.collation()));
        } else if (value.kind().isString()) {
            return value;
        } else if (value.type() instanceof ColumnType.Address) {
            return Expr.of(value.sql(), Types.string(LONGEST_ADDRESS, connection), value.nullable())
                    .withText(Coercibility.NUMERIC, true);
        } else if (value.kind() == Kind.JSON) {
            return Expr.of(
                    Sql.cast(value, "VARCHAR"), Types.string(value.length(), value.collation()), value.nullable());
        } else if (value.type() instanceof ColumnType.Bit bit) {
            int bytes = (bit.bits() + 7) / 8;
            String sql = Sql.call("unhex", Sql.call("lpad", Sql.call("hex", value), 2 * bytes, "'0'"));
            return Expr.of(sql, Types.string(bytes, Collation.BINARY), value.nullable());
        }
        Expr text = Expr.of(text(value), Types.string(value.length(), connection), value.nullable());
        if (value.constant() instanceof Value.Int number) {
            text = text.withConstant(Value.of(number.value().toString()));
        }
        return text.withText(value.kind() == Kind.NULL ? Coercibility.IGNORABLE : Coercibility.NUMERIC, true);
    }

    private static String text(Expr value) {
        Quirk.OTHER_TEXT.refuseIn(value, "this computed " + value.kind() + " value as a string");
        if (value.shown() != null) {
            return value.shown();
        }
        String text = switch (value.kind()) {
            case NULL, INT -> Sql.cast(value, "VARCHAR");
            case BOOL -> Sql.cast(Numbers.toNumber(value), "VARCHAR");
            case DECIMAL ->
                value.isWideDecimal()
                        ? WideDecimals.text(value.carrier(), value.scale())
                        : Sql.cast(
                                Sql.cast(
                                        value,
                                        StoredForms.duckDbType(Types.decimal(value.precision() + 1, value.scale()))),
                                "VARCHAR");
            case DOUBLE -> floatText(value);
            case DATE, DATETIME, TIME -> temporalText(value);
            default -> throw QueryException.notSupported("a spatial value or a vector as a string");
        };
        int width = zeroFilledWidth(value.type());
        return width == 0
                ? text
                : Sql.let(
                        text,
                        digits -> Sql.when(
                                Sql.call("length", digits) + " < " + width,
                                Sql.call("lpad", digits, width, "'0'"),
                                digits));
    }

    /** MySQL fits a computed double into fewer characters than one that it reads from a table. */
    private static String floatText(Expr value) {
        boolean single = ((ColumnType.Floating) value.type()).bytes() == 4;
        String text = FLOAT_TEXT.call(value, single, value.scale());
        return single || value.scale() >= 0 || value.isTableColumn()
                ? text
                : Sql.let(
                        text,
                        digits -> Sql.unless(
                                Sql.call("length", digits) + " > " + LONGEST_DOUBLE,
                                "so long a computed DOUBLE as a string",
                                digits));
    }

    private static int zeroFilledWidth(ColumnType type) {
        if (type instanceof ColumnType.Int integer && integer.zerofill()) {
            return integer.displayWidth() > 0 ? integer.displayWidth() : (int) Types.length(type);
        } else if (type instanceof ColumnType.Decimal decimal && decimal.zerofill()) {
            return (int) Types.length(type) - 1;
        }
        boolean filled = type instanceof ColumnType.Year
                || (type instanceof ColumnType.Floating floating && floating.zerofill());
        return filled ? (int) Types.length(type) : 0;
    }

    static String temporalText(Expr value) {
        if (value.isDateAsText()) {
            return value.carrier();
        } else if (value.kind() == Kind.TIME) {
            return TIME_TEXT.call(Sql.call("epoch_us", value), value.scale());
        }
        int length = (int) value.length();
        String zero = "'" + "0000-00-00 00:00:00.000000".substring(0, length) + "'";
        return Sql.let(
                value,
                date -> Sql.when(
                        Sql.call("isinf", date),
                        zero,
                        value.kind() == Kind.DATE
                                ? Sql.cast(date, "VARCHAR")
                                : Sql.call("left", Sql.call("strftime", date, "'%Y-%m-%d %H:%M:%S.%f'"), length)));
    }

    /** A string's bytes in its own character set. */
    public static Expr toBytes(Expr string) {
        if (string.kind() == Kind.BYTES) {
            return string;
        }
        String charset = string.collation().charset();
        if (string.constant() instanceof Value.Text text) {
            return Literals.bytes((Value.Bytes) Value.of(charset(charset).encode(text.value())));
        }
        String sql = isUtf8(string)
                ? Sql.call("encode", string)
                : Sql.call("unhex", ENCODE.call(string, "'" + charset(charset).sqlName() + "'"));
        ColumnType type = Types.string(string.length() * Types.bytesPerCharacter(string.collation()), Collation.BINARY);
        return Expr.of(sql, type, string.nullable()).withText(string.coercibility(), false);
    }

    /** A byte that is no character was copied as a question mark, which is also how MySQL shows it. */
    private static byte[] storedBytes(String text, ClientCharset charset) {
        if (charset.hasUnusedBytes() && text.indexOf('?') >= 0) {
            throw QueryException.notSupported("the bytes of " + charset.sqlName() + " text that has a question mark");
        }
        return charset.encode(text);
    }

    /** Whether a string's own bytes are those that DuckDB holds for it as a text. */
    static boolean isUtf8(Expr string) {
        String charset = string.collation().charset();
        return UTF8.contains(charset)
                || (string.ascii() && ClientCharset.named(charset).isPresent());
    }

    /** Bytes in hexadecimal, which is how they cross over to Java. */
    public static String hex(Expr bytes) {
        return bytes.width() <= Widths.SHORT || bytes.constant() != null
                ? Sql.call("hex", bytes)
                : Sql.let(
                        bytes,
                        value -> Widths.reserved(
                                Sql.call("octet_length", value) + " * 2",
                                Sql.call("hex", value),
                                List.of(bytes),
                                List.of(0)));
    }

    /** The text of constant bytes, which must be valid in the collation's character set. */
    public static String decode(Expr bytes, Collation collation) {
        if (bytes.constant() instanceof Value.Bytes constant) {
            ClientCharset charset = charset(collation.charset());
            String text = charset.decode(constant.bytes());
            if (Value.of(charset.encode(text)).equals(constant)) {
                return text;
            }
        }
        throw QueryException.notSupported("these bytes as " + collation.charset() + " text");
    }

    public static ClientCharset charset(String name) {
        return ClientCharset.named(name)
                .orElseThrow(() -> QueryException.notSupported("conversion to or from " + name));
    }

    /** Settles the collation of TEXT and BYTES values. Its coercibility is NONE if they cannot be compared. */
    public static Common common(List<Expr> strings) {
        Expr winner = strings.get(0);
        boolean undecided = false;
        for (Expr other : strings.subList(1, strings.size())) {
            int firmer = other.coercibility().compareTo(winner.coercibility());
            if (firmer == 0 && !other.collation().equals(winner.collation())) {
                Expr preferred = prevails(winner, other) ? winner : prevails(other, winner) ? other : null;
                undecided |= preferred == null;
                winner = preferred == null ? winner : preferred;
            } else if (firmer < 0) {
                winner = other;
                undecided = false;
            }
        }
        for (Expr string : strings) {
            checkConvertible(string, winner.collation());
            if (string.kind() == Kind.TEXT
                    && !string.collation().charset().equals(winner.collation().charset())) {
                checkSettled(winner.coercibility());
            }
        }
        boolean ascii = strings.stream().allMatch(Expr::ascii);
        if (!undecided) {
            return new Common(winner.collation(), winner.coercibility(), ascii);
        } else if (winner.coercibility() == Coercibility.EXPLICIT) {
            throw mixedCollations();
        }
        return new Common(new Collation(winner.collation().charset() + "_bin"), Coercibility.NONE, ascii);
    }

    /** Like {@link #common}, for strings that are compared with one another. */
    public static Common comparable(List<Expr> strings) {
        if (strings.size() > 1) {
            strings.forEach(string -> checkSettled(string.coercibility()));
        }
        Common common = common(strings);
        if (common.coercibility() == Coercibility.NONE && strings.size() > 1) {
            throw mixedCollations();
        }
        return common;
    }

    /** A mix of collations prevails over all other text in older versions of MySQL, and yields to it in newer ones. */
    public static void checkSettled(Coercibility coercibility) {
        if (coercibility == Coercibility.NONE) {
            throw QueryException.notSupported("comparing, sorting or converting a result that mixes collations");
        }
    }

    private static boolean prevails(Expr one, Expr other) {
        String mine = one.collation().charset();
        String theirs = other.collation().charset();
        if (mine.equals(theirs)) {
            return one.collation().name().endsWith("_bin")
                    && !other.collation().name().endsWith("_bin");
        }
        return one.kind() == Kind.BYTES || (other.kind() != Kind.BYTES && contains(mine, theirs));
    }

    private static boolean contains(String outer, String inner) {
        return outer.equals(inner)
                || inner.equals("ascii")
                || (UNICODE.contains(outer) && !UNICODE.contains(inner))
                || (outer.equals("utf8mb4") && inner.equals("utf8mb3"));
    }

    /** Fails unless the character set of {@code target} has all the characters of a string. */
    public static void checkConvertible(Expr string, Collation target) {
        if (target.equals(Collation.BINARY)
                || string.kind() != Kind.TEXT
                || contains(target.charset(), string.collation().charset())) {
            return;
        }
        if (string.constant() instanceof Value.Text text && !string.ascii()) {
            ClientCharset charset = charset(target.charset());
            if (!charset.decode(charset.encode(text.value())).equals(text.value())) {
                throw mixedCollations();
            }
        } else if (!string.ascii()) {
            throw QueryException.notSupported("mixing " + string.collation().name() + " with " + target.name());
        }
    }

    private static QueryException mixedCollations() {
        return new QueryException(ErrorCode.MIXED_COLLATIONS, "Illegal mix of collations");
    }
}
