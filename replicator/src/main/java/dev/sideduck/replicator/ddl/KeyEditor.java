package dev.sideduck.replicator.ddl;

import dev.sideduck.mysql.schema.Column;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.mysql.schema.ForeignKey;
import dev.sideduck.mysql.schema.Index;
import dev.sideduck.mysql.schema.SourceServer;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.TableSchema;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Applies a statement's clauses on indexes and foreign keys, and names the unnamed ones as the server does. */
final class KeyEditor {
    static final String PRIMARY = "PRIMARY";

    private final SourceServer server;
    private final TableSchema table;
    private final Function<TableName, Optional<TableSchema>> parents;
    private final List<Index> indexes;
    private final List<ForeignKey> foreignKeys;

    /** The table has its new columns and engine, and still its old keys. */
    KeyEditor(SourceServer server, TableSchema table, Function<TableName, Optional<TableSchema>> parents) {
        this.server = server;
        this.table = table;
        this.parents = parents;
        this.indexes = new ArrayList<>(table.indexes());
        this.foreignKeys = new ArrayList<>(table.foreignKeys());
    }

    static List<String> renamed(List<String> columns, Map<String, String> newNames) {
        return columns.stream().map(name -> newNames.getOrDefault(name, name)).toList();
    }

    List<Index> indexes() {
        return indexes.stream().sorted(Comparator.comparing(Index::kind)).toList();
    }

    List<ForeignKey> foreignKeys() {
        return List.copyOf(foreignKeys);
    }

    void apply(List<Clause> clauses, Map<String, String> newNames) {
        int lastGenerated = lastGeneratedNumber();
        clauses.forEach(this::drop);
        List<Clause.RenameIndex> renames = Clause.all(Clause.RenameIndex.class, clauses);
        indexes.replaceAll(index -> followColumns(followRenames(index, renames), newNames));
        indexes.removeIf(index -> index.parts().isEmpty());
        foreignKeys.replaceAll(key -> followColumns(key, newNames));

        List<Index> added = Clause.all(Clause.AddIndex.class, clauses).stream()
                .map(add -> spelledLikeColumns(add.index()))
                .toList();
        indexes.removeIf(index -> servesOnlyAForeignKey(index) && isCovered(columns(index), added));
        for (Clause clause : clauses) {
            if (clause instanceof Clause.AddIndex add) {
                add(spelledLikeColumns(add.index()));
            } else if (clause instanceof Clause.AddForeignKey add) {
                addIndexFor(add, added);
            }
        }
        for (Clause.AddForeignKey add : Clause.all(Clause.AddForeignKey.class, clauses)) {
            String name = add.key().name().isEmpty() && server.mariaDb()
                    ? add.indexName()
                    : add.key().name();
            foreignKeys.add(completed(add.key())
                    .withName(name.isEmpty() ? table.name().table() + "_ibfk_" + ++lastGenerated : name));
        }
        // Other engines accept foreign keys and ignore them.
        foreignKeys.removeIf(key -> !table.engine().equals("InnoDB"));
    }

    private void drop(Clause clause) {
        if (clause instanceof Clause.DropIndex drop) {
            // An index that we know by another name matters only where it may be the one that identifies rows.
            if (!indexes.removeIf(index -> index.name().equalsIgnoreCase(drop.name()))
                    && table.rowKey()
                            .filter(key -> key.kind() == Index.Kind.UNIQUE)
                            .isPresent()) {
                throw ColumnEditor.outOfStep();
            }
        } else if (clause instanceof Clause.DropForeignKey drop) {
            if (!dropForeignKey(drop.name()) && !foreignKeys.isEmpty()) {
                throw ColumnEditor.outOfStep();
            }
        } else if (clause instanceof Clause.DropConstraint drop
                && !dropForeignKey(drop.name())
                && !indexes.removeIf(index -> index.isUnique() && index.name().equalsIgnoreCase(drop.name()))
                && drop.name().matches(".*_ibfk_.*|\\d+")) {
            throw ColumnEditor.outOfStep();
        }
    }

    private boolean dropForeignKey(String name) {
        return foreignKeys.removeIf(key -> key.name().equalsIgnoreCase(name));
    }

    private static Index followRenames(Index index, List<Clause.RenameIndex> renames) {
        return renames.stream()
                .filter(rename -> rename.oldName().equalsIgnoreCase(index.name()))
                .map(rename -> new Index(rename.newName(), index.kind(), index.parts()))
                .findFirst()
                .orElse(index);
    }

    private Index followColumns(Index index, Map<String, String> newNames) {
        return spelledLikeColumns(new Index(
                index.name(),
                index.kind(),
                index.parts().stream()
                        .filter(part -> part.column() == null || newNames.containsKey(part.column()))
                        .map(part -> part.column() == null
                                ? part
                                : new Index.Part(newNames.get(part.column()), part.prefixLength(), part.descending()))
                        .toList()));
    }

    private ForeignKey followColumns(ForeignKey key, Map<String, String> newNames) {
        return new ForeignKey(
                key.name(),
                renamed(key.columns(), newNames),
                key.parent(),
                key.parent().equals(table.name()) ? renamed(key.parentColumns(), newNames) : key.parentColumns(),
                key.onDelete(),
                key.onUpdate());
    }

    private Index spelledLikeColumns(Index index) {
        List<Index.Part> parts = new ArrayList<>();
        for (Index.Part part : index.parts()) {
            if (part.column() == null) {
                parts.add(part);
                continue;
            }
            Column column = table.column(part.column()).orElseThrow(ColumnEditor::outOfStep);
            long length = column.type() instanceof ColumnType.Text text
                    ? text.length()
                    : column.type() instanceof ColumnType.Binary binary ? binary.length() : 0;
            parts.add(new Index.Part(
                    column.name(), part.prefixLength() < length ? part.prefixLength() : 0, part.descending()));
        }
        return new Index(index.name(), index.kind(), List.copyOf(parts));
    }

    private void add(Index index) {
        String name = index.kind() == Index.Kind.PRIMARY ? PRIMARY : index.name();
        if (name.isEmpty()) {
            String stem = index.parts().stream().anyMatch(part -> part.column() == null)
                    ? "functional_index"
                    : Objects.requireNonNull(index.parts().get(0).column());
            name = stem;
            for (int suffix = 2; isTaken(name); suffix++) {
                name = stem + "_" + suffix;
            }
        }
        indexes.add(new Index(name, index.kind(), index.parts()));
    }

    private boolean isTaken(String name) {
        return name.equalsIgnoreCase(PRIMARY)
                || indexes.stream().anyMatch(index -> index.name().equalsIgnoreCase(name));
    }

    private void addIndexFor(Clause.AddForeignKey add, List<Index> added) {
        List<String> columns = spelled(add.key().columns(), table);
        if (!isCovered(columns, indexes) && !isCovered(columns, added)) {
            add(new Index(
                    add.key().name().isEmpty() ? add.indexName() : add.key().name(),
                    Index.Kind.PLAIN,
                    columns.stream().map(name -> new Index.Part(name, 0, false)).toList()));
        }
    }

    /** The server drops an index that it made for a foreign key once another will do. Only its name gives it away. */
    private boolean servesOnlyAForeignKey(Index index) {
        List<String> columns = columns(index);
        return index.kind() == Index.Kind.PLAIN
                && foreignKeys.stream()
                        .anyMatch(key -> key.columns().equals(columns)
                                && (index.name().equals(key.name())
                                        || index.name().equals(columns.get(0))));
    }

    private static boolean isCovered(List<String> columns, List<Index> candidates) {
        return candidates.stream()
                .map(KeyEditor::columns)
                .anyMatch(all -> all.size() >= columns.size()
                        && all.subList(0, columns.size()).equals(columns));
    }

    private static List<String> columns(Index index) {
        return index.parts().stream()
                .map(part -> part.column() == null || part.prefixLength() > 0 ? "" : part.column())
                .toList();
    }

    private ForeignKey completed(ForeignKey key) {
        TableName parentName = key.parent().database().isEmpty()
                ? new TableName(table.name().database(), key.parent().table())
                : key.parent();
        Optional<TableSchema> parent =
                parentName.equals(table.name()) ? Optional.of(table.withIndexes(indexes())) : parents.apply(parentName);
        List<String> written = key.parentColumns().isEmpty() ? implicitColumns(key, parent) : key.parentColumns();
        return new ForeignKey(
                key.name(),
                spelled(key.columns(), table),
                parentName,
                parent.map(known -> spelled(written, known)).orElse(written),
                key.onDelete(),
                key.onUpdate());
    }

    private List<String> implicitColumns(ForeignKey key, Optional<TableSchema> parent) {
        return server.mariaDb()
                ? key.columns()
                : columns(parent.flatMap(TableSchema::rowKey)
                        .orElseThrow(() -> new NotInPlaceException("it refers to a key that is not known")));
    }

    private static List<String> spelled(List<String> names, TableSchema owner) {
        return names.stream()
                .map(name -> owner.column(name).map(Column::name).orElse(name))
                .toList();
    }

    private int lastGeneratedNumber() {
        Pattern generated = Pattern.compile(Pattern.quote(table.name().table()) + "_ibfk_(\\d{1,9})");
        return foreignKeys.stream()
                .map(key -> generated.matcher(key.name()))
                .filter(Matcher::matches)
                .mapToInt(name -> Integer.parseInt(name.group(1)))
                .max()
                .orElse(0);
    }
}
