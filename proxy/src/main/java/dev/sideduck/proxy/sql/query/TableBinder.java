package dev.sideduck.proxy.sql.query;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.Column;
import dev.sideduck.mysql.schema.ColumnDefault;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.TableSchema;
import dev.sideduck.mysql.schema.View;
import dev.sideduck.proxy.sql.OutputColumn.Origin;
import dev.sideduck.proxy.sql.Relation;
import dev.sideduck.proxy.sql.Relations;
import dev.sideduck.proxy.sql.Settings;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.Kind;
import dev.sideduck.proxy.sql.expr.Letters;
import dev.sideduck.proxy.sql.expr.Literals;
import dev.sideduck.proxy.sql.expr.Term;
import dev.sideduck.proxy.sql.expr.Types;
import dev.sideduck.proxy.sql.function.Volatiles;
import dev.sideduck.proxy.sql.parse.From;
import dev.sideduck.proxy.sql.query.BoundFrom.Source;
import dev.sideduck.replicator.StoredTable;
import dev.sideduck.replicator.TextFact;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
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

    BoundFrom bind(From.Table table, Scope scope, Supplier<Map<String, String>> filters) {
        CommonTable common = table.database() == null ? scope.commonTables().get(table.name()) : null;
        if (common != null) {
            String alias = progress.newAlias();
            QueryBlock rows = common.readAs(alias);
            return tables(common.name(), alias, rows, source(table.alias(), rows), null);
        }
        String database = table.database() != null ? table.database() : settings.database();
        if (database == null) {
            throw new QueryException(ErrorCode.NO_DATABASE_SELECTED, "No database selected");
        }
        TableName name = new TableName(database, table.name());
        Relation relation = relations.resolve(name);
        if (relation instanceof Relation.Stored stored) {
            progress.filterReads(stored.filterReads());
            return stored(stored.table(), table.alias());
        } else if (relation instanceof Relation.Defined defined) {
            try {
                return view(defined.view(), relations, database, table.alias(), "");
            } catch (QueryException e) {
                if (e.code() != ErrorCode.TABLE_DENIED || defined.definers() == null) {
                    throw e;
                }
                // No expression of the reader passes an OFFSET, so none can fail on a row that the view hides.
                return view(defined.view(), defined.definers(), database, table.alias(), " OFFSET 0");
            }
        }
        Relation.Virtual virtual = (Relation.Virtual) relation;
        volatiles.markSingleUse();
        QueryBlock rows = VirtualTables.read(virtual, filters.get(), progress.newAlias());
        return nested(
                rows,
                Source.computed(database, table.alias(), true, !settings.isOlderOrMariaDb()),
                virtual.schema().name());
    }

    private BoundFrom view(View view, Relations readable, String database, String alias, String barrier) {
        QueryBlock rows = FromBinder.asTable(queries.bind(view, readable), view.columnNames());
        String sql = "(" + rows.selectCarriers() + ")";
        return tables(
                barrier.isEmpty() ? sql : "(FROM " + sql + barrier + ")",
                progress.newAlias(),
                rows,
                Source.computed(database, alias, settings.ignoresTableNameCase(), rows.merges()),
                view.name());
    }

    BoundFrom json(From.JsonTable table, Expr document) {
        Expr json = document.kind() == Kind.JSON
                ? document
                : queries.expressions()
                        .apply("JSON_EXTRACT", List.of(document, Literals.text("$", Types.JSON_COLLATION)));
        QueryBlock rows = JsonTableRows.read(
                table, json, type -> relations.type(type, settings.collation()), progress.newAlias());
        return derived(FromBinder.named(rows, List.of()), table.alias());
    }

    BoundFrom derived(QueryBlock rows, String alias) {
        return nested(rows, source(alias, rows), null);
    }

    private Source source(String alias, QueryBlock rows) {
        return Source.computed(null, alias, settings.ignoresTableNameCase(), rows.merges());
    }

    private BoundFrom nested(QueryBlock rows, Source source, @Nullable TableName name) {
        return tables("(" + rows.selectCarriers() + ")", progress.newAlias(), rows, source, name);
    }

    private BoundFrom tables(String sql, String alias, QueryBlock rows, Source source, @Nullable TableName name) {
        List<BoundFrom.Column> columns = new ArrayList<>();
        List<Field> fields = rows.fieldsOf(alias);
        for (Field field : fields) {
            Origin inner = field.origin();
            Origin origin = name != null
                    ? new Origin(name, source.alias(), field.name())
                    : inner == null ? null : new Origin(inner.table(), source.alias(), inner.column());
            columns.add(BoundFrom.Column.of(
                    source,
                    new Field(field.name(), field.value(), origin),
                    columns.size(),
                    false,
                    !rows.merges() || settings.isOlderOrMariaDb()));
        }
        return new BoundFrom(
                sql + " AS " + alias, columns, List.of(source), rows.orderOf(alias), rows.dependenciesOf(fields));
    }

    private BoundFrom stored(StoredTable table, String writtenAlias) {
        List<Column> virtual = GeneratedColumns.ofTheReader(table.schema(), settings);
        StoredScan scan =
                progress.scan(virtual.isEmpty() ? table : withoutFacts(table, virtual), relations.statistics());
        BoundFrom tables = columnsOf(scan, writtenAlias, settings);
        if (virtual.isEmpty()) {
            return tables;
        }
        return new BoundFrom(
                GeneratedColumns.recomputed(scan, virtual, queries.expressions(), settings),
                tables.columns(),
                tables.sources(),
                tables.order(),
                tables.dependencies());
    }

    private static StoredTable withoutFacts(StoredTable table, List<Column> columns) {
        Set<String> names = columns.stream().map(Column::name).collect(Collectors.toSet());
        if (!Collections.disjoint(names, table.datesAsText())) {
            throw QueryException.notSupported("a table with impossible dates in a virtual column");
        }
        return table.withTextFacts(table.textFacts().stream()
                .filter(fact -> !names.contains(fact.column()))
                .collect(Collectors.toSet()));
    }

    static BoundFrom columnsOf(StoredScan scan, String writtenAlias, Settings settings) {
        StoredTable table = scan.table();
        TableSchema schema = table.schema();
        boolean described =
                schema.columns().stream().noneMatch(column -> column.defaultValue() instanceof ColumnDefault.Generated);
        Source source = new Source(
                schema.name().database(),
                writtenAlias,
                settings.ignoresTableNameCase(),
                !table.omitsColumns(),
                described,
                false,
                scan);
        List<BoundFrom.Column> columns = new ArrayList<>();
        Map<Term, Expr> values = new LinkedHashMap<>();
        for (Column column : schema.columns()) {
            String name = column.name();
            Expr value = scan.read(column, settings.timeZone());
            value = value.withText(value.coercibility(), table.textFacts().contains(TextFact.plainAscii(name)))
                    .withLetters(Letters.of(table, name));
            values.put(value.term(), value);
            Field field = new Field(name, value, new Origin(schema.name(), writtenAlias, name));
            columns.add(BoundFrom.Column.of(source, field, columns.size(), column.invisible(), true));
        }
        Set<String> all = columns.stream().map(column -> column.field().id()).collect(Collectors.toSet());
        List<Dependency> keys = scan.uniqueKeys().stream()
                .map(key -> new Dependency(key.stream().map(Term.ColumnRef::sql).collect(Collectors.toSet()), all))
                .toList();
        return new BoundFrom(scan.sql(), columns, List.of(source), clusteredOrder(scan, values), keys);
    }

    private static RowOrder clusteredOrder(StoredScan scan, Map<Term, Expr> columns) {
        String number = scan.rowNumber();
        if (number != null) {
            return RowOrder.of(List.of(RowOrder.SortKey.rowNumber(number)));
        }
        List<Expr> key = scan.rowKey().stream()
                .flatMap(part -> Stream.ofNullable(columns.get(part)))
                .toList();
        return RowOrder.of(
                !key.isEmpty() && key.size() == scan.rowKey().size()
                        ? RowOrder.byValues(key)
                        : RowOrder.byBytes(List.copyOf(columns.values())));
    }
}
