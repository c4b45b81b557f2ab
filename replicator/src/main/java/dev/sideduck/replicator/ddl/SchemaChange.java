package dev.sideduck.replicator.ddl;

import dev.sideduck.mysql.schema.Collation;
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
    record AlterTable(TableSchema after, List<Origin> origins) implements SchemaChange {}

    /** A table, which may be new or untracked, now has rows or a definition that only a new copy can tell. */
    record CopyAgain(TableName name, String reason) implements SchemaChange {}

    /** A view was created or replaced. */
    record DefineView(View view) implements SchemaChange {}

    /** A view went, or became one that cannot be followed. */
    record DropView(TableName name) implements SchemaChange {}

    /** Where an altered table's column gets its values. */
    sealed interface Origin {}

    /** From an old column. Where the type differs, a DuckDB cast between the stored types gives MySQL's new value. */
    record Kept(String oldName) implements Origin {}

    /** From an old BINARY column, with zero bytes appended up to the new length. */
    record Padded(String oldName) implements Origin {}

    /** From an old DATETIME to a TIMESTAMP or back: the value, read as UTC, plus the seconds. A zero date stays. */
    record Shifted(String oldName, int seconds) implements Origin {}

    /** The same value in every row, written like a constant default. */
    record Filled(@Nullable String text) implements Origin {}
}
