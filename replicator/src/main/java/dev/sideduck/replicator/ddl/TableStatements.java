package dev.sideduck.replicator.ddl;

import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.TableSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;

/** The statements that create, change, rename, empty or drop tables and indexes. */
record TableStatements(Cursor cursor, Dialect dialect, Effects effects) {
    private static final Set<String> INDEX_STARTS = Set.of("INDEX", "UNIQUE", "FULLTEXT", "SPATIAL", "VECTOR");
    private static final String SHADOWED = "a statement may have meant a temporary table of the same name";

    /** Takes over after the verb. Temporary tables, routines, accounts and the like fall through without effect. */
    void resolve(String verb, boolean orReplace) {
        boolean ignore = cursor.accept("IGNORE");
        if (cursor.accept("TABLE") || cursor.accept("TABLES")) {
            boolean conditional = cursor.accept("IF", "NOT", "EXISTS") || cursor.accept("IF", "EXISTS");
            switch (verb) {
                case "CREATE" -> create(conditional);
                case "ALTER" -> alter(ignore);
                default -> cursor.tableNames().forEach(effects::drop);
            }
        } else if (verb.equals("CREATE") && cursor.peek().isAny(INDEX_STARTS)) {
            createIndex(orReplace);
        } else if (verb.equals("DROP") && cursor.accept("INDEX")) {
            boolean conditional = cursor.accept("IF", "EXISTS");
            Clause drop = new Clause.DropIndex(cursor.name());
            cursor.skipPast("ON");
            change(cursor.tableName(), () -> List.of(conditional ? new Clause.Conditional(drop) : drop));
        }
    }

    void truncate() {
        cursor.accept("TABLE");
        TableName name = cursor.tableName();
        if (effects.follows(name) && !mayBeTemporary(name)) {
            effects.add(new SchemaChange.TruncateTable(name));
        }
    }

    void rename() {
        cursor.accept("IF", "EXISTS");
        do {
            TableName from = cursor.tableName();
            cursor.skipPast("TO");
            rename(from, cursor.tableName());
        } while (cursor.accept(","));
    }

    private void rename(TableName from, TableName to) {
        if (mayBeTemporary(from)) {
            effects.copyAgain(to, SHADOWED);
        } else {
            effects.rename(from, to);
        }
    }

    private boolean mayBeTemporary(TableName name) {
        if (dialect.statement().usedTemporaryTable() && effects.exists(name)) {
            effects.copyAgain(name, SHADOWED);
        }
        return dialect.statement().usedTemporaryTable();
    }

    private void create(boolean ifNotExists) {
        TableName name = cursor.tableName();
        if (!effects.follows(name) || (ifNotExists && effects.exists(name))) {
            return;
        }
        try {
            TableSchema schema = cursor.accept("LIKE") || cursor.accept("(", "LIKE")
                    ? like(name, cursor.tableName())
                    : new TableEditor(dialect, effects, name, databaseCollation(name))
                            .create(TableParser.create(TableBody.read(cursor), dialect));
            if (effects.exists(name)) {
                effects.drop(name);
            }
            effects.create(schema);
        } catch (NotInPlaceException e) {
            effects.copyAgain(name, e.reason());
        }
    }

    private TableSchema like(TableName name, TableName model) {
        return effects.schema(model)
                .filter(unused -> !dialect.statement().usedTemporaryTable())
                .orElseThrow(() -> new NotInPlaceException("it was modelled on a table whose definition is not known"))
                .withName(name)
                .withForeignKeys(List.of());
    }

    private Supplier<Collation> databaseCollation(TableName name) {
        return () -> effects.before()
                .databaseCollation(name.database())
                .orElseThrow(() -> new NotInPlaceException("its database's character set is not known"));
    }

    private void createIndex(boolean orReplace) {
        List<Token> tokens = new ArrayList<>();
        while (!cursor.atEnd() && !cursor.peek().is("ON")) {
            tokens.add(cursor.next());
        }
        tokens.addAll(List.of(cursor.next(), cursor.peek()));
        TableName name = cursor.tableName();
        cursor.skipLockWait();
        tokens.addAll(TableBody.read(cursor).tokens());
        change(name, () -> TableParser.createIndex(tokens, orReplace, dialect));
    }

    private void alter(boolean ignore) {
        TableName name = cursor.tableName();
        cursor.skipLockWait();
        TableBody body = TableBody.read(cursor);
        TableName newName = body.newName().orElse(name);
        // The rename goes first, so that a new copy is asked for under the name that lasts.
        if (!newName.equals(name)) {
            rename(name, newName);
        }
        if (body.mayRenameColumns() && !effects.children(newName).isEmpty()) {
            followRenamedColumns(newName, body);
        }
        change(newName, () -> {
            if (ignore) {
                throw new NotInPlaceException("ALTER IGNORE can remove rows");
            }
            return TableParser.alter(body, dialect);
        });
        body.otherTables().forEach(other -> effects.copyAgain(other, "it traded rows with a partition"));
    }

    private void change(TableName name, Supplier<List<Clause>> clauses) {
        if (!effects.follows(name) || mayBeTemporary(name)) {
            return;
        }
        try {
            TableSchema before = effects.schema(name)
                    .orElseThrow(() -> new NotInPlaceException("it was altered before its new copy began"));
            if (dialect.server().variable("binlog_alter_two_phase", "OFF").equals("ON")) {
                throw new NotInPlaceException("binlog_alter_two_phase logs each change twice");
            }
            SchemaChange.AlterTable altered =
                    new TableEditor(dialect, effects, name, databaseCollation(name)).alter(before, clauses.get());
            effects.alter(altered.after(), altered.origins());
        } catch (NotInPlaceException e) {
            effects.copyAgain(name, e.reason());
        }
    }

    /** Other tables' foreign keys follow a renamed column, also when its own table is not replicated. */
    private void followRenamedColumns(TableName parent, TableBody body) {
        List<TableSchema> children = effects.children(parent).stream()
                .filter(child -> !child.name().equals(parent))
                .toList();
        Map<String, String> newNames = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        try {
            TableParser.alter(body, dialect).stream()
                    .map(Clause::columnRename)
                    .flatMap(Optional::stream)
                    .forEach(rename -> newNames.put(rename.oldName(), rename.newName()));
        } catch (NotInPlaceException e) {
            children.forEach(child -> effects.copyAgain(child.name(), "the table that it refers to was altered"));
            return;
        }
        for (TableSchema child : children) {
            effects.changeForeignKeys(
                    child,
                    key -> key.parent().equals(parent)
                            ? key.withParent(parent, KeyEditor.renamed(key.parentColumns(), newNames))
                            : key);
        }
    }
}
