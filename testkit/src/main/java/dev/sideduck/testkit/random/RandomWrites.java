package dev.sideduck.testkit.random;

import static java.util.stream.Collectors.joining;

import dev.sideduck.testkit.random.Table.Column;
import java.util.ArrayList;
import java.util.List;

/** Makes statements and transactions that change rows. */
record RandomWrites(Dice dice) {
    List<String> next(List<Table> tables) {
        if (!dice.oneIn(6)) {
            return List.of(statement(dice.pick(tables)));
        }
        boolean xa = dice.oneIn(5);
        String xid = "'x" + dice.random().nextLong() + "'";
        List<String> statements = new ArrayList<>(List.of(xa ? "XA START " + xid : "BEGIN", "SAVEPOINT s"));
        for (int i = dice.below(8); i >= 0; i--) {
            statements.add(dice.oneIn(6) ? dice.pick("SAVEPOINT s", "ROLLBACK TO s") : statement(dice.pick(tables)));
        }
        String end = dice.oneIn(5) ? "ROLLBACK" : "COMMIT";
        statements.addAll(xa ? List.of("XA END " + xid, "XA PREPARE " + xid, "XA " + end + " " + xid) : List.of(end));
        return statements;
    }

    private String insert(Table table) {
        List<Column> columns = dice.oneIn(4)
                ? table.columns().subList(0, 1 + dice.below(table.columns().size()))
                : table.columns();
        return (dice.oneIn(6) ? "REPLACE" : "INSERT IGNORE") + " INTO " + table.name()
                + columns.stream().map(Column::name).collect(joining(", ", " (", ") VALUES "))
                + dice.some(8, ", ", () -> columns.stream().map(this::value).collect(joining(", ", "(", ")")));
    }

    private String statement(Table table) {
        int kind = dice.below(10);
        if (kind < 5) {
            return insert(table);
        }
        String rows = " WHERE CRC32(IFNULL(" + dice.pick(table.columns()).name() + ", '')) % 3 <> " + dice.below(3)
                + " LIMIT " + (1 + dice.below(kind < 8 ? 9 : 5));
        return kind < 8
                ? "UPDATE IGNORE " + table.name() + " SET " + dice.some(3, ", ", () -> assignment(table)) + rows
                : "DELETE FROM " + table.name() + rows;
    }

    private String assignment(Table table) {
        Column column = dice.pick(table.columns());
        String name = column.name();
        if (column.family() == TypeFamily.JSON && dice.oneIn(2)) {
            return name
                    + dice.pick(" = JSON_SET(" + name + ", '$.a', 'cut')", " = JSON_REMOVE(" + name + ", '$.b[0]')");
        }
        return name + " = " + (column.family() == TypeFamily.INTEGER && dice.oneIn(2) ? name + " + 1" : value(column));
    }

    private String value(Column column) {
        return dice.oneIn(12) ? "NULL" : column.family().value(dice);
    }
}
