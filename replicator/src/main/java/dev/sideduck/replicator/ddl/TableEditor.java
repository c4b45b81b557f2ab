package dev.sideduck.replicator.ddl;

import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.mysql.schema.Column;
import dev.sideduck.mysql.schema.Index;
import dev.sideduck.mysql.schema.Partitioning;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.TableSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Resolves parsed clauses against a table's definition. A new table is an empty one that gets all its clauses. */
record TableEditor(LoggedSession session, Effects effects, TableName name, Supplier<Collation> databaseCollation) {
    private record Edited(TableSchema table, ColumnEditor columns) {}

    TableSchema create(List<Clause> clauses) {
        return create(List.of(), clauses);
    }

    /** With the columns that a query gives it. */
    TableSchema create(List<Column> selected, List<Clause> clauses) {
        String engine = session.server().variable("default_storage_engine", "InnoDB");
        Collation collation = collation(clauses, databaseCollation);
        return edit(new TableSchema(name, selected, List.of(), List.of(), engine, collation, ""), clauses)
                .table();
    }

    SchemaChange.AlterTable alter(TableSchema before, List<Clause> written) {
        List<Clause> clauses = new ArrayList<>();
        for (Clause clause : written) {
            if (!(clause instanceof Clause.Conditional conditional)) {
                clauses.add(clause);
            } else if (applies(conditional.clause(), before, written)) {
                clauses.add(conditional.clause());
            }
        }
        Edited edited = edit(before, clauses);
        if (!edited.table().engine().equals(before.engine())) {
            ordinaryEngine(before.engine());
        }
        Widening widening =
                new Widening(session, session.isStrictFor(edited.table().engine()));
        return new SchemaChange.AlterTable(edited.table(), edited.columns().origins(widening));
    }

    private Edited edit(TableSchema before, List<Clause> clauses) {
        boolean resets = clauses.contains(new Clause.SetCharset("default"));
        Collation collation = collation(clauses, resets ? databaseCollation : before::defaultCollation);
        ColumnEditor columns = new ColumnEditor(new ColumnResolver(session, collation), before.columns(), clauses);
        String engine = last(Clause.SetEngine.class, clauses)
                .map(set -> ordinaryEngine(set.name()))
                .orElse(before.engine());
        String comment = last(Clause.SetComment.class, clauses)
                .map(Clause.SetComment::text)
                .orElse(before.comment());
        KeyEditor keys = new KeyEditor(
                session.server(),
                new TableSchema(
                        name, columns.columns(), before.indexes(), before.foreignKeys(), engine, collation, comment),
                effects::schema);
        keys.apply(clauses, columns.newNames());
        columns.forbidNull(keys.indexes().stream()
                .filter(index -> index.kind() == Index.Kind.PRIMARY)
                .flatMap(index -> index.parts().stream().map(Index.Part::column))
                .collect(Collectors.toSet()));
        return new Edited(
                new TableSchema(
                        name,
                        columns.columns(),
                        keys.indexes(),
                        keys.foreignKeys(),
                        engine,
                        collation,
                        comment,
                        partitioning(before, clauses)),
                columns);
    }

    /** Its expression names columns, so it is forgotten when one of them may have been renamed. */
    private static @Nullable Partitioning partitioning(TableSchema before, List<Clause> clauses) {
        Partitioning known = before.partitioning();
        return known == null
                        || clauses.stream()
                                .flatMap(clause -> clause.columnRename().stream())
                                .anyMatch(rename -> !rename.oldName().equalsIgnoreCase(rename.newName())
                                        && ColumnEditor.mayName(known.expression(), rename.oldName()))
                ? null
                : known;
    }

    private Collation collation(List<Clause> clauses, Supplier<Collation> inherited) {
        return session.collation(
                new CharsetSpec(
                        last(Clause.SetCharset.class, clauses)
                                .map(Clause.SetCharset::name)
                                .orElse(""),
                        last(Clause.SetCollation.class, clauses)
                                .map(Clause.SetCollation::name)
                                .orElse(""),
                        false),
                inherited);
    }

    /** Other engines may discard rows, show those of other tables, or have been replaced by the default one. */
    private String ordinaryEngine(String written) {
        return switch (written.toUpperCase(Locale.ROOT)) {
            case "INNODB", "INNOBASE" -> "InnoDB";
            case "MYISAM" -> "MyISAM";
            case "MEMORY", "HEAP" -> "MEMORY";
            case "ARIA" -> session.server().mariaDb() ? "Aria" : ordinaryEngine("");
            default -> throw new NotInPlaceException("its storage engine is an uncommon one");
        };
    }

    /** MariaDB tests IF EXISTS and IF NOT EXISTS against the table as it was before the statement. */
    private static boolean applies(Clause clause, TableSchema table, List<Clause> all) {
        if (clause instanceof Clause.OnColumn edit) {
            return table.indexOf(edit.oldName()) >= 0;
        }
        if (clause instanceof Clause.DropIndex drop) {
            return hasIndex(table, drop.name());
        }
        if (clause instanceof Clause.DropForeignKey drop) {
            return hasForeignKey(table, drop.name());
        }
        if (clause instanceof Clause.DropConstraint || clause instanceof Clause.RenameIndex) {
            return true;
        }
        boolean present;
        if (clause instanceof Clause.AddColumn add) {
            present = table.indexOf(add.column().name()) >= 0;
        } else if (clause instanceof Clause.AddIndex add && !add.index().name().isEmpty()) {
            present = hasIndex(table, add.index().name());
        } else if (clause instanceof Clause.AddForeignKey add
                && !add.key().name().isEmpty()) {
            present = hasForeignKey(table, add.key().name());
        } else {
            throw NotInPlaceException.unknownSyntax();
        }
        // Whether it still counts as present when the same statement drops it differs from one kind to the next.
        if (present && all.stream().anyMatch(TableEditor::removes)) {
            throw NotInPlaceException.unknownSyntax();
        }
        return !present;
    }

    private static boolean removes(Clause clause) {
        return clause instanceof Clause.Conditional conditional
                ? removes(conditional.clause())
                : clause instanceof Clause.OnColumn
                        || clause instanceof Clause.DropIndex
                        || clause instanceof Clause.DropForeignKey
                        || clause instanceof Clause.DropConstraint;
    }

    private static boolean hasIndex(TableSchema table, String name) {
        return table.indexes().stream().anyMatch(index -> index.name().equalsIgnoreCase(name));
    }

    private static boolean hasForeignKey(TableSchema table, String name) {
        return table.foreignKeys().stream().anyMatch(key -> key.name().equalsIgnoreCase(name));
    }

    private static <T extends Clause> Optional<T> last(Class<T> kind, List<Clause> clauses) {
        return Clause.all(kind, clauses).stream().reduce((earlier, later) -> later);
    }
}
