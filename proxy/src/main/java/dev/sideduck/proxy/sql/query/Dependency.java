package dev.sideduck.proxy.sql.query;

import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Rows that agree in the columns {@code from} agree in the columns {@code to}. Columns go by {@link Field#id}. */
record Dependency(Set<String> from, Set<String> to) {
    /** All that the given columns determine. */
    static Set<String> closure(Set<String> known, List<Dependency> dependencies) {
        Set<String> determined = new HashSet<>(known);
        boolean grew = true;
        while (grew) {
            grew = false;
            for (Dependency dependency : dependencies) {
                grew |= determined.containsAll(dependency.from()) && determined.addAll(dependency.to());
            }
        }
        return determined;
    }
}
