package dev.sideduck.proxy.sql.query;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.parse.Node;
import dev.sideduck.proxy.sql.parse.Query;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Follows the {@code :=} of a select list through one row, from left to right. What comes out has no effects: each use of a
 * variable is an expression of the row's columns, and of the values with which the row began.
 */
final class RowAssignments {
    /** A value as a variable takes it. */
    static final String STORE = "@STORE";
    /** A variable's value as a query sees it. Its words are the name, and whether it was assigned further left. */
    static final String READ = "@READ";

    private static final Set<String> EAGER = Set.of("+", "-", "*", "/");
    private static final Set<String> ENDED_BY_NULL = Set.of("=", "<>", "<", "<=", ">", ">=");
    private static final Set<String> REPEATING = Set.of("BETWEEN", "IN", "NULLIF");

    private final Set<String> names;
    private final Progress progress;
    private final Set<String> assignedSoFar = new HashSet<>();
    private final Set<String> readFirst = new HashSet<>();

    private Map<String, Node> values = new LinkedHashMap<>();

    RowAssignments(Set<String> names, Progress progress) {
        this.names = names;
        this.progress = progress;
        names.forEach(name -> values.put(name, start(name)));
    }

    static Set<String> assignedIn(List<Query.Labelled> items) {
        Set<String> names = new LinkedHashSet<>();
        items.forEach(item -> AggregateBinder.contains(item.node(), node -> {
            if (node instanceof Node.Call call && call.name().equals(":=")) {
                names.add(call.words().get(0));
            }
            return false;
        }));
        return names;
    }

    /** The column with a variable's value at the start of each row. No table's column has such a name. */
    static Node.Name start(String name) {
        return new Node.Name(null, null, "\0" + name);
    }

    static BoundFrom.Column column(Node.Name start, Expr value) {
        return BoundFrom.Column.of(
                BoundFrom.Source.computed(null, "\0", false, false),
                new Field(start.column(), value, null),
                0,
                true,
                false);
    }

    /** Each variable's value at the end of the row. */
    Map<String, Node> values() {
        return values;
    }

    /** Those that the list reads before it assigns them. */
    Set<String> readFirst() {
        return readFirst;
    }

    boolean touches(Node node) {
        return AggregateBinder.contains(
                node,
                part -> isAssignment(part)
                        || (part instanceof Node.Variable variable
                                && !variable.system()
                                && names.contains(variable.name())));
    }

    private static boolean isAssignment(Node node) {
        return node instanceof Node.Call call && call.name().equals(":=");
    }

    Node follow(Node node) {
        if (node instanceof Node.Variable variable && touches(node)) {
            String name = variable.name();

            if (!assignedSoFar.contains(name)) {
                readFirst.add(name);
            }
            return new Node.Call(
                    READ,
                    List.of(Objects.requireNonNull(values.get(name))),
                    List.of(name, Boolean.toString(assignedSoFar.contains(name))));
        }
        return node instanceof Node.Call call ? progress.nested(() -> follow(call)) : node;
    }

    private Node follow(Node.Call call) {
        List<Node> written = call.arguments();
        List<Node> arguments = new ArrayList<>();
        if (isAssignment(call)) {
            Node value = new Node.Call(STORE, List.of(follow(written.get(0))), call.words());
            progress.expanded(value);
            values.put(call.words().get(0), value);
            assignedSoFar.add(call.words().get(0));
            return value;
        } else if (call.name().equals("IF") || call.name().equals("CASE")) {
            if (written.size() % 2 == 0) {
                arguments.add(follow(written.get(0)));
            }
            branches(written, arguments);
        } else {
            operands(call, arguments);
        }
        return new Node.Call(call.name(), arguments, call.words());
    }

    private void branches(List<Node> written, List<Node> followed) {
        Node first = follow(written.get(followed.size()));
        followed.add(first);
        if (followed.size() == written.size()) {
            return;
        }
        Map<String, Node> before = new LinkedHashMap<>(values);
        followed.add(follow(written.get(followed.size())));
        Map<String, Node> taken = values;
        values = before;
        progress.nested(() -> {
            branches(written, followed);
            return followed;
        });
        merge(written.size() % 2 == 0 ? Node.Call.of("=", followed.get(0), first) : first, taken);
    }

    /** An assignment in a later operand happens only in the rows where MySQL gets that far. */
    private void operands(Node.Call call, List<Node> followed) {
        for (Node operand : call.arguments()) {
            Map<String, Node> before = new LinkedHashMap<>(values);
            Node own = follow(operand);
            if (!values.equals(before) && REPEATING.contains(call.name())) {
                throw QueryException.notSupported(":= within " + call.name());
            } else if (!values.equals(before) && !followed.isEmpty() && !EAGER.contains(call.name())) {
                merge(endsAfter(call.name(), List.copyOf(followed)), before);
            }
            followed.add(own);
        }
    }

    private static Node endsAfter(String function, List<Node> operands) {
        return switch (function) {
            case "AND" -> Node.Call.of("IS FALSE", new Node.Call(function, operands, List.of()));
            case "OR" -> Node.Call.of("IS TRUE", new Node.Call(function, operands, List.of()));
            case "IFNULL", "COALESCE" ->
                Node.Call.of("NOT", Node.Call.of("IS NULL", new Node.Call("COALESCE", operands, List.of())));
            default -> {
                if (!ENDED_BY_NULL.contains(function)) {
                    throw QueryException.notSupported(":= in a later argument of " + function);
                }
                yield Node.Call.of("IS NULL", operands.get(0));
            }
        };
    }

    private void merge(Node condition, Map<String, Node> whereTrue) {
        values.replaceAll((name, otherwise) -> {
            Node taken = Objects.requireNonNull(whereTrue.get(name));
            if (taken.equals(otherwise)) {
                return otherwise;
            }
            // One CASE for a whole chain of branches keeps the tree shallow.
            List<Node> rest = otherwise instanceof Node.Call call && call.name().equals("CASE")
                    ? call.arguments()
                    : List.of(otherwise);
            return progress.expanded(
                    new Node.Call("CASE", BoundFrom.concat(List.of(condition, taken), rest), List.of()));
        });
    }
}
