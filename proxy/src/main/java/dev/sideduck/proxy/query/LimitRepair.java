package dev.sideduck.proxy.query;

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
        boolean changed = false;
        if (hasJoin(tree)) {
            for (JsonNode exists : tree.findParents("subquery_type")) {
                changed |= limitExists(exists);
            }
            changed |= addOffsets(tree);
        }
        return changed;
    }

    private static boolean hasJoin(JsonNode node) {
        return node.findValue("join_type") != null;
    }

    private static boolean limitExists(JsonNode expression) {
        JsonNode query = expression.path("subquery").path("node");
        boolean changed = false;
        for (JsonNode nested : query.findParents("subquery_type")) {
            changed |= limitExists(nested);
        }
        boolean limited = query.path("modifiers").findValuesAsText("type").contains("LIMIT_MODIFIER");
        if (expression.path("subquery_type").asText().equals("EXISTS") && hasJoin(query) && !limited) {
            ((ObjectNode) query)
                    .withArrayProperty("modifiers")
                    .addObject()
                    .put("type", "LIMIT_MODIFIER")
                    .set("limit", constant("1"));
            return true;
        }
        return changed;
    }

    private static boolean addOffsets(JsonNode node) {
        boolean changed = node.path("type").asText().equals("LIMIT_MODIFIER") && !node.has("offset");
        if (changed) {
            ((ObjectNode) node).set("offset", constant("0"));
        }
        for (JsonNode child : node) {
            changed |= addOffsets(child);
        }
        return changed;
    }

    private static JsonNode constant(String integer) {
        ObjectNode constant =
                JsonNodeFactory.instance.objectNode().put("class", "CONSTANT").put("type", "VALUE_CONSTANT");
        constant.putObject("literal").put("kind", "INTEGER").put("text", integer);
        return constant;
    }
}
