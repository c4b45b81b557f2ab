package dev.sideduck.testkit.random;

import dev.sideduck.testkit.RunSql;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A table as the server has it now. Generated columns are left out, as no statement may set them. */
record Table(String name, List<Column> columns) {
    record Column(String name, TypeFamily family, String type) {}

    static List<Table> readAll(Connection connection) {
        Map<String, Table> tables = new TreeMap<>();
        for (var row : RunSql.rows(connection, """
                SELECT table_name, column_name, data_type, column_type FROM information_schema.columns
                WHERE table_schema = DATABASE() AND table_name RLIKE '^t[0-9]+$' AND IFNULL(generation_expression, '') = ''
                ORDER BY ordinal_position""")) {
            tables.computeIfAbsent(String.valueOf(row.get(0)), name -> new Table(name, new ArrayList<>()))
                    .columns()
                    .add(new Column(
                            String.valueOf(row.get(1)),
                            TypeFamily.of(String.valueOf(row.get(2))),
                            String.valueOf(row.get(3))));
        }
        return List.copyOf(tables.values());
    }
}
