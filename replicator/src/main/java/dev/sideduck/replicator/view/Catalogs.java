package dev.sideduck.replicator.view;

import dev.sideduck.replicator.Catalog;
import dev.sideduck.replicator.ReplicatorConfig;
import dev.sideduck.replicator.StoredTable;
import dev.sideduck.replicator.apply.Selection;
import dev.sideduck.replicator.schema.TableName;
import dev.sideduck.replicator.store.Definitions;
import dev.sideduck.replicator.store.TrackedTable;
import java.util.Collections;
import java.util.Objects;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/** Derives what can be queried from the definitions. */
final class Catalogs {
    private Catalogs() {}

    static Catalog of(Definitions definitions, ReplicatorConfig config, long version) {
        SortedMap<TableName, StoredTable> tables = new TreeMap<>();
        SortedSet<TableName> awaiting = new TreeSet<>();
        if (definitions.server() != null) {
            Selection selection = new Selection(config.source().database(), config.rules(), definitions.server());
            for (TrackedTable table : definitions.tables().values()) {
                // A change of the selection reaches the file only once the source is there, but shows at once.
                StoredTable stored = table.stored();
                if (stored != null
                        && selection.includes(table.name())
                        && selection.excludedColumns(table.name()).stream()
                                .allMatch(column -> stored.schema().indexOf(column) < 0)) {
                    tables.put(table.name(), stored);
                } else if (selection.includes(table.name())) {
                    awaiting.add(table.name());
                }
            }
        }
        return new Catalog(
                version,
                definitions.server(),
                Collections.unmodifiableSortedMap(definitions.databases()),
                Collections.unmodifiableSortedMap(tables),
                Collections.unmodifiableSortedSet(awaiting),
                Collections.unmodifiableSortedMap(definitions.views()));
    }

    static boolean differ(Catalog one, Catalog other) {
        return !Objects.equals(one.source(), other.source())
                || !one.databases().entrySet().equals(other.databases().entrySet())
                || !one.tables().entrySet().equals(other.tables().entrySet())
                || !one.awaitingCopy().equals(other.awaitingCopy())
                || !one.views().entrySet().equals(other.views().entrySet());
    }
}
