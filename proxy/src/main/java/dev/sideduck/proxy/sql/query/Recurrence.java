package dev.sideduck.proxy.sql.query;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.proxy.sql.parse.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How a row changes a variable: it either replaces the value or adds to it. Windows can then compute the value for all
 * rows at once.
 *
 * @param resets whether the row replaces the value
 * @param amount the new value, or what is added
 * @param cap the value at which counting seems to stop
 */
record Recurrence(
        Node resets, Node amount, boolean adds, @Nullable Node cap) {
    private static final Node TRUE = Node.Call.of("TRUE");
    private static final Node FALSE = Node.Call.of("FALSE");

    /**
     * Where a condition reads the variable itself, as {@code IF(@n = 10, @n, @n + 1)} does, this guesses its usual outcome. So the
     * result must be checked against the rows.
     */
    static Recurrence of(Node value, Node.Name start) {
        if (!mentions(value, start)) {
            return new Recurrence(TRUE, value, false, null);
        }
        if (!(value instanceof Node.Call call)) {
            return new Recurrence(FALSE, new Node.Literal(Value.of(0), null), false, null);
        }
        List<Node> parts = call.arguments();
        boolean leading = mentions(parts.get(0), start);
        Node last = parts.get(parts.size() - 1);
        return switch (call.name()) {
            case RowAssignments.READ, RowAssignments.STORE -> of(parts.get(0), start);
            case "IF", "CASE" -> ofBranches(parts, start);
            case "IFNULL", "COALESCE" -> of(parts.get(0), start);
            case "+", "-" -> {
                if (leading == mentions(last, start) || (!leading && call.name().equals("-"))) {
                    throw refusal(start);
                }
                Recurrence own = of(leading ? parts.get(0) : last, start);
                yield new Recurrence(
                        own.resets,
                        Node.Call.of(call.name(), own.amount, leading ? last : parts.get(0)),
                        true,
                        own.cap);
            }
            default -> throw refusal(start);
        };
    }

    private static Recurrence ofBranches(List<Node> parts, Node.Name start) {
        boolean hasSubject = parts.size() % 2 == 0;
        Recurrence rest = of(parts.get(parts.size() - 1), start);
        for (int i = parts.size() - 3; i >= 0; i -= 2) {
            List<Node> caps = new ArrayList<>();
            Node condition =
                    guessed(hasSubject ? Node.Call.of("=", parts.get(0), parts.get(i)) : parts.get(i), start, caps);
            Recurrence taken = of(parts.get(i + 1), start);
            rest = new Recurrence(
                    either(condition, taken.resets, rest.resets),
                    either(condition, taken.amount, rest.amount),
                    taken.adds || rest.adds,
                    !caps.isEmpty() ? caps.get(0) : taken.cap != null ? taken.cap : rest.cap);
        }
        return rest;
    }

    private static Node either(Node condition, Node one, Node other) {
        return one.equals(other) || condition.equals(TRUE)
                ? one
                : condition.equals(FALSE) ? other : Node.Call.of("IF", condition, one, other);
    }

    private static Node guessed(Node condition, Node.Name start, List<Node> caps) {
        if (!mentions(condition, start) || !(condition instanceof Node.Call call)) {
            return condition;
        }
        List<Node> parts = call.arguments();
        if (Set.of("AND", "OR", "NOT").contains(call.name())) {
            return new Node.Call(
                    call.name(),
                    parts.stream().map(part -> guessed(part, start, caps)).toList(),
                    List.of());
        }
        parts.stream()
                .filter(part -> part instanceof Node.Literal || part instanceof Node.Parameter)
                .forEach(caps::add);
        return Set.of("<>", "<").contains(call.name()) ? TRUE : FALSE;
    }

    boolean neverResets() {
        return resets.equals(FALSE);
    }

    static boolean mentions(Node node, Node.Name start) {
        return AggregateBinder.contains(node, start::equals);
    }

    static QueryException refusal(Node.Name start) {
        return QueryException.notSupported(construct(start));
    }

    static String construct(Node.Name start) {
        return "this way of carrying @" + start.column().substring(1) + " from row to row";
    }
}
