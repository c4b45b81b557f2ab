package dev.sideduck.proxy.query.access;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.TablePattern;
import dev.sideduck.mysql.schema.TableSchema;
import dev.sideduck.mysql.schema.View;
import dev.sideduck.proxy.auth.Restriction;
import dev.sideduck.proxy.auth.User;
import dev.sideduck.proxy.sql.Relation;
import dev.sideduck.proxy.sql.query.RowFilter;
import dev.sideduck.replicator.Catalog;
import dev.sideduck.replicator.StoredTable;
import dev.sideduck.replicator.tables.DerivedNames;
import dev.sideduck.replicator.tables.Selection;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Applies a user's restrictions to the tables of one catalog. Whatever no longer fits denies the table. */
public record Grants(Catalog catalog, User user) {
    public Relation.Stored visiblePart(StoredTable table) {
        TableName name = table.schema().name();
        List<Restriction> restrictions = user.restrictionsOn(name);
        if (restrictions.isEmpty()) {
            checkNoneIsAstray(name);
            return new Relation.Stored(table);
        }
        List<String> excluded = restrictions.stream()
                .flatMap(restriction -> restriction.excludedColumns().stream())
                .toList();
        // History keeps a renamed column under both names.
        Stream.concat(Stream.of(name), DerivedNames.originalsOf(name).stream())
                .flatMap(related -> Stream.ofNullable(catalog.tables().get(related)))
                .forEach(related -> checkExclusions(name, related.schema(), excluded));
        TableSchema visible = Selection.without(table.schema(), excluded);
        if (visible.columns().isEmpty()) {
            throw denied(name, "all its columns are excluded");
        }
        try {
            return RowFilter.apply(
                    Objects.requireNonNull(catalog.source()),
                    table,
                    visible,
                    restrictions.stream()
                            .flatMap(restriction -> Stream.ofNullable(restriction.where()))
                            .toList(),
                    this::whole);
        } catch (QueryException e) {
            throw e.code() == ErrorCode.NOT_READY ? e : denied(name, "its filter does not fit: " + e.getMessage());
        }
    }

    /** The operator writes the filters, so their subqueries read whole tables. */
    private Relation whole(TableName name) {
        StoredTable table = catalog.tables().get(name);
        if (table == null) {
            throw catalog.views().containsKey(name)
                    ? QueryException.notSupported("a view in a filter")
                    : UserRelations.absent(name, catalog);
        }
        return new Relation.Stored(table);
    }

    private void checkExclusions(TableName name, TableSchema schema, List<String> excluded) {
        for (String column : excluded) {
            if (schema.column(column).isEmpty()) {
                throw denied(name, "the copy of '" + schema.name() + "' has no column '" + column + "' to exclude");
            }
        }
    }

    /** The table of a misspelt or outdated entry may be this one, which a pattern would grant whole. */
    private void checkNoneIsAstray(TableName name) {
        for (Restriction restriction : user.restrictions()) {
            TablePattern named = restriction.tables();
            if (named.isExact()
                    && !catalog.tables().containsKey(new TableName(named.database(), named.table()))
                    && !user.isGrantedByName(name)
                    && Stream.of(
                                    catalog.tables().keySet(),
                                    catalog.views().keySet(),
                                    catalog.awaitingCopy(),
                                    catalog.leftOut().keySet())
                            .allMatch(names -> names.stream().noneMatch(restriction::covers))) {
                throw denied(name, "there is no table '" + restriction.tables() + "' to restrict");
            }
        }
    }

    /** Whether the view may read tables that the user may not. Restrictions on those still hold. */
    boolean lendsRights(View view) {
        List<Restriction> restrictions = user.restrictionsOn(view.name());
        if (restrictions.stream().anyMatch(restriction -> restriction.tables().isExact())) {
            throw denied(view.name(), "it is a view, so where and exclude_columns belong on its tables");
        }
        return view.definerRights() && restrictions.isEmpty();
    }

    private QueryException denied(TableName name, String reason) {
        return new QueryException(
                ErrorCode.TABLE_DENIED,
                UserRelations.denial(name, user) + ", as " + reason
                        + ". Correct this user's tables in Sideduck's settings");
    }
}
