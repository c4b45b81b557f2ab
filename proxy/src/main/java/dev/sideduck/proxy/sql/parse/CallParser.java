package dev.sideduck.proxy.sql.parse;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.syntax.Token;
import dev.sideduck.mysql.syntax.TokenCursor;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.proxy.sql.parse.Node.Call;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Parses function calls. Those with a syntax of their own put its keywords into {@link Call#words}. */
final class CallParser {
    static final Set<String> UNITS = TokenCursor.words("""
            MICROSECOND SECOND MINUTE HOUR DAY WEEK MONTH QUARTER YEAR SECOND_MICROSECOND MINUTE_MICROSECOND \
            MINUTE_SECOND HOUR_MICROSECOND HOUR_SECOND HOUR_MINUTE DAY_MICROSECOND DAY_SECOND DAY_MINUTE DAY_HOUR \
            YEAR_MONTH""");

    private static final Set<String> AGGREGATES = TokenCursor.words("""
            AVG BIT_AND BIT_OR BIT_XOR COUNT GROUP_CONCAT JSON_ARRAYAGG JSON_OBJECTAGG MAX MIN STD STDDEV STDDEV_POP \
            STDDEV_SAMP SUM VAR_POP VAR_SAMP VARIANCE""");
    private static final Set<String> WINDOW_FUNCTIONS = TokenCursor.words(
            "ROW_NUMBER RANK DENSE_RANK PERCENT_RANK CUME_DIST NTILE LAG LEAD FIRST_VALUE LAST_VALUE NTH_VALUE");
    private static final Set<String> CAST_TYPES = TokenCursor.words(
            "BINARY CHAR CHARACTER NCHAR DATE DATETIME DEC DECIMAL DOUBLE FLOAT JSON REAL SIGNED TIME UNSIGNED YEAR");

    private final TokenCursor in;
    private final ExpressionParser expressions;
    private final QueryParser queries;

    CallParser(TokenCursor in, ExpressionParser expressions, QueryParser queries) {
        this.in = in;
        this.expressions = expressions;
        this.queries = queries;
    }

    Node call() {
        in.refuse("MATCH");
        in.refuse("WEIGHT_STRING");
        String name = in.keyword(0);
        in.next();
        if (AGGREGATES.contains(name) || WINDOW_FUNCTIONS.contains(name)) {
            return aggregate(name);
        }
        Node call = in.parenthesized(() -> arguments(name));
        if (in.at("OVER")) {
            throw QueryException.notSupported("the window function " + name);
        }
        return call;
    }

    private Node arguments(String name) {
        return switch (name) {
            case "CAST", "CONVERT" -> cast(name);
            case "DATE_ADD", "DATE_SUB", "ADDDATE", "SUBDATE" -> dateShift(name);
            case "EXTRACT" -> afterWord(name, in.expectOneOf(UNITS), "FROM");
            case "TIMESTAMPADD", "TIMESTAMPDIFF" -> afterWord(name, timestampUnit(), ",");
            case "GET_FORMAT" -> afterWord(name, in.expectOneOf(Set.of("DATE", "TIME", "DATETIME", "TIMESTAMP")), ",");
            case "POSITION" -> position();
            case "SUBSTRING", "SUBSTR", "MID" -> substring(name);
            case "TRIM" -> trim();
            case "CHAR" ->
                new Call(name, expressions.list(), in.accept("USING") ? List.of(in.charsetName()) : List.of());
            case "JSON_VALUE" -> jsonValue();
            default -> new Call(name, in.at(")") ? List.of() : expressions.list(), List.of());
        };
    }

    private Node afterWord(String name, String word, String separator) {
        in.expect(separator);
        return new Call(name, expressions.list(), List.of(word));
    }

    private String timestampUnit() {
        String unit = in.keyword(0).replace("SQL_TSI_", "");
        if (!UNITS.contains(unit) || unit.contains("_")) {
            throw in.error();
        }
        in.next();
        return unit;
    }

    private Node cast(String name) {
        List<Node> value = List.of(expressions.expression());
        if (name.equals("CONVERT") && in.accept("USING")) {
            return new Call("CONVERT", value, List.of(in.charsetName()));
        }
        if (name.equals("CAST") && in.accept("AT", "TIME", "ZONE")) {
            in.accept("INTERVAL");
            value = List.of(
                    value.get(0),
                    new Node.Literal(Value.of(in.expect(Token.Type.STRING).text()), null));
        }
        in.expect(name.equals("CAST") ? "AS" : ",");
        return new Call("CAST", value, castType());
    }

    /** Four words: the type, its length, its scale and its character set; those not given are empty. */
    private List<String> castType() {
        String type = in.acceptOneOf(CAST_TYPES);
        if (type.isEmpty()) {
            throw QueryException.notSupported("CAST to " + in.peek(0).text());
        }
        if (type.endsWith("SIGNED")) {
            in.acceptOneOf(Set.of("INT", "INTEGER"));
        } else if (type.equals("DOUBLE")) {
            in.accept("PRECISION");
        }
        String length = "";
        String scale = "";
        if (in.accept("(")) {
            length = size();
            scale = in.accept(",") ? size() : "";
            in.expect(")");
        }
        String charset = in.accept("CHARACTER", "SET") || in.accept("CHARSET") ? in.charsetName() : "";
        if (!in.at(")")
                && in.peek(0).type() == Token.Type.WORD
                && !Set.of("NULL", "ERROR", "DEFAULT").contains(in.keyword(0))) {
            throw QueryException.notSupported("CAST to " + type + " " + in.keyword(0));
        }
        return switch (type) {
            case "NCHAR" -> List.of("CHAR", length, scale, "utf8mb3");
            case "CHARACTER" -> List.of("CHAR", length, scale, charset);
            case "DEC" -> List.of("DECIMAL", length, scale, charset);
            default -> List.of(type, length, scale, charset);
        };
    }

    private String size() {
        if (!in.peek(0).text().matches("\\d{1,9}")) {
            throw in.error();
        }
        return in.expect(Token.Type.NUMBER).text();
    }

    private Node dateShift(String name) {
        String function = name.contains("ADD") ? "DATE_ADD" : "DATE_SUB";
        Node date = expressions.expression();
        in.expect(",");
        if (in.accept("INTERVAL")) {
            return expressions.shifted(function, date);
        }
        if (name.equals(function)) {
            throw in.error();
        }
        return new Call(function, List.of(date, expressions.expression()), List.of("DAY"));
    }

    private Node position() {
        Node needle = in.nested(expressions::arithmetic);
        in.expect("IN");
        return Call.of("LOCATE", needle, expressions.expression());
    }

    private Node substring(String name) {
        List<Node> arguments = expressions.list();
        if (arguments.size() == 1 && in.accept("FROM")) {
            arguments.add(expressions.expression());
            if (in.accept("FOR")) {
                arguments.add(expressions.expression());
            }
        }
        return new Call(name, arguments, List.of());
    }

    /** The arguments are the text and, if given, what to remove; the word is the side. */
    private Node trim() {
        String side = in.acceptOneOf(Set.of("BOTH", "LEADING", "TRAILING"));
        List<Node> arguments = new ArrayList<>();
        if (side.isEmpty() || !in.at("FROM")) {
            arguments.add(expressions.expression());
        }
        if (!side.isEmpty() || in.at("FROM")) {
            in.expect("FROM");
            arguments.add(0, expressions.expression());
        }
        return new Call("TRIM", arguments, List.of(side.isEmpty() ? "BOTH" : side));
    }

    private Node jsonValue() {
        List<Node> arguments = expressions.list();
        List<String> words = new ArrayList<>(in.accept("RETURNING") ? castType() : List.of("", "", "", ""));
        if (arguments.size() != 2) {
            throw in.error();
        }
        for (String event : List.of("EMPTY", "ERROR")) {
            int after = in.at("DEFAULT") ? in.peek(1).is("-") ? 3 : 2 : 1;
            boolean given =
                    in.keyword(after).equals("ON") && in.keyword(after + 1).equals(event);
            String response = given ? in.expectOneOf(Set.of("NULL", "ERROR", "DEFAULT")) : "NULL";
            words.add(response);
            arguments.add(response.equals("DEFAULT") ? expressions.arithmetic() : new Node.Literal(Value.NULL, null));
            if (given) {
                in.accept("ON", event);
            }
        }
        return new Call("JSON_VALUE", arguments, words);
    }

    private Node aggregate(String name) {
        in.expect("(");
        boolean distinct = in.acceptOneOf(Set.of("DISTINCT", "ALL")).equals("DISTINCT");
        boolean bare = name.equals("COUNT") ? !distinct && in.accept("*") : in.at(")");
        List<Node> arguments = bare ? List.of() : expressions.list();
        List<Query.Order> order = List.of();
        String separator = ",";
        if (name.equals("GROUP_CONCAT")) {
            order = queries.orderBy();
            separator = in.accept("SEPARATOR") ? in.expect(Token.Type.STRING).text() : separator;
            in.refuse("LIMIT");
        }
        in.expect(")");
        if (WINDOW_FUNCTIONS.contains(name)) {
            in.accept("FROM", "FIRST");
            in.accept("RESPECT", "NULLS");
            in.refuse("FROM", "LAST");
            in.refuse("IGNORE", "NULLS");
            if (!in.at("OVER")) {
                throw in.error();
            }
        }
        return new Node.Aggregate(
                name, distinct, arguments, order, separator, in.accept("OVER") ? queries.window() : null);
    }
}
