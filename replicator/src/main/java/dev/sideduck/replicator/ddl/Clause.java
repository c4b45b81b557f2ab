package dev.sideduck.replicator.ddl;

import dev.sideduck.mysql.schema.ForeignKey;
import dev.sideduck.mysql.schema.Index;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One part of a parsed CREATE or ALTER TABLE. A name that the statement leaves to the server is empty. */
sealed interface Clause {
    /** A clause on a column that the table had before the statement. */
    sealed interface OnColumn extends Clause {
        String oldName();
    }

    /** Where a column goes: after another one, or first if that name is empty. */
    record Place(String after) {}

    record AddColumn(ColumnSpec column, @Nullable Place place) implements Clause {}

    record ChangeColumn(
            String oldName, ColumnSpec column, @Nullable Place place) implements OnColumn {}

    record DropColumn(String oldName) implements OnColumn {}

    record RenameColumn(String oldName, String newName) implements OnColumn {}

    /** Without a value, DROP DEFAULT. */
    record SetDefault(String oldName, @Nullable Literal value) implements OnColumn {}

    record SetVisibility(String oldName, boolean invisible) implements OnColumn {}

    record AddIndex(Index index) implements Clause {}

    record DropIndex(String name) implements Clause {}

    record RenameIndex(String oldName, String newName) implements Clause {}

    /** The parent's database and columns may be left empty too. */
    record AddForeignKey(ForeignKey key, String indexName) implements Clause {}

    record DropForeignKey(String name) implements Clause {}

    /** Drops a check, a unique key or a foreign key. */
    record DropConstraint(String name) implements Clause {}

    record SetEngine(String name) implements Clause {}

    record SetCharset(String name) implements Clause {}

    record SetCollation(String name) implements Clause {}

    record SetComment(String text) implements Clause {}

    /** A clause with MariaDB's IF EXISTS or IF NOT EXISTS. */
    record Conditional(Clause clause) implements Clause {}

    static <T extends Clause> List<T> all(Class<T> kind, List<Clause> clauses) {
        return clauses.stream().filter(kind::isInstance).map(kind::cast).toList();
    }

    default Clause when(boolean conditional) {
        return conditional ? new Conditional(this) : this;
    }

    default Optional<RenameColumn> columnRename() {
        if (this instanceof Conditional conditional) {
            return conditional.clause().columnRename();
        }
        if (this instanceof ChangeColumn change) {
            return Optional.of(
                    new RenameColumn(change.oldName(), change.column().name()));
        }
        return this instanceof RenameColumn rename ? Optional.of(rename) : Optional.empty();
    }
}
