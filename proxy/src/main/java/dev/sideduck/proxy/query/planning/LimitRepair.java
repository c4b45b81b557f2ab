package dev.sideduck.proxy.query.planning;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;

/**
 * DuckDB 2.0 drops a LIMIT without an OFFSET, also the one inside its EXISTS, above a join of which one side is provably
 * empty. This adds the OFFSET to a query's tree.
 */
final class LimitRepair {
    private LimitRepair() {}

    /** Returns whether the tree was changed. */
    static boolean apply(JsonNode tree) {
        return hasJoin(tree) && repair(tree, tree.findValues("cte_map").stream().anyMatch(LimitRepair::hasJoin));
    }

    private static boolean hasJoin(JsonNode node) {
        return node.findValue("join_type") != null;
    }

    private static boolean repair(JsonNode node, boolean joinInCommonTable) {
        boolean changed = false;
        for (JsonNode child : node) {
            changed |= repair(child, joinInCommonTable);
        }
        if (node.path("type").asText().equals("LIMIT_MODIFIER") && !node.has("offset")) {
            ((ObjectNode) node).set("offset", constant("0"));
            return true;
        } else if (node.path("subquery_type").asText().equals("EXISTS") && (joinInCommonTable || hasJoin(node))) {
            JsonNode query = node.path("subquery");
            firstRowOf(query, ((ObjectNode) node).putObject("subquery").putObject("node"));
            return true;
        }
        return changed;
    }

    /** Fills in {@code SELECT 1 FROM (query) LIMIT 1 OFFSET 0}. */
    private static void firstRowOf(JsonNode query, ObjectNode select) {
        select.put("type", "SELECT_NODE")
                .put("aggregate_handling", "STANDARD_HANDLING")
                .putObject("cte_map");
        ObjectNode limit = select.putArray("modifiers").addObject().put("type", "LIMIT_MODIFIER");
        limit.set("limit", constant("1"));
        limit.set("offset", constant("0"));
        select.putArray("select_list").add(constant("1"));
        select.putObject("from_table").put("type", "SUBQUERY").set("subquery", query);
    }

    private static JsonNode constant(String integer) {
        ObjectNode constant =
                JsonNodeFactory.instance.objectNode().put("class", "CONSTANT").put("type", "VALUE_CONSTANT");
        constant.putObject("literal").put("kind", "INTEGER").put("text", integer);
        return constant;
    }
}
