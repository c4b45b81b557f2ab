package dev.sideduck.proxy.sql.parse;

import dev.sideduck.mysql.syntax.Token;
import dev.sideduck.mysql.syntax.TokenCursor;
import dev.sideduck.proxy.sql.Limits;
import dev.sideduck.proxy.sql.parse.From.Join;
import dev.sideduck.proxy.sql.parse.From.Side;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Parses the FROM clause. */
final class FromParser {
    private static final Set<String> JOIN_STARTS =
            TokenCursor.words("JOIN INNER CROSS STRAIGHT_JOIN LEFT RIGHT NATURAL");
    private static final Set<String> INDEX_HINTS = TokenCursor.words("USE FORCE IGNORE");

    private final TokenCursor in;
    private final ExpressionParser expressions;
    private final QueryParser queries;

    FromParser(TokenCursor in, ExpressionParser expressions, QueryParser queries) {
        this.in = in;
        this.expressions = expressions;
        this.queries = queries;
    }

    From from() {
        From result = joins();
        for (int count = 1; in.accept(","); count++) {
            Limits.checkNesting(count);
            result = new Join(Side.INNER, result, joins(), null, List.of(), false);
        }
        return result;
    }

    private From joins() {
        return in.nested(() -> {
            From result = factor();
            for (int count = 1; JOIN_STARTS.contains(in.keyword(0)); count++) {
                Limits.checkNesting(count);
                result = join(result);
            }
            return result;
        });
    }

    private From join(From left) {
        boolean natural = in.accept("NATURAL");
        Side side = in.accept("LEFT") ? Side.LEFT : in.accept("RIGHT") ? Side.RIGHT : Side.INNER;
        in.acceptOneOf(side == Side.INNER ? Set.of("INNER", "CROSS") : Set.of("OUTER"));
        in.expectOneOf(Set.of("JOIN", "STRAIGHT_JOIN"));
        if (natural) {
            return new Join(side, left, factor(), null, List.of(), true);
        }
        From right = joins();
        if (in.accept("ON")) {
            return new Join(side, left, right, expressions.expression(), List.of(), false);
        }
        if (in.accept("USING")) {
            return new Join(side, left, right, null, names(), false);
        }
        if (side != Side.INNER) {
            throw in.error();
        }
        return crossLeftmost(left, right);
    }

    /** In {@code a JOIN b LEFT JOIN c ON x}, a joins b first, although b and c were read together. */
    private static From crossLeftmost(From left, From right) {
        return right instanceof Join join
                ? new Join(
                        join.side(),
                        crossLeftmost(left, join.left()),
                        join.right(),
                        join.on(),
                        join.using(),
                        join.natural())
                : new Join(Side.INNER, left, right, null, List.of(), false);
    }

    private From factor() {
        if (in.accept("JSON_TABLE", "(")) {
            Node document = expressions.expression();
            in.expect(",");
            From.JsonColumn rows = jsonRows();
            in.expect(")");
            in.accept("AS");
            return new From.JsonTable(document, rows, in.name());
        }
        if (in.accept("{", "OJ")) {
            From escaped = joins();
            in.expect("}");
            return escaped;
        }
        boolean lateral = in.accept("LATERAL");
        if (lateral || (in.at("(") && in.atQuery(1))) {
            Query query = queries.subquery();
            in.accept("AS");
            return new From.Derived(query, in.name(), optionalNames(), lateral);
        }
        return in.at("(") ? new From.Group(in.parenthesized(this::from)) : table();
    }

    private From.JsonColumn jsonRows() {
        String path = in.expect(Token.Type.STRING).text();
        in.expect("COLUMNS");
        return new From.JsonColumn(
                "NESTED", "", "", path, "", "", in.parenthesized(() -> in.commaSeparated(this::jsonColumn)));
    }

    private From.JsonColumn jsonColumn() {
        if (in.accept("NESTED", "PATH") || (in.peek(1).type() == Token.Type.STRING && in.accept("NESTED"))) {
            return jsonRows();
        }
        String name = in.name();
        if (in.accept("FOR", "ORDINALITY")) {
            return new From.JsonColumn("ORDINALITY", name, "BIGINT", "$", "", "", List.of());
        }
        String type = queries.typeUpTo(Set.of("PATH", "EXISTS"));
        String role = in.accept("EXISTS") ? "EXISTS" : "PATH";
        in.expect("PATH");
        String path = in.expect(Token.Type.STRING).text();
        Map<String, String> responses = new HashMap<>();
        while (role.equals("PATH") && !in.at(",") && !in.at(")")) {
            String response = switch (in.expectOneOf(Set.of("NULL", "ERROR", "DEFAULT"))) {
                case "NULL" -> "null";
                case "ERROR" -> "";
                default -> in.expect(Token.Type.STRING).text();
            };
            in.expect("ON");
            responses.put(in.expectOneOf(Set.of("EMPTY", "ERROR")), response);
        }
        return new From.JsonColumn(
                role,
                name,
                type,
                path,
                responses.getOrDefault("EMPTY", "null"),
                responses.getOrDefault("ERROR", "null"),
                List.of());
    }

    From table() {
        String name = in.name();
        String database = null;
        if (in.accept(".")) {
            database = name;
            name = in.identifier();
        }
        in.refuse("PARTITION");
        in.refuse("FOR", "SYSTEM_TIME");
        String alias = in.accept("AS") || in.atName() ? in.name() : name;
        while (!in.acceptOneOf(INDEX_HINTS).isEmpty()) {
            skipIndexHint();
        }
        return new From.Table(database, name, alias);
    }

    private void skipIndexHint() {
        in.expectOneOf(Set.of("INDEX", "KEY"));
        if (in.accept("FOR") && !in.accept("JOIN")) {
            in.expectOneOf(Set.of("ORDER", "GROUP"));
            in.expect("BY");
        }
        if (!in.accept("(", ")")) {
            names();
        }
    }

    List<String> optionalNames() {
        return in.at("(") ? names() : List.of();
    }

    private List<String> names() {
        return in.parenthesized(() -> in.commaSeparated(in::name));
    }
}
