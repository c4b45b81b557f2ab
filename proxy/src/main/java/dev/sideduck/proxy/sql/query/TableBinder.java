package dev.sideduck.proxy.sql.query;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.Column;
import dev.sideduck.mysql.schema.ColumnDefault;
import dev.sideduck.mysql.schema.Index;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.TableSchema;
import dev.sideduck.proxy.sql.OutputColumn.Origin;
import dev.sideduck.proxy.sql.Relation;
import dev.sideduck.proxy.sql.Relations;
import dev.sideduck.proxy.sql.Settings;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.Letters;
import dev.sideduck.proxy.sql.expr.StoredForms;
import dev.sideduck.proxy.sql.function.Volatiles;
import dev.sideduck.proxy.sql.parse.From;
import dev.sideduck.proxy.sql.query.Tables.Source;
import dev.sideduck.replicator.DuckSql;
import dev.sideduck.replicator.StoredTable;
import dev.sideduck.replicator.TextFact;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Translates one entry of FROM: a stored or virtual table, a view, a common table or a subquery. */
final class TableBinder {
    private final QueryBinder queries;
    private final Relations relations;
    private final Settings settings;
    private final Volatiles volatiles;
    private final Progress progress;

    TableBinder(QueryBinder queries, Relations relations, Settings settings, Volatiles volatiles, Progress progress) {
        this.queries = queries;
        this.relations = relations;
        this.settings = settings;
        this.volatiles = volatiles;
        this.progress = progress;
    }

    Tables bind(From.Table table, Scope scope, Supplier<Map<String, String>> filters) {
        CommonTable common = table.database() == null ? scope.commonTables().get(table.name()) : null;
        if (common != null) {
            String alias = progress.newAlias();
            Rows rows = common.readAs(alias);
            return tables(common.name(), alias, rows, source(table.alias(), rows), null);
        }
        String database = table.database() != null ? table.database() : settings.database();
        if (database == null) {
            throw new QueryException(ErrorCode.NO_DATABASE_SELECTED, "No database selected");
        }
        TableName name = new TableName(database, table.name());
        Relation relation = relations.resolve(name);
        if (relation instanceof Relation.Stored stored) {
            return stored(stored.table(), database, table.alias());
        } else if (relation instanceof Relation.Defined defined) {
            Rows rows = FromBinder.asTable(
                    queries.bind(defined.view()), defined.view().columnNames());
            return nested(
                    rows,
                    Source.computed(database, table.alias(), settings.ignoresTableNameCase(), rows.merges()),
                    defined.view().name());
        }
        Relation.Virtual virtual = (Relation.Virtual) relation;
        volatiles.markSingleUse();
        Rows rows = VirtualTables.read(virtual, filters.get(), progress.newAlias());
        return nested(
                rows,
                Source.computed(database, table.alias(), true, !settings.isOlderOrMariaDb()),
                virtual.schema().name());
    }

    Tables derived(Rows rows, String alias) {
        return nested(rows, source(alias, rows), null);
    }

    private Source source(String alias, Rows rows) {
        return Source.computed(null, alias, settings.ignoresTableNameCase(), rows.merges());
    }

    private Tables nested(Rows rows, Source source, @Nullable TableName name) {
        return tables("(" + rows.selectCarriers() + ")", progress.newAlias(), rows, source, name);
    }

    private static Tables tables(String sql, String alias, Rows rows, Source source, @Nullable TableName name) {
        List<Tables.Column> columns = new ArrayList<>();
        for (Field field : rows.fieldsOf(alias)) {
            Origin inner = field.origin();
            Origin origin = name != null
                    ? new Origin(name, source.alias(), field.name())
                    : inner == null ? null : new Origin(inner.table(), source.alias(), inner.column());
            columns.add(
                    Tables.Column.of(source, new Field(field.name(), field.value(), origin), columns.size(), false));
        }
        return new Tables(sql + " AS " + alias, columns, List.of(source), rows.dependenciesOf(alias));
    }

    private Tables stored(StoredTable table, String database, String writtenAlias) {
        TableSchema schema = table.schema();
        progress.tables().add(schema.name());
        String alias = progress.newAlias();
        boolean described =
                schema.columns().stream().noneMatch(column -> column.defaultValue() instanceof ColumnDefault.Generated);
        List<String> rowKey = schema.rowKey().stream()
                .flatMap(index -> index.parts().stream())
                .map(part -> String.valueOf(part.column()))
                .toList();
        Source source = new Source(
                database,
                writtenAlias,
                settings.ignoresTableNameCase(),
                !table.omitsColumns(),
                described,
                false,
                rowKey);
        List<Tables.Column> columns = new ArrayList<>();
        for (Column column : schema.columns()) {
            String name = column.name();
            Expr value = StoredForms.read(
                    alias + "." + DuckSql.identifier(name),
                    column.type(),
                    column.nullable(),
                    table.datesAsText().contains(name),
                    settings.timeZone());
            value = value.withText(value.coercibility(), table.textFacts().contains(TextFact.plainAscii(name)))
                    .withLetters(Letters.of(table, name));
            Field field = new Field(name, value, new Origin(schema.name(), writtenAlias, name));
            columns.add(Tables.Column.of(source, field, columns.size(), column.invisible()));
        }
        return new Tables(table.sqlName() + " AS " + alias, columns, List.of(source), keys(schema, columns));
    }

    private static List<Dependency> keys(TableSchema schema, List<Tables.Column> columns) {
        Set<String> all = columns.stream().map(column -> column.field().id()).collect(Collectors.toSet());
        List<Dependency> keys = new ArrayList<>();
        for (Index index : schema.indexes()) {
            Set<String> parts = new HashSet<>();
            boolean identifies = index.kind() == Index.Kind.PRIMARY || index.kind() == Index.Kind.UNIQUE;
            for (Index.Part part : index.parts()) {
                int position = part.column() == null ? -1 : schema.indexOf(part.column());
                identifies &= position >= 0 && !schema.columns().get(position).nullable();
                if (identifies) {
                    parts.add(columns.get(position).field().id());
                }
            }
            if (identifies) {
                keys.add(new Dependency(parts, all));
            }
        }
        return keys;
    }
}
