package dev.sideduck.proxy.query.access;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.View;
import dev.sideduck.proxy.auth.User;
import dev.sideduck.proxy.sql.Relation;
import dev.sideduck.proxy.temporary.TemporaryRows;
import dev.sideduck.replicator.Catalog;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Lays a session's temporary tables over all others, and notes which of them are asked for. For one thread. */
public final class TemporaryOverlay implements SystemTables {
    private final Map<TableName, TemporaryRows> tables;
    private final SystemTables others;
    private final Set<TemporaryRows> used = new HashSet<>();

    public TemporaryOverlay(Map<TableName, TemporaryRows> tables, SystemTables others) {
        this.tables = tables;
        this.others = others;
    }

    @Override
    public Optional<Relation> find(TableName name, Catalog catalog, User user) {
        if (tables.isEmpty()) {
            return others.find(name, catalog, user);
        }
        TableName tracked = catalog.source() == null
                ? name
                : new TableName(
                        catalog.source().trackedName(name.database()),
                        catalog.source().trackedName(name.table()));
        TemporaryRows rows = tables.get(tracked);
        if (rows != null) {
            used.add(rows);
            return Optional.of(new Relation.Stored(rows.table()));
        } else if (catalog.views().containsKey(tracked) && user.mayRead(tracked)) {
            refuseHidden(catalog.views().get(tracked), catalog);
        }
        return others.find(name, catalog, user);
    }

    /** A view reads the table that a temporary one hides, and one query cannot mean two tables by a name. */
    private void refuseHidden(View view, Catalog catalog) {
        String text = view.select().toLowerCase(Locale.ROOT);
        for (TableName name : tables.keySet()) {
            boolean hides = catalog.tables().containsKey(name)
                    || catalog.views().containsKey(name)
                    || catalog.leftOut().containsKey(name)
                    || catalog.awaitingCopy().contains(name);
            if (hides
                    && Pattern.compile("(?<!\\w)" + Pattern.quote(name.table().toLowerCase(Locale.ROOT)) + "(?!\\w)")
                            .matcher(text)
                            .find()) {
                throw QueryException.notSupported(
                        "the view '" + view.name() + "' while a temporary table is called '" + name.table() + "'");
            }
        }
    }

    public List<TemporaryRows> usedBy(String sql) {
        return used.stream().map(rows -> rows.readBy(sql)).toList();
    }
}
