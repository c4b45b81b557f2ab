package dev.sideduck.replicator.check;

import dev.sideduck.mysql.schema.SourceServer;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.ddl.LeftOutReasons;
import dev.sideduck.replicator.inspect.SchemaInspector;
import dev.sideduck.replicator.source.Queries;
import dev.sideduck.replicator.tables.Selection;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Names the views, stored functions and kinds of tables that the copy will lack. */
record LeftOutCheck(Connection connection, SourceServer server, Account account, Selection selection) {
    List<Finding> run(List<String> databases, String scope) throws SQLException {
        List<TableName> views = new ArrayList<>();
        Map<String, List<TableName>> byReason = new TreeMap<>();
        new SchemaInspector(connection, server).leftOut(databases, List.of()).forEach((name, reason) -> {
            if (selection.ruleFor(name).isEmpty()
                    || reason.equals(LeftOutReasons.unreadableTable(name))
                    || (selection.polls(name) && LeftOutReasons.allowsPolling(reason))) {
                return;
            }
            (reason.equals(LeftOutReasons.hiddenView(name))
                            ? views
                            : byReason.computeIfAbsent(reason, unused -> new ArrayList<>()))
                    .add(name);
        });
        List<Finding> findings = new ArrayList<>();
        byReason.forEach((reason, tables) -> findings.add(
                Finding.warning("tables", "not replicated: " + TableCheck.some(tables), "For each, " + reason + ".")));
        if (!views.isEmpty()) {
            findings.add(Finding.warning(
                    "views",
                    "hidden from " + account.name() + ": " + TableCheck.some(views),
                    account.grant("SELECT, SHOW VIEW", scope)));
        }
        if (!seesFunctions()) {
            // The account cannot even tell whether there are any.
            findings.add(Finding.ok(
                    "stored functions", "hidden, which matters only if queries call them. " + functionGrant()));
        }
        return findings;
    }

    private boolean seesFunctions() throws SQLException {
        return TableCheck.mayRead(connection, hasDictionary() ? TableCheck.ANY_TABLE : new TableName("mysql", "proc"))
                || Queries.rows(connection, "SHOW GRANTS").stream()
                        .anyMatch(grant -> grant.get(0).matches(".*SHOW(_| CREATE )ROUTINE.*"));
    }

    private String functionGrant() {
        return hasDictionary() ? account.grant("SHOW_ROUTINE", "*.*") : account.grant("SELECT", "mysql.proc");
    }

    private boolean hasDictionary() {
        return server.isMySqlAtLeast(80000);
    }
}
