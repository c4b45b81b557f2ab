package dev.sideduck.replicator.inspect;

import dev.sideduck.mysql.schema.ForeignKey;
import dev.sideduck.mysql.schema.ForeignKey.Action;
import dev.sideduck.mysql.schema.TableName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads foreign keys and their actions. */
final class ForeignKeyReader {
    private static final String NAME = "`(?:[^`]|``)*+`";
    private static final String ACTION = "(CASCADE|SET NULL|SET DEFAULT|NO ACTION|RESTRICT)";
    private static final Pattern CONSTRAINT = Pattern.compile(
            "^  CONSTRAINT (" + NAME + ") FOREIGN KEY .*\\)(?: ON DELETE " + ACTION + ")?(?: ON UPDATE " + ACTION
                    + ")?,?$",
            Pattern.MULTILINE);

    private ForeignKeyReader() {}

    static Map<TableName, List<ForeignKey>> read(DictionaryRows dictionary) throws SQLException {
        Map<TableName, Map<String, Link>> links = new HashMap<>();
        dictionary.forEachRow(
                "key_column_usage",
                "constraint_name, column_name, referenced_table_schema, referenced_table_name, referenced_column_name",
                "AND referenced_table_name IS NOT NULL ORDER BY ordinal_position",
                (table, row) -> {
                    TableName parent = dictionary.name(
                            row.getString("referenced_table_schema"), row.getString("referenced_table_name"));
                    Link link = links.computeIfAbsent(table, unused -> new TreeMap<>())
                            .computeIfAbsent(
                                    row.getString("constraint_name"),
                                    unused -> new Link(new ArrayList<>(), parent, new ArrayList<>()));
                    link.columns().add(row.getString("column_name"));
                    link.parentColumns().add(row.getString("referenced_column_name"));
                });
        Map<TableName, List<ForeignKey>> keys = new HashMap<>();
        Map<TableName, Map<String, Actions>> listed = links.isEmpty() ? Map.of() : listedActions(dictionary);
        for (Map.Entry<TableName, Map<String, Link>> child : links.entrySet()) {
            Map<String, Actions> actions = listed.get(child.getKey());
            keys.put(
                    child.getKey(),
                    join(child.getValue(), actions == null ? shownActions(dictionary, child.getKey()) : actions));
        }
        return keys;
    }

    private static List<ForeignKey> join(Map<String, Link> links, Map<String, Actions> actionsByName) {
        List<ForeignKey> keys = new ArrayList<>();
        links.forEach((name, link) -> {
            Actions actions = actionsByName.get(name);
            if (actions != null) {
                keys.add(new ForeignKey(
                        name,
                        List.copyOf(link.columns()),
                        link.parent(),
                        List.copyOf(link.parentColumns()),
                        actions.onDelete(),
                        actions.onUpdate()));
            }
        });
        return List.copyOf(keys);
    }

    private static Map<TableName, Map<String, Actions>> listedActions(DictionaryRows dictionary) throws SQLException {
        Map<TableName, Map<String, Actions>> actions = new HashMap<>();
        dictionary.forEachRow(
                "referential_constraints",
                "constraint_name, delete_rule, update_rule",
                "",
                (table, row) -> actions.computeIfAbsent(table, unused -> new HashMap<>())
                        .put(
                                row.getString("constraint_name"),
                                new Actions(
                                        action(row.getString("delete_rule")), action(row.getString("update_rule")))));
        return actions;
    }

    /** MariaDB hides {@code referential_constraints} from an account that can only read. */
    private static Map<String, Actions> shownActions(DictionaryRows dictionary, TableName table) throws SQLException {
        Map<String, Actions> actions = new HashMap<>();
        SourceQuery.attempt(
                dictionary.connection(),
                "/*M! SET STATEMENT sql_quote_show_create = 1 FOR */ SHOW CREATE TABLE " + table.quoted(),
                row -> {
                    Matcher key = CONSTRAINT.matcher(row.getString(2));
                    while (key.find()) {
                        actions.put(
                                key.group(1)
                                        .substring(1, key.group(1).length() - 1)
                                        .replace("``", "`"),
                                new Actions(
                                        key.group(2) == null ? Action.RESTRICT : action(key.group(2)),
                                        key.group(3) == null ? Action.RESTRICT : action(key.group(3))));
                    }
                });
        return actions;
    }

    private static Action action(String rule) {
        return Action.valueOf(rule.replace(' ', '_'));
    }

    private record Link(List<String> columns, TableName parent, List<String> parentColumns) {}

    private record Actions(Action onDelete, Action onUpdate) {}
}
