package dev.sideduck.proxy.query.planning;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.TableName;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a query in DuckDB's dialect may run, from the tree that DuckDB's own parser makes of it. No setting
 * keeps such a query from DuckDB's own files, so every node, table and function must be known to be harmless.
 */
final class DuckDbGate {
    private static final Set<String> NODES = words("SELECT_NODE SET_OPERATION_NODE RECURSIVE_CTE_NODE"
            + " BASE_TABLE SUBQUERY JOIN EXPRESSION_LIST EMPTY PIVOT TABLE_FUNCTION"
            + " ORDER_MODIFIER LIMIT_MODIFIER LIMIT_PERCENT_MODIFIER DISTINCT_MODIFIER"
            + " ASCENDING DESCENDING ORDER_DEFAULT");
    private static final Set<String> TABLE_FUNCTIONS = words("range generate_series unnest json_each json_tree");
    private static final Set<String> VARYING = words("now today transaction_timestamp get_current_time"
            + " get_current_timestamp current_date current_time current_timestamp current_localtime"
            + " current_localtimestamp localtime localtimestamp age ago random uuid uuidv4 uuidv7 gen_random_uuid"
            + " reservoir_quantile");
    private static final Set<String> FUNCTIONS = words(resource("duckdb-functions.txt"));

    private final DuckDbTables names;
    private final Set<TableName> tables = new HashSet<>();
    private final List<String> visibleCtes = new ArrayList<>();
    private boolean deterministic = true;
    private boolean restricted;

    /**
     * What a query that may run reads.
     *
     * @param restricted whether stand-ins were put into the tree, so that the text that it came from must not run
     */
    record Verdict(Set<TableName> tables, boolean deterministic, int parameterCount, boolean restricted) {}

    private DuckDbGate(DuckDbTables names) {
        this.names = names;
    }

    /** Checks the output of {@code json_serialize_sql}. */
    static Verdict check(JsonNode parsed, DuckDbTables names) {
        if (parsed.path("error").asBoolean(true)) {
            if (parsed.path("error_type").asText().equals("parser")) {
                throw new QueryException(
                        ErrorCode.SYNTAX, parsed.path("error_message").asText());
            }
            throw readOnly();
        }
        JsonNode statements = parsed.path("statements");
        if (statements.size() != 1) {
            throw new QueryException(ErrorCode.SYNTAX, "Send one statement at a time; this has " + statements.size());
        }
        DuckDbGate gate = new DuckDbGate(names);
        gate.walk(statements.get(0).required("node"));
        return new Verdict(
                Set.copyOf(gate.tables),
                gate.deterministic,
                statements.get(0).path("named_param_map").size(),
                gate.restricted);
    }

    private void walk(JsonNode node) {
        if (node.isArray()) {
            node.forEach(this::walk);
        } else if (node.isObject()) {
            if (node.has("class")) {
                checkExpression(node);
            } else if (node.path("type").isTextual()) {
                checkNode(node);
            }
            int outerCtes = visibleCtes.size();
            // As in DuckDB, a common table sees those before it, and itself only in its recursive part.
            for (JsonNode cte : node.path("cte_map").path("map")) {
                walk(cte.path("value"));
                visibleCtes.add(names.cteName(cte.path("key").asText()));
            }
            for (Map.Entry<String, JsonNode> field : node.properties()) {
                walkField(node, field.getKey(), field.getValue());
            }
            visibleCtes.subList(outerCtes, visibleCtes.size()).clear();
        }
    }

    private void walkField(JsonNode owner, String name, JsonNode value) {
        if (name.equals("sample") && !value.isNull()) {
            deterministic = false;
        }
        if (name.equals("right") && owner.has("cte_name")) {
            visibleCtes.add(names.cteName(owner.path("cte_name").asText()));
            walk(value);
            visibleCtes.remove(visibleCtes.size() - 1);
        } else if (name.equals("function") && owner.path("type").asText().equals("TABLE_FUNCTION")) {
            value.forEach(this::walk);
        } else if (!name.equals("cte_map")) {
            walk(value);
        }
    }

    private void checkNode(JsonNode node) {
        String type = node.path("type").asText();
        if (type.endsWith("_QUERY_NODE")) {
            throw readOnly();
        }
        if (!NODES.contains(type)) {
            throw refuse(type.equals("SHOW_REF") ? "SHOW, DESCRIBE or SUMMARIZE" : type);
        }
        if (type.equals("TABLE_FUNCTION") && !TABLE_FUNCTIONS.contains(functionName(node.path("function")))) {
            throw refuse("the table function " + functionName(node.path("function")));
        }
        if (type.equals("BASE_TABLE")) {
            List<String> path = new ArrayList<>();
            node.required("qualified_name").required("path").forEach(part -> path.add(part.asText()));
            Set<TableName> filtered = path.size() == 1 ? names.behind(path.get(0)) : null;
            if (filtered != null) {
                tables.addAll(filtered);
            } else if (path.size() != 1 || !visibleCtes.contains(DuckDbTables.fold(path.get(0)))) {
                TableName table = names.resolve(path);
                tables.add(table);
                restrict((ObjectNode) node, path.get(path.size() - 1), names.standIn(table));
            }
        }
    }

    private void restrict(ObjectNode table, String written, @Nullable String standIn) {
        if (standIn != null) {
            restricted = true;
            if (!table.has("alias")) {
                table.put("alias", written);
            }
            table.remove(List.of("catalog_name", "schema_name"));
            table.put("table_name", standIn)
                    .putObject("qualified_name")
                    .putArray("path")
                    .add(standIn);
        }
    }

    private void checkExpression(JsonNode expression) {
        if (expression.has("function_name")) {
            String name = functionName(expression);
            if (VARYING.contains(name)) {
                deterministic = false;
            } else if (!FUNCTIONS.contains(name)) {
                throw refuse("the function " + name);
            }
        }
        // The clock's keywords are parsed as columns.
        for (JsonNode part : expression.path("column_names")) {
            deterministic &= !VARYING.contains(part.asText().toLowerCase(Locale.ROOT));
        }
    }

    private static String functionName(JsonNode call) {
        return DuckDbTables.fold(call.path("function_name").asText());
    }

    private static QueryException readOnly() {
        return new QueryException(
                ErrorCode.READ_ONLY, "The copy is read-only: in the duckdb dialect, only a SELECT can run");
    }

    private static QueryException refuse(String construct) {
        return new QueryException(
                ErrorCode.NOT_SUPPORTED, "Sideduck does not allow " + construct + " in the duckdb dialect");
    }

    private static Set<String> words(String text) {
        return Set.copyOf(List.of(text.strip().split("\\s+")));
    }

    private static String resource(String name) {
        try (InputStream in = Objects.requireNonNull(DuckDbGate.class.getResourceAsStream(name))) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
