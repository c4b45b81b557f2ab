package dev.sideduck.proxy.query.access;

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
        return resolve(name, false);
    }

    private Relation resolve(TableName name, boolean asDefiner) {
        return systemTables.find(name, catalog, user).orElseGet(() -> replicated(tracked(name), asDefiner));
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

    private Relation replicated(TableName name, boolean asDefiner) {
        StoredTable table = catalog.tables().get(name);
        View view = catalog.views().get(name);
        Grants grants = new Grants(catalog, user);
        if (!asDefiner && !user.mayRead(name)) {
            throw missing(name, catalog, user);
        } else if (table != null) {
            return grants.visiblePart(table);
        } else if (view != null) {
            return new Relation.Defined(view, grants.lendsRights(view) ? inner -> resolve(inner, true) : null);
        }
        throw absent(name, catalog);
    }

    static String denial(TableName name, User user) {
        return "SELECT command denied to user '" + user + "' for table '" + name + "'";
    }

    /** Why a name cannot be read. A user who may not read it does not learn whether it exists. */
    public static QueryException missing(TableName name, Catalog catalog, User user) {
        return user.mayRead(name)
                ? absent(name, catalog)
                : new QueryException(ErrorCode.TABLE_DENIED, denial(name, user));
    }

    static QueryException absent(TableName name, Catalog catalog) {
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
