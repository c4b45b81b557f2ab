package dev.sideduck.proxy.sql.parse;

import dev.sideduck.mysql.syntax.SqlMode;
import dev.sideduck.mysql.syntax.TokenCursor;
import dev.sideduck.proxy.sql.parse.Node.Call;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** Parses operators. Each becomes a {@link Call} named as it is written; a negated one is wrapped in NOT. */
final class ExpressionParser {
    private static final Set<String> COMPARISONS = TokenCursor.words("= <=> <> != < <= > >=");
    private static final Set<String> NEGATABLE = TokenCursor.words("IN BETWEEN LIKE REGEXP RLIKE");
    private static final Map<String, Integer> PRECEDENCE = Map.ofEntries(
            Map.entry("|", 1),
            Map.entry("&", 2),
            Map.entry("<<", 3),
            Map.entry(">>", 3),
            Map.entry("+", 4),
            Map.entry("-", 4),
            Map.entry("*", 5),
            Map.entry("/", 5),
            Map.entry("%", 5),
            Map.entry("MOD", 5),
            Map.entry("DIV", 5),
            Map.entry("^", 6));

    private final TokenCursor in;
    private final QueryParser queries;
    private final PrimaryParser primaries;
    private final boolean pipesConcatenate;
    private final boolean notBindsTightly;

    ExpressionParser(TokenCursor in, SqlMode mode, QueryParser queries) {
        this.in = in;
        this.queries = queries;
        primaries = new PrimaryParser(in, this, queries);
        pipesConcatenate = mode.has("PIPES_AS_CONCAT");
        notBindsTightly = mode.has("HIGH_NOT_PRECEDENCE");
    }

    List<Node> list() {
        return in.commaSeparated(this::expression);
    }

    Node expression() {
        return in.nested(() -> chain("OR", "||", this::exclusiveOr));
    }

    Node primary() {
        return primaries.primary();
    }

    private Node exclusiveOr() {
        Node left = chain("AND", "&&", this::negation);
        while (in.accept("XOR")) {
            left = Call.of("XOR", left, chain("AND", "&&", this::negation));
        }
        return left;
    }

    private Node chain(String word, String symbol, Supplier<Node> operand) {
        Node first = operand.get();
        if (!in.at(word) && !in.at(symbol)) {
            return first;
        }
        List<Node> operands = new ArrayList<>(List.of(first));
        while (in.accept(word) || in.accept(symbol)) {
            operands.add(operand.get());
        }
        return new Call(word, operands, List.of());
    }

    private Node negation() {
        return !notBindsTightly && in.accept("NOT") ? Call.of("NOT", in.nested(this::negation)) : comparison();
    }

    private Node comparison() {
        Node left = predicate();
        while (true) {
            if (in.accept("IS")) {
                boolean negated = in.accept("NOT");
                String what = in.expectOneOf(Set.of("NULL", "UNKNOWN", "TRUE", "FALSE"));
                left = negatedIf(negated, Call.of(what.equals("UNKNOWN") ? "IS NULL" : "IS " + what, left));
                continue;
            }
            String operator = in.acceptOneOf(COMPARISONS).replace("!=", "<>");
            if (operator.isEmpty()) {
                return left;
            }
            String quantifier = in.peek(1).is("(") ? in.acceptOneOf(Set.of("ANY", "SOME", "ALL")) : "";
            left = quantifier.isEmpty()
                    ? Call.of(operator, left, predicate())
                    : new Node.Quantified(left, operator, quantifier.equals("ALL"), queries.subquery());
        }
    }

    private Node predicate() {
        Node left = arithmetic();
        if (in.accept("SOUNDS", "LIKE")) {
            return Call.of("=", Call.of("SOUNDEX", left), Call.of("SOUNDEX", arithmetic()));
        }
        if (in.accept("MEMBER", "OF")) {
            return Call.of("MEMBER OF", left, in.parenthesized(this::expression));
        }
        boolean negated = NEGATABLE.contains(in.keyword(1)) && in.accept("NOT");
        return negatedIf(
                negated,
                switch (in.acceptOneOf(NEGATABLE)) {
                    case "IN" -> membership(left);
                    case "BETWEEN" -> between(left);
                    case "LIKE" -> like(left);
                    case "REGEXP", "RLIKE" -> Call.of("REGEXP_LIKE", left, arithmetic());
                    default -> left;
                });
    }

    private Node membership(Node left) {
        if (in.atQuery(1)) {
            return new Node.Quantified(left, "=", false, queries.subquery());
        }
        List<Node> operands = new ArrayList<>(List.of(left));
        operands.addAll(in.parenthesized(this::list));
        return new Call(operands.size() == 2 ? "=" : "IN", operands, List.of());
    }

    private Node between(Node left) {
        Node low = arithmetic();
        in.expect("AND");
        return Call.of("BETWEEN", left, low, in.nested(this::predicate));
    }

    private Node like(Node left) {
        Node pattern = concatenation();
        if (in.accept("{", "ESCAPE")) {
            Node escape = primary();
            in.expect("}");
            return Call.of("LIKE", left, pattern, escape);
        }
        return in.accept("ESCAPE") ? Call.of("LIKE", left, pattern, concatenation()) : Call.of("LIKE", left, pattern);
    }

    private static Node negatedIf(boolean negated, Node node) {
        return negated ? Call.of("NOT", node) : node;
    }

    Node arithmetic() {
        return arithmetic(1);
    }

    private Node arithmetic(int lowest) {
        Node left = concatenation();
        while (PRECEDENCE.getOrDefault(in.keyword(0), 0) >= lowest) {
            String operator = in.acceptOneOf(PRECEDENCE.keySet());
            if ((operator.equals("+") || operator.equals("-")) && in.accept("INTERVAL")) {
                left = shifted(operator.equals("+") ? "DATE_ADD" : "DATE_SUB", left);
            } else {
                Node right = arithmetic(PRECEDENCE.getOrDefault(operator, 0) + 1);
                left = Call.of(operator.equals("%") ? "MOD" : operator, left, right);
            }
        }
        return left;
    }

    /** Reads what follows the word INTERVAL. */
    Node shifted(String function, Node date) {
        Node amount = expression();
        return new Call(function, List.of(date, amount), List.of(in.expectOneOf(CallParser.UNITS)));
    }

    private Node concatenation() {
        return pipesConcatenate ? concatenated(unary()) : unary();
    }

    private Node concatenated(Node first) {
        List<Node> parts = new ArrayList<>(List.of(first));
        while (in.accept("||")) {
            parts.add(unary());
        }
        return parts.size() == 1 ? first : new Call("CONCAT", parts, List.of());
    }

    private Node unary() {
        String operator = in.acceptOneOf(Set.of("+", "-", "~", "!", "NOT", "BINARY"));
        if (operator.isEmpty()) {
            Node node = primary();
            while (in.accept("COLLATE")) {
                node = new Call("COLLATE", List.of(node), List.of(in.charsetName()));
            }
            if (node instanceof Node.Variable variable && !variable.system() && in.accept(":=")) {
                return new Call(":=", List.of(expression()), List.of(variable.name()));
            }
            return node;
        }
        Node operand = in.nested(this::unary);
        return switch (operator) {
            case "+" -> operand;
            case "!", "NOT" -> Call.of("NOT", operand);
            default -> Call.of(operator, operand);
        };
    }
}
