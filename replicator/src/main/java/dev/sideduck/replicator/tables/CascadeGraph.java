package dev.sideduck.replicator.tables;

import dev.sideduck.mysql.schema.ForeignKey;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.TableSchema;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The foreign keys that change child rows, by their parent. */
public final class CascadeGraph {
    /** A foreign key and the table that holds it. */
    public record Edge(TableName child, ForeignKey key) {
        public ForeignKey.Action action(boolean onDelete) {
            return onDelete ? key.onDelete() : key.onUpdate();
        }

        boolean isLoop() {
            return child.equals(key.parent());
        }
    }

    /** An edge firing, as its parent's rows were deleted or their keys changed. */
    public record Firing(Edge edge, boolean parentDeleted) {
        public boolean deletesRows() {
            return parentDeleted && edge.key().onDelete() == ForeignKey.Action.CASCADE;
        }
    }

    private final Map<TableName, List<Edge>> byParent = new HashMap<>();

    public CascadeGraph(Collection<TrackedTable> tables) {
        for (TrackedTable table : tables) {
            TableSchema schema = table.lastSchema();
            if (schema != null) {
                schema.foreignKeys().stream()
                        .filter(CascadeGraph::acts)
                        .forEach(key -> byParent.computeIfAbsent(key.parent(), parent -> new ArrayList<>())
                                .add(new Edge(table.name(), key)));
            }
        }
    }

    public static boolean acts(ForeignKey key) {
        return key.onDelete().changesChild() || key.onUpdate().changesChild();
    }

    public List<Edge> from(TableName parent) {
        return byParent.getOrDefault(parent, List.of());
    }

    /** The edges that fire in turn when an edge deletes its child's rows, or else changes their referring columns. */
    public List<Edge> after(Edge edge, boolean deletes) {
        return from(edge.child()).stream()
                .filter(next -> next.action(deletes).changesChild())
                .filter(next -> deletes
                        || next.key().parentColumns().stream()
                                .anyMatch(column -> indexOf(edge.key().columns(), column) >= 0))
                .toList();
    }

    /** The edges that may fire because one did, to any depth. */
    public Set<Edge> downstream(Firing first) {
        Set<Firing> reached = new LinkedHashSet<>();
        for (Deque<Firing> open = new ArrayDeque<>(List.of(first)); !open.isEmpty(); ) {
            Firing firing = open.remove();
            after(firing.edge(), firing.deletesRows()).stream()
                    .map(next -> new Firing(next, firing.deletesRows()))
                    .filter(reached::add)
                    .forEach(open::add);
        }
        return reached.stream().map(Firing::edge).collect(Collectors.toCollection(LinkedHashSet::new));
    }

    /** Whether actions can lead from the table through others back to it. */
    public boolean isOnCycle(TableName table) {
        return reach(from(table)).stream().anyMatch(edge -> edge.child().equals(table) && !edge.isLoop());
    }

    public static int indexOf(List<String> columns, String name) {
        for (int i = 0; i < columns.size(); i++) {
            if (columns.get(i).equalsIgnoreCase(name)) {
                return i;
            }
        }
        return -1;
    }

    /** These edges, and all that can follow from them. */
    public Set<Edge> reach(List<Edge> first) {
        Set<Edge> reached = new LinkedHashSet<>();
        Deque<Edge> open = new ArrayDeque<>(first);
        while (!open.isEmpty()) {
            Edge edge = open.remove();
            if (reached.add(edge)) {
                open.addAll(from(edge.child()));
            }
        }
        return reached;
    }

    /** The table, and those whose changes can reach it. */
    public Set<TableName> withAncestors(TableName table) {
        Set<TableName> tables = new LinkedHashSet<>(List.of(table));
        byParent.forEach((parent, edges) -> {
            if (reach(edges).stream().anyMatch(edge -> edge.child().equals(table))) {
                tables.add(parent);
            }
        });
        return tables;
    }
}
