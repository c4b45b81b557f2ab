package dev.sideduck.proxy.sql.query;

import dev.sideduck.proxy.sql.parse.Node;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the equalities that every row passing a condition meets. */
final class Equalities {
    private Equalities() {}

    /** The parts that the condition joins with AND. */
    static List<Node.Call> conjuncts(@Nullable Node condition) {
        if (!(condition instanceof Node.Call call)) {
            return List.of();
        }
        return call.name().equals("AND")
                ? call.arguments().stream()
                        .flatMap(part -> conjuncts(part).stream())
                        .toList()
                : List.of(call);
    }

    /** A column that equals another, or a constant, is determined by it. */
    static List<Dependency> in(@Nullable Node condition, Scope scope) {
        List<Dependency> found = new ArrayList<>();
        for (Node.Call call : conjuncts(condition)) {
            for (int side = 0; side < 2 && call.name().equals("="); side++) {
                BoundFrom.Column column =
                        call.arguments().get(side) instanceof Node.Name name ? scope.column(name) : null;
                if (column != null) {
                    Set<String> read = new HashSet<>();
                    collect(call.arguments().get(1 - side), scope, read);
                    found.add(new Dependency(read, Set.of(column.field().id())));
                }
            }
        }
        return found;
    }

    private static void collect(Node node, Scope scope, Set<String> read) {
        BoundFrom.Column column = node instanceof Node.Name name ? scope.column(name) : null;
        if (column != null) {
            read.add(column.field().id());
        }
        node.children().forEach(child -> collect(child, scope, read));
    }
}
