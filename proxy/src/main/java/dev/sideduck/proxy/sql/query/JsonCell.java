package dev.sideduck.proxy.sql.query;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.json.Json;
import dev.sideduck.mysql.json.JsonText;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.Kind;
import dev.sideduck.proxy.sql.expr.Literals;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a column of JSON_TABLE can hold.
 *
 * @param size the bits of an integer, the digits of a decimal or the characters of a text
 * @param narrow whether a number has no sign, or a text not all of Unicode
 */
record JsonCell(Kind kind, long size, int scale, boolean narrow, boolean trims) {
    private static final Pattern NUMBER = Pattern.compile("-?\\d{1,38}(\\.\\d{1,38})?([eE][-+]?\\d{1,2})?");
    private static final Pattern DATE = Pattern.compile(
            "[1-9]\\d{3}-(0[1-9]|1[0-2])-(0[1-9]|[12]\\d|3[01])([ T]\\d\\d:\\d\\d:\\d\\d(?:\\.(\\d{1,6}))?)?");
    private static final Pattern TIME = Pattern.compile("\\d\\d:[0-5]\\d:[0-5]\\d");

    static JsonCell of(ColumnType type) {
        Expr shape = Expr.of("", type, true);
        boolean plain = switch (shape.kind()) {
            case INT -> type instanceof ColumnType.Int;
            case DECIMAL -> shape.precision() <= ColumnType.Decimal.DUCKDB_MAX_PRECISION;
            case DOUBLE -> shape.scale() < 0;
            case TEXT -> type instanceof ColumnType.Text;
            case DATETIME -> type instanceof ColumnType.DateTime;
            default -> shape.kind() != Kind.BYTES && shape.kind() != Kind.OPAQUE;
        };
        if (!plain) {
            throw QueryException.notSupported("a column of this type in JSON_TABLE");
        }
        boolean narrowText =
                shape.kind() == Kind.TEXT && !shape.collation().charset().equals("utf8mb4");
        return new JsonCell(
                shape.kind(),
                type instanceof ColumnType.Int integer
                        ? (long) Byte.SIZE * integer.bytes()
                        : shape.kind() == Kind.DECIMAL ? shape.precision() : shape.length(),
                shape.scale(),
                narrowText || shape.unsigned() || (type instanceof ColumnType.Decimal decimal && decimal.unsigned()),
                type instanceof ColumnType.Text text && text.size() == ColumnType.Size.FIXED);
    }

    /** The text that DuckDB casts to the column's type; null where storing the value is an error to MySQL. */
    @Nullable
    String text(Json value) {
        if (kind == Kind.JSON) {
            return JsonText.write(value);
        } else if (!value.isScalar()) {
            return null;
        }
        boolean string = value instanceof Json.Text;
        String text = value instanceof Json.Text own ? own.value() : JsonText.write(value);
        if (kind == Kind.TEXT) {
            return string(text, string);
        } else if (kind.isNumber()) {
            return number(string ? text : text.replace("true", "1").replace("false", "0"), string);
        }
        Matcher time = (kind == Kind.TIME ? TIME : DATE).matcher(text);
        return time.matches()
                        && (kind != Kind.DATETIME
                                || time.group(4) == null
                                || time.group(4).length() <= scale)
                ? text
                : odd(text);
    }

    private @Nullable String string(String text, boolean string) {
        String kept = text.replaceFirst("(?<! ) ++$", "");
        boolean wide = !Literals.isPlainAscii(text);
        if ((wide && narrow())
                || (!string && !text.matches("true|false|-?\\d++(\\.\\d*[1-9])?"))
                || (!trims && length(text) > size && length(kept) <= size)) {
            throw refusal(text);
        }
        return length(kept) > size ? null : trims ? kept : text;
    }

    private static int length(String text) {
        return text.codePointCount(0, text.length());
    }

    private @Nullable String number(String text, boolean string) {
        if (!NUMBER.matcher(text).matches()) {
            return text.matches("(?s)-?\\d++[^\\d\\s.eE].*") ? null : odd(text);
        }
        BigDecimal number = new BigDecimal(text);
        if (kind == Kind.DOUBLE) {
            return text;
        } else if (kind == Kind.INT && string && !text.matches("-?\\d++")) {
            return null;
        }
        BigDecimal rounded = number.setScale(scale, RoundingMode.HALF_UP);
        if (kind == Kind.INT && rounded.compareTo(number.setScale(0, RoundingMode.HALF_EVEN)) != 0) {
            // A double is rounded to even and a decimal away from zero, and the text does not tell which it is.
            throw refusal(text);
        }
        boolean fits = kind == Kind.INT
                ? rounded.toBigInteger().bitLength() < size + (narrow() ? 1 : 0)
                : rounded.precision() <= size;
        return fits && !(narrow() && number.signum() < 0) ? rounded.toPlainString() : null;
    }

    private @Nullable String odd(String text) {
        if (text.isEmpty() || !Character.isLetter(text.charAt(0))) {
            throw refusal(text);
        }
        return null;
    }

    private QueryException refusal(String text) {
        return QueryException.notSupported(
                "'" + text.substring(0, Math.min(40, text.length())) + "' in this " + kind + " column of JSON_TABLE");
    }
}
