package dev.sideduck.proxy.config;

import dev.sideduck.mysql.schema.TablePattern;
import dev.sideduck.replicator.TableRule;
import dev.sideduck.replicator.TableRule.Mode;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads the {@code tables} setting. */
final class TableRules {
    private static final List<String> KEYS =
            List.of("name", "mode", "exclude_columns", "cursor", "every", "full_every", "history", "order_by", "lake");

    private TableRules() {}

    static List<TableRule> read(Item setting) {
        if (setting.list().isEmpty()) {
            throw setting.mistake("list at least one table, or remove the key to replicate them all");
        }
        return setting.list().stream().map(TableRules::rule).toList();
    }

    /** The keys of an entry, which may be a bare name. */
    static Map<String, Item> fields(Item entry, List<String> keys) {
        Map<String, Item> fields = entry.hasFields() ? entry.fields(keys) : Map.of("name", entry);
        if (!fields.containsKey("name")) {
            throw entry.mistake("each entry needs a name, such as shop.orders or shop.*");
        }
        return fields;
    }

    static List<String> excludedColumns(Map<String, Item> fields) {
        return list(fields, "exclude_columns").stream().map(Item::text).toList();
    }

    private static TableRule rule(Item entry) {
        Map<String, Item> fields = fields(entry, KEYS);
        Item name = Objects.requireNonNull(fields.get("name"));
        Mode mode = field(fields, "mode").map(item -> item.choice(Mode.class)).orElse(Mode.BINLOG);
        Optional<Item> history = field(fields, "history").filter(Item::flag);
        List<String> excluded = excludedColumns(fields);
        return new TableRule(
                pattern(name).toString(),
                mode,
                excluded,
                only(field(fields, "cursor"), mode, Mode.CURSOR).map(Item::text).orElse(null),
                only(field(fields, "every"), mode, Mode.CURSOR, Mode.FULL)
                        .map(Item::duration)
                        .orElse(null),
                only(field(fields, "full_every"), mode, Mode.CURSOR)
                        .map(Item::duration)
                        .orElse(null),
                only(history, mode, Mode.BINLOG).isPresent(),
                list(fields, "order_by").stream()
                        .map(column -> sortColumn(column, excluded))
                        .toList(),
                field(fields, "lake").map(TableRules::lake).orElse(true));
    }

    private static boolean lake(Item setting) {
        if (setting.lowerCase().equals("only")) {
            throw setting.mistake(
                    "'only' is not supported: the lake is written from the local copy. Use true or false, and spread tables that outgrow one disk over several sidecars");
        }
        return setting.flag();
    }

    private static String sortColumn(Item column, List<String> excluded) {
        if (excluded.stream().anyMatch(column.text()::equalsIgnoreCase)) {
            throw column.mistake("rows cannot be sorted by an excluded column; remove it here or from exclude_columns");
        }
        return column.text();
    }

    private static List<Item> list(Map<String, Item> fields, String key) {
        return field(fields, key).map(Item::list).orElse(List.of());
    }

    private static Optional<Item> field(Map<String, Item> fields, String key) {
        return Optional.ofNullable(fields.get(key));
    }

    /** Refuses a key that the entry's mode would ignore. An entry that is off keeps its keys for later. */
    private static Optional<Item> only(Optional<Item> item, Mode mode, Mode... modes) {
        if (item.isPresent() && mode != Mode.OFF && !List.of(modes).contains(mode)) {
            throw item.get()
                    .mistake("this key needs mode: "
                            + Stream.of(modes)
                                    .map(Mode::name)
                                    .collect(Collectors.joining(" or "))
                                    .toLowerCase(Locale.ROOT));
        }
        return item.filter(given -> mode != Mode.OFF);
    }

    static TablePattern pattern(Item name) {
        try {
            return TablePattern.parse(name.text());
        } catch (IllegalArgumentException e) {
            throw name.mistake(String.valueOf(e.getMessage()));
        }
    }
}
