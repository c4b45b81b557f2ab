package dev.sideduck.proxy.sql.parse;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.syntax.Token;
import dev.sideduck.mysql.syntax.TokenCursor;
import dev.sideduck.mysql.syntax.Tokens;
import dev.sideduck.proxy.sql.Limits;
import dev.sideduck.proxy.sql.Settings;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.proxy.sql.parse.Query.Item;
import dev.sideduck.proxy.sql.parse.Query.Labelled;
import dev.sideduck.proxy.sql.parse.Query.Order;
import dev.sideduck.proxy.sql.parse.Query.Select;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Parses queries by recursive descent, with the precedences of MySQL's grammar. */
public final class QueryParser {
    private static final Set<String> SELECT_OPTIONS = TokenCursor.words("ALL DISTINCT DISTINCTROW HIGH_PRIORITY "
            + "STRAIGHT_JOIN SQL_SMALL_RESULT SQL_BIG_RESULT SQL_BUFFER_RESULT SQL_NO_CACHE SQL_CALC_FOUND_ROWS");
    private static final int LONGEST_LABEL = 255;

    private final TokenCursor in;
    private final ExpressionParser expressions;
    private final FromParser tables;

    private final boolean mariaDb;
    private final boolean hasQueryCache;
    /** The slots of a stored function's variables that are in scope, by lower-case name. They hide columns. */
    private final Map<String, Integer> locals = new HashMap<>();

    private final List<Integer> targets = new ArrayList<>();
    private int subqueries;

    QueryParser(Tokens tokens, Settings settings) {
        mariaDb = settings.mariaDb();
        hasQueryCache = settings.isOlderOrMariaDb();
        in = new TokenCursor(tokens);
        expressions = new ExpressionParser(in, settings.sqlMode(), this);
        tables = new FromParser(in, expressions, this);
    }

    public static Query parse(Tokens tokens, Settings settings) {

        QueryParser parser = new QueryParser(tokens, settings);
        Query query = parser.query();
        parser.into();
        parser.in.expectEnd();
        return query;
    }

    /** Parses text that is one expression, such as a generated column's. */
    public static Node expression(Tokens tokens, Settings settings) {
        QueryParser parser = new QueryParser(tokens, settings);
        Node node = parser.expressions.expression();
        parser.in.expectEnd();
        return node;
    }

    TokenCursor cursor() {
        return in;
    }

    Map<String, Integer> locals() {
        return locals;
    }

    Node expression() {
        return expressions.expression();
    }

    /** The text of a data type, which ends before one of these words. */
    String typeUpTo(Set<String> ends) {
        int start = in.position();
        do {
            in.skipBalanced();
        } while (!in.peek(0).isAny(ends));
        return in.text(in.tokensSince(start));
    }

    /** A stored function's query. */
    Step selectInto() {
        targets.clear();
        Query query = query();
        into();
        if (targets.isEmpty() || targets.contains(-1)) {
            throw QueryException.notSupported("a stored function that selects into a user variable");
        }
        return new Step.SelectInto(query, List.copyOf(targets));
    }

    /** {@link Outline#into} has the names of user variables. Only the outermost query may have the clause. */
    private void into() {
        if (subqueries == 0 && in.accept("INTO")) {
            do {
                Integer slot = in.atName() ? locals.get(in.peek(0).text().toLowerCase(Locale.ROOT)) : null;
                if (slot != null) {
                    targets.add(slot);
                    in.next();
                } else {
                    in.expect(Token.Type.USER_VARIABLE);
                    targets.add(-1);
                }
            } while (in.accept(","));
        }
    }

    Query subquery() {
        subqueries++;
        Query query = in.parenthesized(this::query);
        subqueries--;
        return query;
    }

    private Query query() {
        return in.nested(() -> {
            if (!in.accept("WITH")) {
                return ordered();
            }
            boolean recursive = in.accept("RECURSIVE");
            return new Query.With(recursive, in.commaSeparated(this::cte), ordered());
        });
    }

    private Query.Cte cte() {
        String name = in.name();
        List<String> columns = tables.optionalNames();
        in.expect("AS");
        return new Query.Cte(name, columns, subquery());
    }

    private Query ordered() {
        Query query = setOperation(Set.of("UNION", "EXCEPT"), () -> setOperation(Set.of("INTERSECT"), this::operand));
        List<Order> order = orderBy();
        if (!order.isEmpty()) {
            query = query instanceof Select select ? select.orderedBy(order) : new Query.Sorted(query, order);
        }
        in.refuse("FETCH");
        in.refuse("PROCEDURE");
        if (!in.accept("LIMIT")) {
            return query;
        }
        Node first = limitNumber();
        return in.accept(",")
                ? new Query.Limited(query, limitNumber(), first)
                : new Query.Limited(query, first, in.accept("OFFSET") ? limitNumber() : null);
    }

    private Node limitNumber() {
        Token.Type type = in.peek(0).type();
        if (type != Token.Type.NUMBER
                && type != Token.Type.PARAMETER
                && !locals.containsKey(in.peek(0).text().toLowerCase(Locale.ROOT))) {
            throw in.error();
        }
        return expressions.primary();
    }

    private Query setOperation(Set<String> operators, Supplier<Query> operand) {
        Query result = operand.get();
        Query.SetOperation open = null;
        Query.SetOperation distinct = null;
        int depth = 0;
        while (operators.contains(in.keyword(0))) {
            String operator = in.acceptOneOf(operators);
            boolean all = in.acceptOneOf(Set.of("ALL", "DISTINCT")).equals("ALL");
            if (distinct != null && open != null && open.all() && operator.equals("UNION") && !all) {
                // A UNION DISTINCT takes in the UNION ALL before it, so a chain of both stays flat.
                distinct.operands()
                        .addAll(open.operands().subList(1, open.operands().size()));
                open = distinct;
                depth--;
            } else if (open == null || !open.operator().equals(operator) || open.all() != all) {
                Limits.checkNesting(++depth);
                open = new Query.SetOperation(operator, all, new ArrayList<>(List.of(result)));
                distinct = !operator.equals("UNION") ? null : all ? distinct : open;
            }
            result = open;
            open.operands().add(operand.get());
        }
        return result;
    }

    private Query operand() {
        if (in.at("(")) {
            return in.parenthesized(this::query);
        }
        if (in.accept("TABLE")) {
            return plainSelect(List.of(new Query.Star(null, null)), tables.table());
        }
        if (in.accept("VALUES")) {
            List<Query> rows = in.commaSeparated(this::row);
            return rows.size() == 1 ? rows.get(0) : new Query.SetOperation("UNION", true, rows);
        }
        return select();
    }

    private Query row() {
        if (!in.accept("ROW")) {
            throw QueryException.notSupported("VALUES without ROW");
        }
        List<Item> items = new ArrayList<>();
        for (Node node : in.parenthesized(expressions::list)) {
            items.add(new Labelled(node, "column_" + items.size(), true));
        }
        return plainSelect(items, null);
    }

    private static Select plainSelect(List<Item> items, @Nullable From from) {
        return new Select(false, items, from, null, List.of(), false, null, List.of(), List.of());
    }

    private Select select() {
        in.expect("SELECT");
        boolean distinct = false;
        while (SELECT_OPTIONS.contains(in.keyword(0)) || (hasQueryCache && in.at("SQL_CACHE"))) {
            if (subqueries > 0) {
                in.refuse("SQL_CALC_FOUND_ROWS");
            }
            distinct |= in.next().keyword().startsWith("DISTINCT");
        }
        in.refuse("SQL_CACHE");
        List<Item> items = in.commaSeparated(this::item);
        into();
        From from = in.accept("FROM") && !in.accept("DUAL") ? tables.from() : null;
        Node where = in.accept("WHERE") ? expressions.expression() : null;
        List<Order> groupBy = List.of();
        boolean rollup = false;
        if (in.accept("GROUP", "BY")) {
            rollup = in.at("ROLLUP", "(") && in.accept("ROLLUP");
            groupBy = rollup ? in.parenthesized(this::orderList) : orderList();
            rollup |= in.accept("WITH", "ROLLUP");
        }
        Node having = in.accept("HAVING") ? expressions.expression() : null;
        List<Query.NamedWindow> windows = in.accept("WINDOW") ? in.commaSeparated(this::namedWindow) : List.of();
        return new Select(distinct, items, from, where, groupBy, rollup, having, windows, List.of());
    }

    private Item item() {
        if (in.accept("*")) {
            return new Query.Star(null, null);
        }
        if (in.peek(1).is(".") && in.peek(2).is("*")) {
            String table = in.name();
            in.expect(".", "*");
            return new Query.Star(null, table);
        }
        if (in.peek(1).is(".") && in.peek(3).is(".") && in.peek(4).is("*")) {
            String database = in.name();
            in.expect(".");
            String table = in.identifier();
            in.expect(".", "*");
            return new Query.Star(database, table);
        }
        int start = in.position();
        Node node = expressions.expression();
        if (in.accept("AS") || in.atName() || in.peek(0).type() == Token.Type.STRING) {
            return new Labelled(node, shortened(in.nameOrString()), true);
        }
        return new Labelled(
                node, node instanceof Node.Name name ? name.column() : shortened(label(node, start)), false);
    }

    private String label(Node node, int start) {
        if (mariaDb && node instanceof Node.Literal literal && literal.value() instanceof Value.Text text) {
            return text.value().replace("\0", "\\x00");
        }
        if (node instanceof Node.Literal literal && !(literal.value() instanceof Value.Bytes)) {
            for (Token token : in.tokensSince(start)) {
                if (token.type() == Token.Type.STRING || token.type() == Token.Type.NUMBER) {
                    return token.text();
                }
            }
            if (literal.value() instanceof Value.Null) {
                return "NULL";
            }
        }
        return in.textSince(start);
    }

    /** MySQL keeps names in utf8mb3, without leading blanks. */
    private static String shortened(String label) {
        StringBuilder kept = new StringBuilder();
        label.codePoints()
                .dropWhile(c -> c <= ' ' || c == 0x7f)
                .takeWhile(c -> c != 0)
                .limit(LONGEST_LABEL)
                .forEach(c -> kept.appendCodePoint(Character.isBmpCodePoint(c) ? c : '?'));
        return kept.toString();
    }

    List<Order> orderBy() {
        return in.accept("ORDER", "BY") ? orderList() : List.of();
    }

    private List<Order> orderList() {
        return in.commaSeparated(() -> {
            Node node = expressions.expression();
            Integer position = node instanceof Node.Literal literal && literal.value() instanceof Value.Int number
                    ? (number.value().bitLength() < Integer.SIZE
                            ? number.value().intValue()
                            : Integer.MAX_VALUE)
                    : null;
            return new Order(
                    node, position, in.acceptOneOf(Set.of("ASC", "DESC")).equals("DESC"));
        });
    }

    private Query.NamedWindow namedWindow() {
        String name = in.name();
        in.expect("AS");
        return new Query.NamedWindow(name, window());
    }

    Query.Window window() {
        if (!in.accept("(")) {
            return new Query.Window(in.name(), List.of(), List.of(), null);
        }
        String base = in.atName() && !in.at("ROWS") ? in.name() : null;
        List<Node> partition = in.accept("PARTITION", "BY") ? expressions.list() : List.of();
        List<Order> order = orderBy();
        Query.Frame frame = null;
        String unit = in.acceptOneOf(Set.of("ROWS", "RANGE"));
        if (!unit.isEmpty()) {
            boolean between = in.accept("BETWEEN");
            Query.Bound start = bound();
            if (between) {
                in.expect("AND");
            }
            frame = new Query.Frame(
                    unit.equals("ROWS"), start, between ? bound() : new Query.Bound("CURRENT ROW", null, null));
        }
        in.expect(")");
        return new Query.Window(base, partition, order, frame);
    }

    private Query.Bound bound() {
        if (in.accept("CURRENT", "ROW")) {
            return new Query.Bound("CURRENT ROW", null, null);
        }
        Node distance = null;
        String unit = null;
        if (in.accept("INTERVAL")) {
            distance = expressions.expression();
            unit = in.expectOneOf(CallParser.UNITS);
        } else if (!in.accept("UNBOUNDED")) {
            distance = limitNumber();
        }
        return new Query.Bound(in.expectOneOf(Set.of("PRECEDING", "FOLLOWING")), distance, unit);
    }
}
