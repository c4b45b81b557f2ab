package dev.sideduck.proxy.http;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.TablePattern;
import dev.sideduck.protocol.http.Problem;
import dev.sideduck.replicator.ReplicaStatus;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The replicated tables that a request's {@code tables} names. */
record NamedTables(List<TableName> known) {
    static NamedTables of(ReplicaStatus status) {
        return new NamedTables(
                status.tables().stream().map(ReplicaStatus.Table::name).toList());
    }

    /** With {@code unambiguous}, only a name with a wildcard may stand for several tables. */
    List<TableName> in(JsonNode names, boolean unambiguous) {
        if (!names.isArray() || names.isEmpty()) {
            throw Problem.badRequest("\"tables\" must be a list such as [\"shop.orders\"]; leave it out for all");
        }
        Set<TableName> tables = new LinkedHashSet<>();
        for (JsonNode name : names) {
            List<TableName> matches = known.stream()
                    .filter(table -> matches(name.asText(), table))
                    .toList();
            if (matches.isEmpty()) {
                throw Problem.badRequest(name + " matches no replicated table; `sideduck status` lists them");
            } else if (unambiguous && matches.size() > 1 && !name.asText().contains("*")) {
                throw Problem.badRequest(name + " could be any of " + matches + "; put the database in front");
            }
            tables.addAll(matches);
        }
        return List.copyOf(tables);
    }

    /** A pattern may leave out the database, and either name may hold a dot. */
    private static boolean matches(String text, TableName table) {
        int dot = text.indexOf('.');
        return text.equals(table.toString())
                || new TablePattern("*", text).matches(table)
                || (dot > 0 && new TablePattern(text.substring(0, dot), text.substring(dot + 1)).matches(table));
    }
}
