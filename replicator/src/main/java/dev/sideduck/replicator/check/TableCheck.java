package dev.sideduck.replicator.check;

import dev.sideduck.mysql.schema.SourceServer;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.TablePattern;
import dev.sideduck.replicator.ReplicatorConfig;
import dev.sideduck.replicator.TableRule;
import dev.sideduck.replicator.inspect.SchemaInspector;
import dev.sideduck.replicator.source.Queries;
import dev.sideduck.replicator.tables.Selection;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Whether the databases exist, and the account may read what is in them. */
record TableCheck(
        Connection connection, SourceServer server, Account account, ReplicatorConfig config, boolean hasCopy) {
    private static final String NAME = "tables";
    private static final String ABSENT = "sideduck check";
    static final TableName ANY_TABLE = new TableName(ABSENT, ABSENT);
    private static final int SHOWN_NAMES = 5;

    /** The databases to be replicated, as far as the account sees them. */
    List<String> databases() throws SQLException {
        String only = config.source().database();
        return new SchemaInspector(connection, server)
                .databases().keySet().stream()
                        .filter(name -> (only == null || name.equals(server.trackedName(only))) && mayBeSelected(name))
                        .toList();
    }

    private boolean mayBeSelected(String database) {
        for (TableRule rule : config.rules()) {
            TablePattern pattern = TablePattern.parse(server.trackedName(rule.pattern()));
            if (pattern.matchesDatabase(database)
                    && (rule.mode() != TableRule.Mode.OFF || pattern.table().equals("*"))) {
                return rule.mode() != TableRule.Mode.OFF;
            }
        }
        return config.rules().isEmpty();
    }

    List<Finding> run() throws SQLException {
        String only = config.source().database();
        String scope = (only == null ? "*" : TableName.quote(only)) + ".*";
        // For a table that does not exist, the server says so only to those who could read it.
        boolean readsAll = mayRead(connection, only == null ? ANY_TABLE : new TableName(only, ABSENT));
        List<String> databases = databases();
        if (only != null && readsAll && databases.isEmpty()) {
            return List.of(missingDatabase(only));
        }
        Selection selection = selection();
        List<TableName> tables = new ArrayList<>();

        for (List<String> row : Queries.rows(
                connection, "SELECT table_schema, table_name, table_type FROM information_schema.tables")) {
            TableName name = new TableName(server.trackedName(row.get(0)), server.trackedName(row.get(1)));
            if (selection.ruleFor(name).isPresent() && row.get(2).equals("BASE TABLE")) {
                tables.add(name);
            }
        }
        List<Finding> findings = new ArrayList<>();
        findings.add(
                readsAll
                        ? Finding.ok(NAME, "SELECT on " + scope + "; " + tables.size() + " found")
                        : partial(tables, scope));
        findings.addAll(new LeftOutCheck(connection, server, account, selection).run(databases, scope));
        findings.addAll(namedColumns(databases));
        return findings;
    }

    /** A misspelt exclusion would let the column in. With a copy at hand, the column may just have been dropped. */
    private List<Finding> namedColumns(List<String> databases) throws SQLException {
        if (config.rules().stream()
                .allMatch(rule ->
                        rule.excludedColumns().isEmpty() && rule.orderBy().isEmpty())) {
            return List.of();
        }
        Map<TableName, List<String>> columns = new HashMap<>();
        for (List<String> row : Queries.rows(
                connection, "SELECT table_schema, table_name, column_name FROM information_schema.columns")) {
            TableName name = new TableName(server.trackedName(row.get(0)), server.trackedName(row.get(1)));
            if (databases.contains(name.database())) {
                columns.computeIfAbsent(name, table -> new ArrayList<>()).add(row.get(2));
            }
        }
        return Stream.concat(
                        unmatched("exclude_columns", selection().unmatchedColumns(columns, TableRule::excludedColumns)),
                        unmatched("order_by", selection().unmatchedColumns(columns, TableRule::orderBy)))
                .toList();
    }

    private Stream<Finding> unmatched(String setting, List<String> unmatched) {
        return unmatched.isEmpty()
                ? Stream.empty()
                : Stream.of(new Finding(
                        NAME,
                        unlessCopied(),
                        setting + " names no column of the source: " + String.join(", ", unmatched),
                        "Correct the name in `tables`, or remove it."));
    }

    private Selection selection() {
        return new Selection(config.source().database(), config.rules(), server);
    }

    private Finding.Status unlessCopied() {
        return hasCopy ? Finding.Status.WARNING : Finding.Status.FAILURE;
    }

    /** With a copy at hand, the database may just have been dropped, which replication has to follow. */
    private Finding missingDatabase(String name) {
        return new Finding(
                NAME,
                unlessCopied(),
                "the source has no database " + name + " that can be replicated",
                "Check the name in --source, or run on the source: CREATE DATABASE " + TableName.quote(name) + ";");
    }

    private Finding partial(List<TableName> visible, String scope) throws SQLException {
        List<TableName> denied = new ArrayList<>();
        for (TableName table : visible) {
            if (!mayRead(connection, table)) {
                denied.add(table);
            }
        }
        String remedy = account.grant("SELECT", scope);
        if (visible.isEmpty() || !denied.isEmpty()) {
            return new Finding(
                    NAME,
                    unlessCopied(),
                    account.name() + " lacks SELECT on " + (denied.isEmpty() ? scope : some(denied)),
                    remedy);
        }
        return Finding.warning(
                NAME,
                "only the " + visible.size() + " tables that " + account.name() + " may read are replicated",
                remedy);
    }

    static boolean mayRead(Connection connection, TableName table) throws SQLException {
        try {
            Queries.rows(connection, "SELECT * FROM " + table.quoted() + " LIMIT 0");
            return true;
        } catch (SQLException e) {
            if (e.getSQLState() != null && e.getSQLState().startsWith("08")) {
                throw e;
            }
            return !Queries.isDenial(e);
        }
    }

    static String some(List<TableName> tables) {
        List<String> names =
                tables.stream().limit(SHOWN_NAMES).map(TableName::toString).toList();
        return String.join(", ", names)
                + (tables.size() > names.size() ? " and " + (tables.size() - names.size()) + " more" : "");
    }
}
