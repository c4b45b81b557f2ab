package dev.sideduck.replicator.apply;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.TableSchema;
import dev.sideduck.replicator.StoredTable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class StoredNamesTest {
    private final Map<TableName, StoredTable> stored = new HashMap<>();

    @Test
    void aNameIsFreeExactlyWhenNoOtherTableHoldsIt() {
        Random random = new Random(1);
        List<String> spellings = List.of("ab", "Ab", "aB", "AB", "c", "C");
        StoredNames names = new StoredNames(stored.values()::stream);
        for (int step = 0; step < 5000; step++) {
            TableName table = new TableName("db", spellings.get(random.nextInt(spellings.size())));
            switch (random.nextInt(5)) {
                case 0 -> names = new StoredNames(stored.values()::stream);
                case 1, 2 -> stored.remove(table);
                default -> {
                    boolean free = stored.keySet().stream()
                            .noneMatch(other ->
                                    !other.equals(table) && other.table().equalsIgnoreCase(table.table()));
                    assertThat(names.claim(table, table)).as("step %d", step).isEqualTo(free);
                    if (free) {
                        store(table);
                    }
                }
            }
        }
    }

    @Test
    void distinctNamesTakeOnePassOverTheTables() {
        AtomicInteger passes = new AtomicInteger();
        StoredNames names = new StoredNames(() -> {
            passes.incrementAndGet();
            return stored.values().stream();
        });
        for (String spelling : List.of("a", "b", "å", "Å", "a")) {
            TableName table = new TableName("db", spelling);
            assertThat(names.claim(table, table)).isTrue();
            store(table);
        }
        assertThat(passes).hasValue(1);
    }

    private void store(TableName name) {
        TableSchema schema =
                new TableSchema(name, List.of(), List.of(), List.of(), "InnoDB", new Collation("utf8mb4_bin"), "");
        stored.put(name, new StoredTable(schema, name, false, Set.of(), Set.of()));
    }
}
