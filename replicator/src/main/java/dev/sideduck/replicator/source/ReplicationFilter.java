package dev.sideduck.replicator.source;

import dev.sideduck.mysql.collation.Collator;
import dev.sideduck.mysql.collation.LikePattern;
import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.mysql.schema.TableName;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What a replica leaves out of the changes that it receives.
 *
 * @param rules the lists that are not empty, by their columns in the replica's status
 * @see <a href="https://dev.mysql.com/doc/refman/8.4/en/replication-rules.html">How servers evaluate filters</a>
 */
public record ReplicationFilter(Map<String, List<String>> rules) {
    public static final ReplicationFilter NONE = new ReplicationFilter(Map.of());

    private static final String PREFIX = "Replicate_";

    public static ReplicationFilter of(Map<String, String> status) {
        Map<String, List<String>> rules = new TreeMap<>();
        status.forEach((column, list) -> {
            if (column.startsWith(PREFIX) && !column.endsWith("Rewrite_DB") && !list.isEmpty()) {
                rules.put(column.substring(PREFIX.length()), List.of(list.split(",", -1)));
            }
        });
        return new ReplicationFilter(rules);
    }

    /** Whether all changes to the table are sure to be applied. Filters by server or by domain may hit any table. */
    public boolean passes(TableName table) {
        String name = table.database() + "." + table.table();
        boolean database =
                rules.containsKey("Do_DB") ? lists("Do_DB", table.database()) : !lists("Ignore_DB", table.database());
        if (!database || rules.keySet().stream().anyMatch(rule -> rule.endsWith("_Ids"))) {
            return false;
        } else if (lists("Do_Table", name) || lists("Ignore_Table", name)) {
            return lists("Do_Table", name);
        } else if (matches("Wild_Do_Table", name) || matches("Wild_Ignore_Table", name)) {
            return matches("Wild_Do_Table", name);
        }
        return !rules.containsKey("Do_Table") && !rules.containsKey("Wild_Do_Table");
    }

    private boolean lists(String rule, String name) {
        return rules.getOrDefault(rule, List.of()).stream().anyMatch(name::equalsIgnoreCase);
    }

    private boolean matches(String rule, String name) {
        return rules.getOrDefault(rule, List.of()).stream()
                .anyMatch(pattern ->
                        new LikePattern(pattern, '\\').matches(name, Collator.of(new Collation("utf8mb4_general_ci"))));
    }
}
