package dev.sideduck.replicator.ddl;

import dev.sideduck.mysql.schema.Partitioning;
import dev.sideduck.mysql.schema.Partitioning.Partition;
import dev.sideduck.mysql.schema.TableSchema;
import dev.sideduck.mysql.syntax.Token;
import dev.sideduck.mysql.syntax.TokenCursor;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What the partition clause of a CREATE or ALTER TABLE does.
 *
 * @param after null unless it is known which rows each partition then holds
 * @param removal the effect on rows, if any go
 */
record PartitionChange(@Nullable Partitioning after, Optional<SchemaChange> removal) {
    private static final String CHANGED_ROWS = "a partition operation changed its rows";

    /** The clause starts with its verb, or with PARTITION BY. */
    static PartitionChange of(List<Token> clause, TableSchema table, LoggedSession session) {
        TokenCursor in = session.cursor(clause);
        PartitionParser parser = new PartitionParser(in, session);
        Partitioning before = table.partitioning();
        if (in.atEnd()) {
            return keeping(before);
        } else if (in.accept("PARTITION", "BY")) {
            return keeping(parser.scheme());
        }
        String verb = in.next().keyword();
        in.next();
        in.acceptAny("NO_WRITE_TO_BINLOG", "LOCAL");
        return switch (verb) {
            case "REMOVE", "COALESCE" -> keeping(null);
            case "ANALYZE", "CHECK", "OPTIMIZE", "REBUILD" -> keeping(before);
            case "ADD" -> keeping(before == null ? null : replaced(before, List.of(), parser.partitions()));
            case "REORGANIZE" -> {
                // New ranges must cover the old ones, but rows that no new list names are dropped.
                if (before == null || before.byList()) {
                    throw new NotInPlaceException(CHANGED_ROWS);
                }
                List<Partition> old = named(in, before);
                in.expect("INTO");
                yield keeping(replaced(before, old, parser.partitions()));
            }
            case "DROP", "TRUNCATE" -> removing(in, table, verb.equals("DROP"));
            default -> throw new NotInPlaceException(CHANGED_ROWS);
        };
    }

    private static PartitionChange keeping(@Nullable Partitioning after) {
        return new PartitionChange(after, Optional.empty());
    }

    private static PartitionChange removing(TokenCursor in, TableSchema table, boolean drops) {
        Partitioning before = table.partitioning();
        if (in.at("ALL")) {
            return new PartitionChange(before, Optional.of(new SchemaChange.TruncateTable(table.name())));
        } else if (before == null) {
            throw new NotInPlaceException(CHANGED_ROWS);
        }
        in.accept("IF", "EXISTS");
        List<Partition> emptied = named(in, before);
        in.expectEnd();
        String condition = emptied.stream()
                .map(partition -> "(" + condition(before, partition) + ")")
                .collect(Collectors.joining(" OR "));
        return new PartitionChange(
                drops ? replaced(before, emptied, List.of()) : before,
                Optional.of(new SchemaChange.DeleteRows(table.name(), condition)));
    }

    /** A name that is not found may be a subpartition's. */
    private static List<Partition> named(TokenCursor in, Partitioning partitioning) {
        return in.commaSeparated(in::identifier).stream()
                .map(name -> partitioning.partitions().stream()
                        .filter(partition -> partition.name().equalsIgnoreCase(name))
                        .findFirst()
                        .orElseThrow(() -> new NotInPlaceException(CHANGED_ROWS)))
                .toList();
    }

    /** The new partitions take the place of the old ones, or else come last. */
    private static @Nullable Partitioning replaced(
            Partitioning before, List<Partition> old, @Nullable List<Partition> added) {
        if (added == null) {
            return null;
        }
        List<Partition> all = new ArrayList<>(before.partitions());
        int place = old.stream().mapToInt(all::indexOf).min().orElse(all.size());
        all.removeAll(old);
        all.addAll(place, added);
        return new Partitioning(before.expression(), before.byList(), List.copyOf(all));
    }

    private static String condition(Partitioning partitioning, Partition partition) {
        String value = "(" + partitioning.expression() + ")";
        if (partitioning.byList()) {
            List<String> listed = partition.values().stream()
                    .filter(one -> !one.equalsIgnoreCase("NULL"))
                    .toList();
            String among = listed.isEmpty() ? "FALSE" : value + " IN (" + String.join(", ", listed) + ")";
            return listed.size() == partition.values().size() ? among : among + " OR " + value + " <=> NULL";
        }
        String bound = partition.values().get(0);
        String below = bound.equals("MAXVALUE") ? "TRUE" : value + " < " + bound;
        int index = partitioning.partitions().indexOf(partition);
        // NULL counts as less than any value.
        return index == 0
                ? below + " OR " + value + " <=> NULL"
                : below + " AND " + value + " >= "
                        + partitioning.partitions().get(index - 1).values().get(0);
    }
}
