package dev.sideduck.proxy.metadata;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.mysql.schema.Column;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.TableSchema;
import dev.sideduck.mysql.schema.View;
import dev.sideduck.proxy.auth.User;
import dev.sideduck.proxy.query.access.SystemTables;
import dev.sideduck.proxy.query.access.UserRelations;
import dev.sideduck.proxy.result.Listing;
import dev.sideduck.proxy.session.Globals;
import dev.sideduck.proxy.session.SessionState;
import dev.sideduck.proxy.sql.OutputColumn;
import dev.sideduck.proxy.sql.Relation;
import dev.sideduck.proxy.sql.parse.Statement;
import dev.sideduck.proxy.sql.query.Translator;
import dev.sideduck.replicator.Catalog;
import dev.sideduck.replicator.service.Replica;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The part of one catalog that one user may know of. */
record VisibleSchema(Replica replica, Catalog catalog, User user, SystemTables systemTables) {
    SortedMap<String, Collation> databases() {
        SortedMap<String, Collation> databases = new TreeMap<>(catalog.databases());
        databases.keySet().removeIf(name -> !user.mayUse(name));
        databases.put(SessionState.INFORMATION_SCHEMA, Listing.SYSTEM_COLLATION);
        return databases;
    }

    /** Tables, views and system tables, in order. */
    Stream<TableName> names(Predicate<TableName> wanted) {
        Stream<TableName> replicated =
                Stream.concat(catalog.tables().keySet().stream(), catalog.views().keySet().stream());
        return Stream.concat(
                        replicated.filter(user::mayRead),
                        SystemColumns.all(catalog).stream().map(TableSchema::name))
                .filter(wanted)
                .sorted();
    }

    Stream<TableSchema> baseTables(Predicate<TableName> wanted) {
        return catalog.tables().keySet().stream()
                .filter(name -> wanted.test(name) && user.mayRead(name))
                .flatMap(name -> schemaIfKnown(name).stream());
    }

    Stream<View> views(Predicate<TableName> wanted) {
        return catalog.views().values().stream().filter(view -> wanted.test(view.name()) && user.mayRead(view.name()));
    }

    /** Throws what a query of that name would. */
    Relation resolve(TableName name) {
        return relations().resolve(name);
    }

    TableSchema schemaOf(TableName name) {
        Relation relation = resolve(name);
        if (relation instanceof Relation.Stored stored) {
            return stored.table().schema();
        }
        return relation instanceof Relation.Virtual virtual
                ? virtual.schema()
                : schemaOf(((Relation.Defined) relation).view());
    }

    /** A denied table, or a view that cannot be answered from the copy, has no columns to list. */
    List<TableSchema> schemaIfKnown(TableName name) {
        try {
            return List.of(schemaOf(name));
        } catch (QueryException refused) {
            return List.of();
        }
    }

    private TableSchema schemaOf(View view) {
        SessionState session =
                new SessionState(replica, new SessionState.Client(0, user, ""), new Globals(replica, Map.of()));
        Statement all = Statement.of("SELECT * FROM " + view.name().quoted(), session.settings());
        List<OutputColumn> columns = new Translator(session.settings(), session, relations()).describe(all);
        return SystemColumns.table(
                view.name(), columns.stream().map(VisibleSchema::columnOf).toList());
    }

    private static Column columnOf(OutputColumn column) {
        ColumnType ofNull = new ColumnType.Binary(ColumnType.Size.VARYING, 0);
        return SystemColumns.column(
                column.label(), Objects.requireNonNullElse(column.type(), ofNull), column.nullable());
    }

    private UserRelations relations() {
        return new UserRelations(catalog, user, systemTables);
    }
}
