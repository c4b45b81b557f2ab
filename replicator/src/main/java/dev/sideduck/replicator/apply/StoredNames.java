package dev.sideduck.replicator.apply;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.StoredTable;
import dev.sideduck.replicator.store.TableStorage;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Tells whether a name in DuckDB is taken, mostly without a pass over all tables. Lasts for one batch. */
final class StoredNames {
    private final Supplier<Stream<StoredTable>> stored;
    // The tables that have held each name or asked for it. Some may have been dropped or renamed since.
    private final Map<TableName, Set<TableName>> claims = new HashMap<>();

    StoredNames(Supplier<Stream<StoredTable>> stored) {
        this.stored = stored;
        stored.get()
                .forEach(table ->
                        claimants(table.storedName()).add(table.schema().name()));
    }

    /** Whether no other table holds the name. A table must ask before it takes one. */
    boolean claim(TableName storedName, TableName claimant) {
        Set<TableName> claimants = claimants(storedName);
        claimants.add(claimant);
        TableName wanted = lowerCase(storedName);
        return claimants.size() == 1
                || stored.get()
                        .noneMatch(table -> !table.schema().name().equals(claimant)
                                && lowerCase(table.storedName()).equals(wanted));
    }

    private Set<TableName> claimants(TableName storedName) {
        return claims.computeIfAbsent(lowerCase(storedName), name -> new HashSet<>());
    }

    private static TableName lowerCase(TableName name) {
        return new TableName(TableStorage.lowerCase(name.database()), TableStorage.lowerCase(name.table()));
    }
}
