package dev.sideduck.replicator.view;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.Catalog;
import dev.sideduck.replicator.ReplicatorConfig;
import dev.sideduck.replicator.StoredTable;
import dev.sideduck.replicator.tables.Definitions;
import dev.sideduck.replicator.tables.Selection;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Derives what can be queried from the definitions. */
final class Catalogs {
    private Catalogs() {}

    static Catalog of(
            Definitions definitions, Predicate<TableName> behindViews, ReplicatorConfig config, long version) {
        SortedMap<TableName, StoredTable> tables = new TreeMap<>();
        SortedSet<TableName> awaiting = new TreeSet<>();
        SortedMap<TableName, String> leftOut = new TreeMap<>(definitions.leftOut());
        if (definitions.server() != null) {
            Selection selection = new Selection(config.source().database(), config.rules(), definitions.server());
            leftOut.keySet()
                    .removeIf(name -> selection.ruleFor(name).isEmpty()
                            || definitions.polled().containsKey(name));
            // A change of the selection reaches the file only once the source is there, but shows at once.
            BiConsumer<TableName, @Nullable StoredTable> offer = (name, stored) -> {
                if (stored != null && hidesExcluded(stored, selection.excludedColumns(name))) {
                    tables.put(name, stored);
                } else {
                    awaiting.add(name);
                }
            };
            definitions.histories().forEach((name, history) -> {
                if (selection.ruleFor(name).isPresent()
                        && !leftOut.containsKey(name)
                        && hidesExcluded(history.stored(), selection.excludedColumns(name))) {
                    tables.put(history.stored().schema().name(), history.stored());
                }
            });
            definitions.tables().values().stream()
                    .filter(table -> selection.includes(table.name())
                            && !definitions.leftOut().containsKey(table.name()))
                    .forEach(table -> offer.accept(table.name(), table.stored()));
            definitions.polled().values().stream()
                    .filter(table -> selection.polls(table.name()))
                    .forEach(table -> offer.accept(table.name(), table.stored()));
        }
        tables.replaceAll((name, stored) -> behindViews.test(stored.storedName()) ? stored.behindView() : stored);
        return new Catalog(
                version,
                definitions.server(),
                Collections.unmodifiableSortedMap(definitions.databases()),
                Collections.unmodifiableSortedMap(tables),
                Collections.unmodifiableSortedSet(awaiting),
                Collections.unmodifiableSortedMap(definitions.views()),
                Collections.unmodifiableSortedMap(definitions.functions()),
                Collections.unmodifiableSortedMap(leftOut));
    }

    private static boolean hidesExcluded(StoredTable stored, List<String> excluded) {
        return excluded.stream().allMatch(column -> stored.schema().indexOf(column) < 0);
    }

    static boolean differ(Catalog one, Catalog other) {
        return !Objects.equals(one.source(), other.source())
                || !one.databases().entrySet().equals(other.databases().entrySet())
                || !one.tables().entrySet().equals(other.tables().entrySet())
                || !one.functions().equals(other.functions())
                || !one.leftOut().equals(other.leftOut())
                || !one.awaitingCopy().equals(other.awaitingCopy())
                || !one.views().entrySet().equals(other.views().entrySet());
    }
}
