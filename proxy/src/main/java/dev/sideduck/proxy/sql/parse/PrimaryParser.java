package dev.sideduck.proxy.sql.parse;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.syntax.Token;
import dev.sideduck.mysql.syntax.TokenCursor;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.proxy.sql.parse.Node.Call;
import dev.sideduck.proxy.sql.parse.Node.Literal;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Parses literals, names, CASE and whatever stands in parentheses. */
final class PrimaryParser {
    private static final Set<String> WITHOUT_PARENTHESES =
            TokenCursor.words("CURRENT_DATE CURRENT_TIME CURRENT_TIMESTAMP "
                    + "CURRENT_USER LOCALTIME LOCALTIMESTAMP UTC_DATE UTC_TIME UTC_TIMESTAMP");
    private static final Set<String> INTRODUCERS = TokenCursor.words("""
            _ARMSCII8 _ASCII _BIG5 _BINARY _CP1250 _CP1251 _CP1256 _CP1257 _CP850 _CP852 _CP866 _CP932 _DEC8 _EUCJPMS \
            _EUCKR _GB18030 _GB2312 _GBK _GEOSTD8 _GREEK _HEBREW _HP8 _KEYBCS2 _KOI8R _KOI8U _LATIN1 _LATIN2 _LATIN5 \
            _LATIN7 _MACCE _MACROMAN _SJIS _SWE7 _TIS620 _UCS2 _UJIS _UTF16 _UTF16LE _UTF32 _UTF8 _UTF8MB3 _UTF8MB4""");
    private static final Map<String, String> ODBC_TYPES = Map.of("D", "DATE", "T", "TIME", "TS", "TIMESTAMP");
    private static final int LONGEST_NUMBER = 400;

    private final TokenCursor in;
    private final ExpressionParser expressions;
    private final QueryParser queries;
    private final CallParser calls;

    PrimaryParser(TokenCursor in, ExpressionParser expressions, QueryParser queries) {
        this.in = in;
        this.expressions = expressions;
        this.queries = queries;
        calls = new CallParser(in, expressions, queries);
    }

    Node primary() {
        return switch (in.peek(0).type()) {
            case STRING -> string(null);
            case NUMBER -> new Literal(number(in.next().text()), null);
            case HEX, BITS -> bits();
            case PARAMETER -> new Node.Parameter(Integer.parseInt(in.next().text()));
            case USER_VARIABLE -> new Node.Variable(in.next().text().toLowerCase(Locale.ROOT), false);
            case SYSTEM_VARIABLE -> new Node.Variable(in.next().text().toLowerCase(Locale.ROOT), true);
            case SYMBOL -> in.accept("{") ? odbcEscape() : parenthesized();
            case WORD -> word();
            case QUOTED_NAME -> name();
        };
    }

    private Node string(@Nullable String charset) {
        StringBuilder text = new StringBuilder();
        while (in.peek(0).type() == Token.Type.STRING) {
            text.append(in.next().text());
        }
        return new Literal(Value.of(text.toString()), charset);
    }

    private static Value number(String text) {
        if (text.length() > LONGEST_NUMBER) {
            throw QueryException.notSupported("a number of more than " + LONGEST_NUMBER + " digits");
        }
        if (text.indexOf('e') >= 0 || text.indexOf('E') >= 0) {
            return new Value.Real(Double.parseDouble(text));
        }
        BigDecimal number = new BigDecimal(text);
        int bits = number.unscaledValue().bitLength();
        return text.indexOf('.') >= 0 || bits > Long.SIZE
                ? new Value.Decimal(number)
                : new Value.Int(number.unscaledValue(), bits == Long.SIZE);
    }

    private Node bits() {
        int start = in.position();
        boolean hexadecimal = in.peek(0).type() == Token.Type.HEX;
        return new Node.Bits(bytes(), hexadecimal, in.textSince(start).endsWith("'"));
    }

    private Value.Bytes bytes() {
        String digits = in.peek(0).text().toLowerCase(Locale.ROOT);
        boolean hex = in.peek(0).type() == Token.Type.HEX;
        if (hex ? digits.length() % 2 != 0 || !digits.matches("[0-9a-f]*+") : !digits.matches("[01]{0,512}")) {
            throw in.error();
        }
        in.next();
        if (hex || digits.isEmpty()) {
            return new Value.Bytes(digits);
        }
        String value = new BigInteger(digits, 2).toString(16);
        return new Value.Bytes("0".repeat((digits.length() + 7) / 8 * 2 - value.length()) + value);
    }

    private Node odbcEscape() {
        String type = ODBC_TYPES.get(in.name().toUpperCase(Locale.ROOT));
        Node node = expressions.expression();
        in.expect("}");
        return type != null && node instanceof Literal literal && literal.value() instanceof Value.Text text
                ? new Node.Temporal(type, text.value())
                : node;
    }

    private Node parenthesized() {
        if (in.at("(") && in.atQuery(1)) {
            return new Node.Subquery(queries.subquery());
        }
        List<Node> nodes = in.parenthesized(expressions::list);
        return nodes.size() == 1 ? nodes.get(0) : new Call("ROW", nodes, List.of());
    }

    private Node word() {
        String word = in.keyword(0);
        Token following = in.peek(1);
        if (INTRODUCERS.contains(word)) {
            String charset = in.next().text().substring(1).toLowerCase(Locale.ROOT);
            return following.type() == Token.Type.STRING ? string(charset) : new Literal(bytes(), charset);
        }
        if (following.type() == Token.Type.STRING) {
            if (word.equals("N") && in.peek(0).end() == following.start()) {
                in.next();
                return string("utf8mb3");
            }
            if (ODBC_TYPES.containsValue(word)) {
                in.next();
                return new Node.Temporal(word, in.next().text());
            }
        }
        if (in.accept("NULL")) {
            return new Literal(Value.NULL, null);
        }
        if (in.accept("CASE")) {
            return caseExpression();
        }
        if (in.accept("EXISTS")) {
            return new Node.Exists(queries.subquery());
        }
        if (in.accept("INTERVAL")) {
            return interval();
        }
        if (word.equals("TRUE") || word.equals("FALSE") || (WITHOUT_PARENTHESES.contains(word) && !following.is("("))) {
            in.next();
            return Call.of(word);
        }
        return following.is("(") ? calls.call() : name();
    }

    /** The function INTERVAL(n, ...), or {@code INTERVAL 1 DAY + date}. */
    private Node interval() {
        Node amount = in.atList() ? parenthesized() : expressions.expression();
        if (amount instanceof Call row && row.name().equals("ROW")) {
            return new Call("INTERVAL", row.arguments(), List.of());
        }
        String unit = in.expectOneOf(CallParser.UNITS);
        in.expect("+");
        return new Call("DATE_ADD", List.of(in.nested(expressions::arithmetic), amount), List.of(unit));
    }

    /** The arguments are the subject if there is one, each WHEN with its THEN, and the ELSE. */
    private Node caseExpression() {
        List<Node> parts = new ArrayList<>();
        boolean hasSubject = !in.at("WHEN");
        if (hasSubject) {
            parts.add(expressions.expression());
        }
        in.expect("WHEN");
        do {
            parts.add(expressions.expression());
            in.expect("THEN");
            parts.add(expressions.expression());
        } while (in.accept("WHEN"));
        parts.add(in.accept("ELSE") ? expressions.expression() : new Literal(Value.NULL, null));
        in.expect("END");
        return new Call("CASE", parts, List.of());
    }

    private Node name() {
        String database = null;
        String table = null;
        String column = in.peek(1).is(".") ? in.identifier() : in.name();
        while (database == null && in.accept(".")) {
            database = table;
            table = column;
            column = in.identifier();
        }
        if (in.at("(") && database == null) {
            List<Node> arguments = in.parenthesized(() -> in.at(")") ? List.of() : expressions.list());
            return table == null
                    ? new Call(column.toUpperCase(Locale.ROOT), arguments, List.of())
                    : new Call(Call.QUALIFIED, arguments, List.of(table, column));
        }
        Integer slot = table == null ? queries.locals().get(column.toLowerCase(Locale.ROOT)) : null;
        Node name = slot != null ? new Node.Local(slot) : new Node.Name(database, table, column);
        String arrow = in.acceptOneOf(Set.of("->", "->>"));
        if (arrow.isEmpty()) {
            return name;
        }
        Node extracted = Call.of(
                "JSON_EXTRACT",
                name,
                new Literal(Value.of(in.expect(Token.Type.STRING).text()), null));
        return arrow.equals("->") ? extracted : Call.of("JSON_UNQUOTE", extracted);
    }
}
