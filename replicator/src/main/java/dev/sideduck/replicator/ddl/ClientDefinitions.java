package dev.sideduck.replicator.ddl;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.mysql.schema.Column;
import dev.sideduck.mysql.schema.SourceServer;
import dev.sideduck.mysql.schema.StoredFunction;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.TableSchema;
import dev.sideduck.mysql.schema.View;
import dev.sideduck.mysql.syntax.SqlMode;
import dev.sideduck.mysql.syntax.TokenCursor;
import dev.sideduck.mysql.syntax.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Reads the definition of a table that a client creates on the copy, as the source would have. */
public record ClientDefinitions(SourceServer server, SqlMode sqlMode, Collation connectionCollation) {
    /** Stands for the tables that a definition could refer to. */
    private record NoTables(
            Set<TableName> tables,
            Map<TableName, View> views,
            Map<TableName, String> leftOut,
            Map<TableName, StoredFunction> functions)
            implements TrackedSchemas {
        @Override
        public boolean follows(TableName name) {
            return false;
        }

        @Override
        public Optional<TableSchema> schema(TableName name) {
            return Optional.empty();
        }

        @Override
        public Optional<Collation> databaseCollation(String database) {
            return Optional.empty();
        }
    }

    /**
     * Throws a {@link QueryException} for a definition that is wrong or not understood.
     *
     * @param body the columns, keys and options; either part may be missing
     * @param selected the columns of the query that fills the table, which {@code body} may define anew
     */
    public TableSchema table(
            TableName name, String body, String defaultEngine, List<Column> selected, Collation databaseCollation) {
        // The parser wants at least one element, and a CHECK leaves no trace.
        String sql = body.startsWith("(") ? body : "(CHECK (1)) " + body;
        LoggedSession session =
                new LoggedSession(server, LoggedStatement.shown(sql, name.database(), sqlMode, connectionCollation));
        try {
            List<Clause> clauses = new ArrayList<>(List.of(new Clause.SetEngine(defaultEngine)));
            clauses.addAll(TableParser.create(
                    TableBody.read(new TokenCursor(Tokens.of(sql, session.syntax())), session), session));
            Set<String> defined = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
            for (Clause.AddColumn add : Clause.all(Clause.AddColumn.class, clauses)) {
                requireNew(defined, add.column().name());
            }
            Set<String> labels = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
            selected.forEach(column -> requireNew(labels, column.name()));
            Effects effects = new Effects(new NoTables(Set.of(), Map.of(), Map.of(), Map.of()));
            TableSchema table = new TableEditor(session, effects, name, () -> databaseCollation)
                    .create(
                            selected.stream()
                                    .filter(column -> !defined.contains(column.name()))
                                    .toList(),
                            clauses);
            List<Column> columns = Stream.concat(
                            table.columns().stream().filter(column -> !labels.contains(column.name())),
                            selected.stream()
                                    .map(column -> table.column(column.name()).orElseThrow()))
                    .toList();
            return new TableSchema(
                    name,
                    columns,
                    table.indexes(),
                    table.foreignKeys(),
                    table.engine(),
                    table.defaultCollation(),
                    table.comment());
        } catch (QueryException e) {
            throw e;
        } catch (RuntimeException e) {
            throw QueryException.notSupported(
                    "this definition of a temporary table (" + NotInPlaceException.reasonOf(e) + ")");
        }
    }

    private static void requireNew(Set<String> names, String name) {
        if (!names.add(name)) {
            throw new QueryException(ErrorCode.DUPLICATE_COLUMN, "Duplicate column name '" + name + "'");
        }
    }
}
