package dev.sideduck.proxy.engine;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.mysql.schema.Column;
import dev.sideduck.mysql.schema.ColumnDefault;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.mysql.schema.Index;
import dev.sideduck.mysql.schema.SourceServer;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.TableSchema;
import dev.sideduck.proxy.result.ColumnDefinitions;
import dev.sideduck.proxy.session.SessionState;
import dev.sideduck.proxy.sql.Limits;
import dev.sideduck.proxy.sql.OutputColumn;
import dev.sideduck.proxy.sql.Relation;
import dev.sideduck.proxy.sql.Relations;
import dev.sideduck.proxy.sql.Settings;
import dev.sideduck.replicator.ddl.ClientDefinitions;
import java.util.List;
import java.util.Objects;

/** Works out the definition of a new temporary table, and refuses one that the copy cannot hold to. */
record TemporaryDefinitions(SessionState session, Relations relations) {
    private static final int INT_WIDTH = 10;
    private static final int LONGEST_NAME = 64;

    TableSchema like(TableName name, TableName model) {
        if (!(relations.resolve(model) instanceof Relation.Stored stored)
                || stored.table().omitsColumns()) {
            throw QueryException.notSupported("a temporary table like a view, or like a table with excluded columns");
        }
        return checked(stored.table().schema().withName(name).withForeignKeys(List.of()));
    }

    TableSchema of(TableName name, String body, List<OutputColumn> selected) {
        SourceServer source = session.catalog().source();
        Collation ofDatabase = session.catalog().databases().get(name.database());
        if (source == null || ofDatabase == null) {
            throw new QueryException(ErrorCode.NOT_READY, "Sideduck has not reached MySQL yet, so it has no databases");
        }
        Settings settings = session.settings();
        return checked(new ClientDefinitions(source, settings.sqlMode(), settings.collation())
                .table(
                        name,
                        body,
                        session.variables()
                                .find("default_tmp_storage_engine", false)
                                .filter(engine -> !engine.isEmpty())
                                .orElse("InnoDB"),
                        selected.stream().map(this::column).toList(),
                        ofDatabase));
    }

    /** A table's column keeps its default; a computed one that cannot be NULL gets that of its type. */
    private Column column(OutputColumn selected) {
        ColumnType type =
                Objects.requireNonNullElse(selected.type(), new ColumnType.Binary(ColumnType.Size.VARYING, 0));
        OutputColumn.Origin origin = selected.origin();
        ColumnDefault value = selected.nullable() ? new ColumnDefault.Constant(null) : implicitDefault(type);
        if (origin != null && relations.resolve(origin.table()) instanceof Relation.Stored stored) {
            value = stored.table()
                    .schema()
                    .column(origin.column())
                    .filter(column ->
                            !column.autoIncrement() && !(column.defaultValue() instanceof ColumnDefault.Generated))
                    .map(Column::defaultValue)
                    .orElse(value);
        } else if (origin == null && type instanceof ColumnType.Int integer) {
            int width = ColumnDefinitions.displayWidth(integer);
            type = new ColumnType.Int(
                    width < INT_WIDTH ? Integer.BYTES : Long.BYTES, integer.unsigned(), false, ColumnType.UNSPECIFIED);
        }
        return new Column(selected.label(), type, selected.nullable(), value, false, false, null, "");
    }

    /** None, unless it is a number or a string. */
    static ColumnDefault implicitDefault(ColumnType type) {
        if (type instanceof ColumnType.Text || type instanceof ColumnType.Binary) {
            return new ColumnDefault.Constant("");
        }
        boolean number = type instanceof ColumnType.Int
                || type instanceof ColumnType.Decimal
                || type instanceof ColumnType.Floating;
        return number ? new ColumnDefault.Constant("0") : new ColumnDefault.None();
    }

    private static TableSchema checked(TableSchema table) {
        Limits.checkColumns(table.columns().size());
        for (Index index : table.indexes()) {
            refuseIf(
                    index.isUnique() && index.parts().stream().anyMatch(part -> part.column() == null),
                    "a unique key on an expression");
        }
        refuseIf(table.columns().stream().filter(Column::autoIncrement).count() > 1, "two AUTO_INCREMENT columns");
        return new TableSchema(
                table.name(),
                table.columns().stream().map(TemporaryDefinitions::checked).toList(),
                table.indexes(),
                List.of(),
                table.engine(),
                table.defaultCollation(),
                table.comment());
    }

    private static Column checked(Column column) {
        ColumnType type = column.type();
        refuseIf(
                column.name().isEmpty() || column.name().length() > LONGEST_NAME,
                "a column without a name of 1 to 64 characters");
        refuseIf(column.defaultValue() instanceof ColumnDefault.Generated, "a generated column");
        refuseIf(
                column.autoIncrement() && !(type instanceof ColumnType.Int),
                "AUTO_INCREMENT for other than an integer");
        refuseIf(
                type instanceof ColumnType.Geometry
                        || type instanceof ColumnType.Vector
                        || type instanceof ColumnType.Address,
                "a spatial, vector or address column");
        // Sums are often declared wider than DuckDB's decimals. A value that needs the width is refused when it comes.
        return type instanceof ColumnType.Decimal wide && wide.exceedsDuckDb()
                ? column.withType(new ColumnType.Decimal(
                        ColumnType.Decimal.DUCKDB_MAX_PRECISION, wide.scale(), wide.unsigned(), wide.zerofill()))
                : column;
    }

    private static void refuseIf(boolean condition, String construct) {
        if (condition) {
            throw QueryException.notSupported(construct + " in a temporary table on the copy");
        }
    }
}
