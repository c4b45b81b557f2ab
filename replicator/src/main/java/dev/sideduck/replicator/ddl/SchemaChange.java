package dev.sideduck.replicator.ddl;

import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.mysql.schema.Column;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.mysql.schema.StoredFunction;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.TableSchema;
import dev.sideduck.mysql.schema.View;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One resolved effect of a logged statement. A statement's effects apply in order. */
public sealed interface SchemaChange {
    /** A database was created, or its default collation changed. */
    record DefineDatabase(String name, Collation defaultCollation) implements SchemaChange {}

    /** A database went, with all its tables and views. */
    record DropDatabase(String name) implements SchemaChange {}

    /** An empty table was created. */
    record CreateTable(TableSchema schema) implements SchemaChange {}

    /** A table went, whether or not it is tracked. */
    record DropTable(TableName name) implements SchemaChange {}

    /** A table was emptied, whether or not it is tracked. */
    record TruncateTable(TableName name) implements SchemaChange {}

    /** A table or view was renamed, whether or not it is tracked. */
    record RenameTable(TableName from, TableName to) implements SchemaChange {}

    /**
     * A tracked table changed, under the same name, in a way that can be repeated on the copy.
     *
     * @param origins where each column of {@code after} gets the values of existing rows
     */
    record AlterTable(TableSchema after, List<Origin> origins) implements SchemaChange {
        /** Whether each of these columns surely keeps its name and values, and any new one is NULL. */
        public boolean keepsValuesOf(TableSchema before) {
            return before.columns().stream().allMatch(this::keeps)
                    && origins.stream().allMatch(origin -> origin instanceof Kept || origin.equals(new Filled(null)));
        }

        private boolean keeps(Column old) {
            int index = after.indexOf(old.name());
            if (index < 0
                    || !origins.get(index).equals(new Kept(old.name()))
                    || !after.columns().get(index).name().equals(old.name())) {
                return false;
            }
            ColumnType type = after.columns().get(index).type();
            return type.equals(old.type()) || (isText(type) && isText(old.type()));
        }

        private static boolean isText(ColumnType type) {
            return type instanceof ColumnType.Text || type instanceof ColumnType.Labelled;
        }
    }

    /** A table, which may be new or untracked, now has rows or a definition that only a new copy can tell. */
    record CopyAgain(TableName name, String reason) implements SchemaChange {}

    /** A view was created or replaced. */
    record DefineView(View view) implements SchemaChange {}

    /** A view went. */
    record DropView(TableName name) implements SchemaChange {}

    /** A table or view exists under this name but cannot be replicated. Whatever had the name before is gone. */
    record LeaveOut(TableName name, String reason) implements SchemaChange {}

    /** The source may now show tables, views or functions that the binlog does not tell, or may hide some. */
    record ListAgain() implements SchemaChange {}

    /** A stored function was created or replaced. */
    record DefineFunction(StoredFunction function) implements SchemaChange {}

    /** A stored function went. */
    record DropFunction(TableName name) implements SchemaChange {}

    /** The rows for which a MySQL condition is true went, with their partitions. */
    record DeleteRows(TableName name, String condition) implements SchemaChange {}

    /** Where an altered table's column gets its values. */
    sealed interface Origin {}

    /** From an old column. Where the type differs, a DuckDB cast between the stored types gives MySQL's new value. */
    record Kept(String oldName) implements Origin {}

    /** From an old BINARY column, with zero bytes appended up to the new length. */
    record Padded(String oldName) implements Origin {}

    /** From an old DATETIME to a TIMESTAMP or back: the value, read as UTC, plus the seconds. A zero date stays. */
    record Shifted(String oldName, int seconds) implements Origin {}

    /** From a MySQL expression over the old row, whose result the column stores. */
    record Computed(String expression) implements Origin {}

    /** The same value in every row, written like a constant default. */
    record Filled(@Nullable String text) implements Origin {}
}
