package dev.sideduck.proxy.query;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.SourceServer;
import dev.sideduck.mysql.schema.StoredFunction;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.View;
import dev.sideduck.proxy.auth.User;
import dev.sideduck.proxy.sql.Relation;
import dev.sideduck.proxy.sql.Relations;
import dev.sideduck.proxy.sql.Statistics;
import dev.sideduck.replicator.Catalog;
import dev.sideduck.replicator.StoredTable;
import java.util.Locale;
import java.util.Optional;

/** The tables of one catalog that one user may read. */
public record UserRelations(Catalog catalog, User user, SystemTables systemTables, Statistics statistics)
        implements Relations {
    public UserRelations(Catalog catalog, User user, SystemTables systemTables) {
        this(catalog, user, systemTables, Statistics.NONE);
    }

    @Override
    public Relation resolve(TableName name) {
        return systemTables.find(name, catalog, user).orElseGet(() -> replicated(tracked(name)));
    }

    @Override
    public Optional<StoredFunction> function(TableName name) {
        TableName own = new TableName(tracked(name).database(), name.table().toLowerCase(Locale.ROOT));
        return Optional.ofNullable(
                user.mayUse(own.database()) ? catalog.functions().get(own) : null);
    }

    private TableName tracked(TableName name) {
        SourceServer source = catalog.source();
        return source == null
                ? name
                : new TableName(source.trackedName(name.database()), source.trackedName(name.table()));
    }

    private Relation replicated(TableName name) {
        StoredTable table = catalog.tables().get(name);
        View view = catalog.views().get(name);
        if (table != null && user.mayRead(name)) {
            return new Relation.Stored(table);
        }
        if (view != null && user.mayRead(name)) {
            return new Relation.Defined(view);
        }
        throw missing(name, catalog, user);
    }

    /** Why a name cannot be read. A user who may not read it does not learn whether it exists. */
    static QueryException missing(TableName name, Catalog catalog, User user) {
        if (!user.mayRead(name)) {
            return new QueryException(
                    ErrorCode.TABLE_DENIED, "SELECT command denied to user '" + user + "' for table '" + name + "'");
        }
        if (catalog.source() == null) {
            return new QueryException(ErrorCode.NOT_READY, "Sideduck has not reached MySQL yet, so it has no tables");
        }
        if (catalog.awaitingCopy().contains(name)) {
            return new QueryException(
                    ErrorCode.NOT_READY, "Table '" + name + "' is still being copied; try again when it is live");
        }
        if (catalog.leftOut().containsKey(name)) {
            return new QueryException(
                    ErrorCode.NOT_REPLICATED,
                    "Table '" + name + "' exists on MySQL but is not in the copy: "
                            + catalog.leftOut().get(name));
        }
        return new QueryException(ErrorCode.UNKNOWN_TABLE, "Table '" + name + "' doesn't exist");
    }
}
