package dev.sideduck.proxy.config;

import dev.sideduck.replicator.TableRule;
import dev.sideduck.replicator.schema.TablePattern;
import java.util.List;
import java.util.Map;

/** Reads the {@code tables} setting. */
final class TableRules {
    private static final List<String> KEYS = List.of("name", "mode", "exclude_columns");

    private TableRules() {}

    static List<TableRule> read(Item setting) {
        if (setting.list().isEmpty()) {
            throw setting.mistake("list at least one table, or remove the key to replicate them all");
        }
        return setting.list().stream().map(TableRules::rule).toList();
    }

    private static TableRule rule(Item entry) {
        Map<String, Item> fields = entry.hasFields() ? entry.fields(KEYS) : Map.of("name", entry);
        Item name = fields.get("name");
        if (name == null) {
            throw entry.mistake("each entry needs a name, such as shop.orders or shop.*");
        }
        Item mode = fields.get("mode");
        Item excluded = fields.get("exclude_columns");
        return new TableRule(
                pattern(name).toString(),
                mode == null ? TableRule.Mode.BINLOG : mode.choice(TableRule.Mode.class),
                excluded == null
                        ? List.of()
                        : excluded.list().stream().map(Item::text).toList());
    }

    static TablePattern pattern(Item name) {
        try {
            return TablePattern.parse(name.text());
        } catch (IllegalArgumentException e) {
            throw name.mistake(String.valueOf(e.getMessage()));
        }
    }
}
