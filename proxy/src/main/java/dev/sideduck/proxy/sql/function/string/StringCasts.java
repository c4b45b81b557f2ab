package dev.sideduck.proxy.sql.function.string;

import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.VARCHAR;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.proxy.result.ClientCharset;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.proxy.sql.expr.ByteTexts;
import dev.sideduck.proxy.sql.expr.Coercibility;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.JavaFunction;
import dev.sideduck.proxy.sql.expr.Keys;
import dev.sideduck.proxy.sql.expr.Kind;
import dev.sideduck.proxy.sql.expr.Literals;
import dev.sideduck.proxy.sql.expr.Sql;
import dev.sideduck.proxy.sql.expr.Strings;
import dev.sideduck.proxy.sql.expr.Types;
import dev.sideduck.replicator.DuckSql;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Conversions to CHAR and BINARY, and between character sets. */
public final class StringCasts {
    private static final JavaFunction DECODE = JavaFunction.of("decode", VARCHAR, List.of(VARCHAR, VARCHAR), in -> {
        ClientCharset charset = Strings.charset(in.text(1));
        byte[] bytes = ByteTexts.fromHex(in.bytes(0));
        String text = charset.decode(bytes);
        if (!Arrays.equals(charset.encode(text), bytes)) {
            throw QueryException.notSupported("bytes that are not " + charset.sqlName() + " as text");
        }
        return text;
    });
    private static final JavaFunction RECODE = JavaFunction.of(
            "recode",
            VARCHAR,
            List.of(VARCHAR, VARCHAR),
            in -> recode(in.text(0), in.parsed(1, ClientCharset.class, Strings::charset)));

    public static final List<JavaFunction> JAVA_FUNCTIONS = List.of(DECODE, RECODE);

    /** By character set. The arrays are filled without a lock, as every thread writes the same values. */
    private static final Map<ClientCharset, char[]> RECODED = new ConcurrentHashMap<>();

    private StringCasts() {}

    /** Takes the length as it is written, which may be empty. */
    public static Expr cast(Expr string, Collation collation, String length) {
        Expr converted = convert(string, collation).withNullable(true);
        if (length.isEmpty()) {
            return converted;
        }
        int count = Integer.parseInt(length);
        if (converted.kind() == Kind.TEXT) {
            return converted.withSql(Sql.call("left", converted, count)).withType(Types.string(count, collation));
        } else if (count > Texts.LONGEST) {
            throw QueryException.notSupported("CAST to so long a BINARY");
        }
        String padded = Sql.call("unhex", Sql.call("rpad", Sql.call("hex", converted), 2 * count, "'0'"));
        return Expr.of(padded, Types.string(count, collation), true);
    }

    private static Expr convert(Expr string, Collation collation) {
        if (collation.equals(Collation.BINARY)) {
            Expr bytes = Strings.toBytes(string);
            return bytes.withNumber(null).withText(Coercibility.IMPLICIT, false);
        }
        String charset = Strings.charset(collation.charset()).sqlName();
        ColumnType type = Types.string(string.length(), collation);
        if (string.constant() instanceof Value.Bytes) {
            return Literals.text(Strings.decode(string, collation), collation).withText(Coercibility.IMPLICIT, false);
        } else if (string.kind() == Kind.BYTES) {
            return Expr.of(DECODE.call(Sql.call("hex", string), DuckSql.string(charset)), type, true);
        } else if (string.constant() instanceof Value.Text text) {
            return Literals.text(recode(text.value(), Strings.charset(charset)), collation)
                    .withText(Coercibility.IMPLICIT, string.ascii());
        }
        boolean fits = string.ascii()
                || charset.equals("utf8mb4")
                || charset.equals(string.collation().charset());
        return Expr.of(fits ? string.sql() : RECODE.call(recodable(string), DuckSql.string(charset)), type, true)
                .withText(Coercibility.IMPLICIT, string.ascii());
    }

    /** MySQL may take text for ASCII because it starts with that of a number, a date or HEX, and not convert it. */
    private static String recodable(Expr string) {
        return string.coercibility().compareTo(Coercibility.LITERAL) < 0 || string.isColumn()
                ? string.sql()
                : Sql.let(
                        string,
                        text -> Sql.unless(
                                "NOT " + Keys.isAscii(text),
                                "converting this computed text, which is not ASCII",
                                text));
    }

    /** What the character set lacks becomes a question mark. Each character is tried once. */
    private static String recode(String text, ClientCharset charset) {
        char[] known = RECODED.computeIfAbsent(charset, name -> new char[Character.MAX_VALUE + 1]);
        char[] characters = text.toCharArray();
        for (int i = 0; i < characters.length; i++) {
            char next = characters[i];
            if (Character.isSurrogate(next)) {
                return charset.decode(charset.encode(text));
            }
            if (known[next] == 0) {
                known[next] =
                        charset.decode(charset.encode(String.valueOf(next))).charAt(0);
            }
            characters[i] = known[next];
        }
        return new String(characters);
    }
}
