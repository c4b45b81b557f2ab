package dev.sideduck.proxy.temporary;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.TableSchema;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.jspecify.annotations.Nullable;

/** One connection's temporary tables, and what a rollback would go back to. For one thread at a time. */
public final class TemporaryTables implements AutoCloseable {
    private static final int MOST_TABLES = 256;

    private final Map<TableName, Table> tables = new HashMap<>();
    private final Set<RowFile> files = new HashSet<>();

    /** The rows as of the last commit and of each savepoint after it. A table that is missing was empty. */
    private final List<Mark> marks = new ArrayList<>(List.of(new Mark("", new HashMap<>())));

    private record Mark(String name, Map<Table, TemporaryRows> rows) {}

    /** One table, from CREATE to DROP or TRUNCATE. */
    public static final class Table {
        private final @Nullable AutoIncrement autoIncrement;
        private TemporaryRows rows;

        public Table(TableSchema schema) {
            autoIncrement = AutoIncrement.of(schema);
            rows = TemporaryRows.none(schema);
        }

        public TemporaryRows rows() {
            return rows;
        }

        public void rows(TemporaryRows newRows) {
            rows = newRows;
        }

        public @Nullable AutoIncrement autoIncrement() {
            return autoIncrement;
        }

        public boolean isTransactional() {
            return rows.schema().engine().equals("InnoDB");
        }
    }

    public boolean isEmpty() {
        return tables.isEmpty();
    }

    public @Nullable Table find(TableName name) {
        return tables.get(name);
    }

    public boolean hasAny(Set<TableName> names) {
        return tables.keySet().stream().anyMatch(names::contains);
    }

    /** What a query that starts now would read. */
    public Map<TableName, TemporaryRows> rows() {
        return tables.isEmpty()
                ? Map.of()
                : tables.entrySet().stream()
                        .collect(Collectors.toMap(Map.Entry::getKey, table -> table.getValue().rows));
    }

    public void put(Table table) {
        TableName name = table.rows.schema().name();
        if (tables.size() >= MOST_TABLES && !tables.containsKey(name)) {
            throw TemporarySpace.full("a connection may have " + MOST_TABLES + "; drop some");
        }
        tables.put(name, table);
    }

    /** MariaDB commits the rows that a table is created with. */
    public void keepThroughRollback(Table table) {
        marks.forEach(mark -> mark.rows().put(table, table.rows));
    }

    public void drop(TableName name) {
        tables.remove(name);
    }

    /** These rows and more. The table that has them stays as it is. */
    public TemporaryRows append(TemporaryRows rows, VectorSchemaRoot more, TemporarySpace space) {
        try {
            RowFile file = rows.file() != null ? rows.file() : new RowFile(space);
            files.add(file);
            return rows.plus(file, more);
        } catch (IOException e) {
            throw TemporarySpace.full("data_dir cannot be written to (" + e.getMessage() + ")");
        }
    }

    public void commit() {
        marks.clear();
        marks.add(mark(""));
    }

    public void rollBack() {
        returnTo(0);
    }

    public void save(String name) {
        marks.subList(1, marks.size()).removeIf(mark -> mark.name().equalsIgnoreCase(name));
        marks.add(mark(name));
    }

    public void returnTo(String name, boolean release) {
        for (int i = 1; i < marks.size(); i++) {
            if (marks.get(i).name().equalsIgnoreCase(name)) {
                if (release) {
                    marks.subList(i, marks.size()).clear();
                } else {
                    returnTo(i);
                }
            }
        }
    }

    private void returnTo(int index) {
        marks.subList(index + 1, marks.size()).clear();
        for (Table table : tables.values()) {
            if (table.isTransactional()) {
                table.rows = marks.get(index).rows().getOrDefault(table, TemporaryRows.none(table.rows.schema()));
            }
        }
    }

    private Mark mark(String name) {
        Map<Table, TemporaryRows> rows = new HashMap<>();
        tables.values().forEach(table -> rows.put(table, table.rows));
        return new Mark(name, rows);
    }

    /** Gives back the space of rows that no table has, and no rollback can bring back. */
    public void closeUnusedFiles() {
        if (files.isEmpty()) {
            return;
        }
        Set<RowFile> unused = new HashSet<>(files);
        for (Table table : tables.values()) {
            unused.remove(table.rows.file());
            marks.forEach(mark ->
                    unused.remove(mark.rows().getOrDefault(table, table.rows).file()));
        }
        files.removeAll(unused);
        unused.forEach(RowFile::close);
    }

    @Override
    public void close() {
        tables.clear();
        closeUnusedFiles();
    }
}
