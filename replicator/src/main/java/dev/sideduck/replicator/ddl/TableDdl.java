package dev.sideduck.replicator.ddl;

import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.mysql.schema.Index;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.TableSchema;
import dev.sideduck.mysql.syntax.Token;
import dev.sideduck.mysql.syntax.TokenCursor;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;

/** The statements that create, change, rename, empty or drop tables and indexes. */
record TableDdl(TokenCursor cursor, LoggedSession session, Effects effects) {
    static final Set<String> STARTS = TokenCursor.words("IGNORE TABLE TABLES INDEX UNIQUE FULLTEXT SPATIAL VECTOR");
    private static final Set<String> INDEX_STARTS = Set.of("INDEX", "UNIQUE", "FULLTEXT", "SPATIAL", "VECTOR");
    private static final String SHADOWED = "a statement may have meant a temporary table of the same name";

    /** Takes over after the verb. */
    void resolve(String verb, boolean orReplace) {
        boolean ignore = cursor.accept("IGNORE");
        if (cursor.accept("TABLE") || cursor.accept("TABLES")) {
            boolean conditional = cursor.accept("IF", "NOT", "EXISTS") || cursor.accept("IF", "EXISTS");
            switch (verb) {
                case "CREATE" -> create(conditional);
                case "ALTER" -> alter(ignore);
                default -> session.tableNames(cursor).forEach(effects::drop);
            }
        } else if (verb.equals("CREATE") && cursor.peek().isAny(INDEX_STARTS)) {
            createIndex(orReplace);
        } else if (verb.equals("DROP") && cursor.accept("INDEX")) {
            boolean conditional = cursor.accept("IF", "EXISTS");
            Clause drop = new Clause.DropIndex(cursor.identifier());
            cursor.skipPast("ON");
            change(session.tableName(cursor), List.of(), () -> List.of(drop.when(conditional)));
        }
    }

    /** MariaDB's sequences share their names with tables. */
    void sequence(String verb) {
        boolean conditional = cursor.accept("IF", "NOT", "EXISTS") || cursor.accept("IF", "EXISTS");
        for (TableName name : session.tableNames(cursor)) {
            if (verb.equals("DROP") && !effects.exists(name)) {
                effects.drop(name);
            } else if (verb.equals("CREATE") && effects.follows(name) && !(conditional && effects.isTaken(name))) {
                effects.leaveOut(name, LeftOutReasons.SEQUENCE);
            }
        }
    }

    void truncate() {
        cursor.accept("TABLE");
        TableName name = session.tableName(cursor);
        effects.copyPartsIfMerge(name);
        if (effects.follows(name) && !mayBeTemporary(name)) {
            effects.add(new SchemaChange.TruncateTable(name));
        }
    }

    void rename() {
        cursor.accept("IF", "EXISTS");
        do {
            TableName from = session.tableName(cursor);
            cursor.skipPast("TO");
            rename(from, session.tableName(cursor));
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
        if (session.statement().usedTemporaryTable() && effects.exists(name)) {
            effects.copyAgain(name, SHADOWED);
        }
        return session.statement().usedTemporaryTable();
    }

    private void create(boolean ifNotExists) {
        TableName name = session.tableName(cursor);
        if (ifNotExists && effects.isTaken(name)) {
            if (effects.isLeftOut(name)) {
                // What was left out may be gone.
                effects.add(new SchemaChange.ListAgain());
            }
            return;
        }
        TableName model = cursor.accept("LIKE") || cursor.accept("(", "LIKE") ? session.tableName(cursor) : null;
        TableBody body = TableBody.read(cursor, session);
        if (body.makesMergeTable()
                || (model != null
                        && LeftOutReasons.MERGE.equals(
                                effects.before().leftOut().get(model)))) {
            effects.leaveOut(name, LeftOutReasons.MERGE);
        } else if (effects.follows(name)) {
            try {
                TableSchema schema = model == null ? defined(name, body) : like(name, model);
                if (effects.exists(name)) {
                    effects.drop(name);
                }
                effects.create(schema);
            } catch (RuntimeException e) {
                effects.copyAgain(name, NotInPlaceException.reasonOf(e));
            }
        }
    }

    private TableSchema defined(TableName name, TableBody body) {
        TableSchema table = new TableEditor(session, effects, name, databaseCollation(name))
                .create(TableParser.create(body, session));
        return table.withPartitioning(
                PartitionChange.of(body.partitionClause(), table, session).after());
    }

    private TableSchema like(TableName name, TableName model) {
        return effects.schema(model)
                .filter(unused -> !session.statement().usedTemporaryTable())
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
        KeyParser keys = new KeyParser(cursor, session);
        Index.Kind kind = keys.kind();
        boolean conditional = cursor.accept("IF", "NOT", "EXISTS");
        String index = cursor.identifier();
        cursor.skipPast("ON");
        change(session.tableName(cursor), List.of(), () -> {
            skipLockWait();
            Clause add = new Clause.AddIndex(new Index(index, kind, keys.parts()));
            return orReplace ? List.of(new Clause.DropIndex(index).when(true), add) : List.of(add.when(conditional));
        });
    }

    /** Moves past MariaDB's limit on the wait for a lock. */
    private void skipLockWait() {
        if (!cursor.accept("NOWAIT") && cursor.accept("WAIT")) {
            cursor.next();
        }
    }

    private void alter(boolean ignore) {
        TableName name = session.tableName(cursor);
        skipLockWait();
        TableBody body = TableBody.read(cursor, session);
        TableName newName = body.newName().orElse(name);
        // The rename goes first, so that a new copy is asked for under the name that lasts.
        if (!newName.equals(name)) {
            rename(name, newName);
        }
        if (body.mentions("CHANGE", "RENAME") && !effects.children(newName).isEmpty()) {
            followRenamedColumns(newName, body);
        }
        if (!body.mentions("ADD", "DROP", "CHANGE", "RENAME", "FIRST", "AFTER", "VISIBLE", "INVISIBLE", "MODIFY")) {
            effects.keepColumns(newName);
        }
        if (body.makesMergeTable()) {
            effects.leaveOut(newName, LeftOutReasons.MERGE);
        } else if (effects.isLeftOut(name) && body.mentions("ENGINE", "VERSIONING")) {
            effects.drop(newName);
            effects.copyAgain(newName, "it can be replicated now");
        } else if (!effects.isLeftOut(name) || effects.exists(newName)) {
            change(newName, body.partitionClause(), () -> {
                if (ignore) {
                    throw new NotInPlaceException("ALTER IGNORE can remove rows");
                }
                return TableParser.alter(body, session);
            });
        }
        body.otherTables().forEach(other -> effects.copyAgain(other, "it traded rows with a partition"));
    }

    private void change(TableName name, List<Token> partitionClause, Supplier<List<Clause>> clauses) {
        if (!effects.follows(name) || (effects.isLeftOut(name) && !effects.exists(name)) || mayBeTemporary(name)) {
            return;
        }
        try {
            TableSchema before = effects.schema(name)
                    .orElseThrow(() -> new NotInPlaceException("it was altered before its new copy began"));
            SchemaChange.AlterTable altered =
                    new TableEditor(session, effects, name, databaseCollation(name)).alter(before, clauses.get());
            PartitionChange partitions = PartitionChange.of(partitionClause, altered.after(), session);
            partitions.removal().ifPresent(effects::add);
            effects.alter(altered.after().withPartitioning(partitions.after()), altered.origins());
        } catch (RuntimeException e) {
            effects.copyAgain(name, NotInPlaceException.reasonOf(e));
        }
    }

    /** Other tables' foreign keys follow a renamed column, also when its own table is not replicated. */
    private void followRenamedColumns(TableName parent, TableBody body) {
        List<TableSchema> children = effects.children(parent).stream()
                .filter(child -> !child.name().equals(parent))
                .toList();
        Map<String, String> newNames = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        try {
            TableParser.alter(body, session).stream()
                    .map(Clause::columnRename)
                    .flatMap(Optional::stream)
                    .forEach(rename -> newNames.put(rename.oldName(), rename.newName()));
        } catch (RuntimeException e) {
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
