package dev.sideduck.testkit.random;

import dev.sideduck.testkit.random.Table.Column;
import java.util.ArrayList;
import java.util.List;

/** Makes statements that create and change tables. */
final class RandomDefinitions {
    private static final int FEWEST_TABLES = 3;
    private static final int MOST_TABLES = 7;

    private final Dice dice;
    private int names;

    RandomDefinitions(Dice dice) {
        this.dice = dice;
    }

    static boolean suffice(List<Table> tables) {
        return tables.size() >= FEWEST_TABLES;
    }

    String next(List<Table> tables) {
        if (!suffice(tables)) {
            return create();
        }
        Table table = dice.pick(tables);
        String name = table.name();
        String other = dice.pick(tables).name();
        int kind = dice.below(24);
        if (kind < 6 && tables.size() >= MOST_TABLES) {
            return "DROP TABLE " + name;
        }
        return switch (kind) {
            case 0, 1 -> create();
            case 2, 3 -> createChild(table);
            case 4 -> "CREATE TABLE " + fresh("t") + " LIKE " + name;
            case 5 -> "CREATE TABLE " + fresh("t") + " AS SELECT * FROM " + name;
            case 6 -> "TRUNCATE " + name;
            case 7 -> "RENAME TABLE " + name + " TO " + fresh("t");
            case 8 -> "RENAME TABLE %1$s TO parked, %2$s TO %1$s, parked TO %2$s".formatted(name, other);
            default -> "ALTER TABLE " + name + " " + dice.some(2, ", ", () -> clause(table));
        };
    }

    private String create() {
        List<String> parts = new ArrayList<>();
        List<String> keyable = new ArrayList<>();
        for (int i = dice.below(6); i >= 0; i--) {
            TypeFamily family = parts.isEmpty() && dice.oneIn(2) ? TypeFamily.INTEGER : anyFamily();
            String name = fresh("c");
            parts.add(name + " " + family.type(dice) + attributes(family));
            if (family.isSmall() && keyable.size() < 2) {
                keyable.add(name);
            }
        }
        if (!keyable.isEmpty() && !dice.oneIn(4)) {
            String columns = String.join(", ", keyable.subList(0, 1 + dice.below(keyable.size())));
            parts.add((dice.oneIn(4) ? "UNIQUE (" : "PRIMARY KEY (") + columns + ")");
        }
        return "CREATE TABLE " + fresh("t") + " (" + String.join(", ", parts) + ") CHARSET utf8mb4";
    }

    private String createChild(Table parent) {
        Column referenced = parent.columns().get(0);
        String column = fresh("c");
        return "CREATE TABLE %s (%s INT %s, %s %s, FOREIGN KEY (%s) REFERENCES %s (%s) ON DELETE %s ON UPDATE %s) CHARSET utf8mb4"
                .formatted(
                        fresh("t"),
                        fresh("c"),
                        dice.pick("PRIMARY KEY", "PRIMARY KEY", "NOT NULL"),
                        column,
                        referenced.type(),
                        column,
                        parent.name(),
                        referenced.name(),
                        dice.pick("CASCADE", "SET NULL"),
                        dice.pick("CASCADE", "SET NULL"));
    }

    private String clause(Table table) {
        Column column = dice.pick(table.columns());
        String name = column.name();
        String place = dice.pick(
                "", "", " FIRST", " AFTER " + dice.pick(table.columns()).name());
        TypeFamily added = anyFamily();
        TypeFamily changed = dice.oneIn(6)
                ? dice.pick(List.of(TypeFamily.TEXT, TypeFamily.LARGE_TEXT, TypeFamily.DECIMAL))
                : column.family();
        return switch (dice.below(16)) {
            case 0, 1, 2, 3 -> "ADD " + fresh("c") + " " + added.type(dice) + attributes(added) + place;
            case 4, 5, 6 -> "DROP " + name;
            case 7, 8, 9, 10 -> "MODIFY " + name + " " + changed.type(dice) + attributes(changed) + place;
            case 11 -> "CHANGE " + name + " " + fresh("c") + " " + column.type() + place;
            case 12 -> dice.pick("DROP PRIMARY KEY", "ADD PRIMARY KEY (" + name + ")", "ADD UNIQUE (" + name + ")");
            case 13 -> "ALTER " + name + " SET DEFAULT " + column.family().value(dice);
            case 14 -> "ADD " + fresh("c") + " BIGINT AS (CRC32(" + name + ")) " + dice.pick("VIRTUAL", "STORED");
            default -> dice.pick("FORCE", "ALGORITHM = COPY", "CONVERT TO CHARACTER SET utf8mb4", "COMMENT 'changed'");
        };
    }

    private String attributes(TypeFamily family) {
        return (dice.oneIn(3) ? " NOT NULL" : "")
                + (family.isSmall() && dice.oneIn(3) ? " DEFAULT " + family.value(dice) : "");
    }

    private TypeFamily anyFamily() {
        return dice.pick(List.of(TypeFamily.values()));
    }

    private String fresh(String prefix) {
        return prefix + ++names;
    }
}
