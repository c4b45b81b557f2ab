package dev.sideduck.replicator.apply;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.StoredTable;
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
        TableName wanted = fold(storedName);
        return claimants.size() == 1
                || stored.get()
                        .noneMatch(table -> !table.schema().name().equals(claimant)
                                && fold(table.storedName()).equals(wanted));
    }

    private Set<TableName> claimants(TableName storedName) {
        return claims.computeIfAbsent(fold(storedName), name -> new HashSet<>());
    }

    private static TableName fold(TableName name) {
        return new TableName(fold(name.database()), fold(name.table()));
    }

    /** An identifier as DuckDB compares it: only the ASCII letters lose their case. */
    static String fold(String identifier) {
        char[] letters = identifier.toCharArray();
        for (int i = 0; i < letters.length; i++) {
            if (letters[i] < 0x80) {
                letters[i] = Character.toLowerCase(letters[i]);
            }
        }
        return new String(letters);
    }
}
