package dev.sideduck.replicator.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.testkit.Resources;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Definitions are stored by reflection, so a rename would pass every other test and break users' directories. */
class StoredFormatTest {
    private final Map<String, String> described = new TreeMap<>();

    @Test
    void storedRecordsKeepTheirNames() {
        Arrays.stream(DefinitionRows.Kind.values()).forEach(kind -> describe(kind.record));
        assertThat(described.entrySet().stream()
                        .map(entry -> entry.getKey() + ":" + entry.getValue() + "\n")
                        .collect(Collectors.joining()))
                .as("a change needs a new format version and a migration")
                .isEqualToNormalizingNewlines(Resources.text(StoredFormatTest.class, "format-2.txt"));
    }

    private void describe(Type type) {
        if (type instanceof ParameterizedType generic) {
            Arrays.stream(generic.getActualTypeArguments()).forEach(this::describe);
        } else if (type instanceof Class<?> own && own.getPackageName().startsWith("dev.sideduck")) {
            String name = own.getName().substring(own.getPackageName().length() + 1);
            if (described.putIfAbsent(name, "") != null) {
                return;
            }
            if (own.isEnum()) {
                Arrays.stream(own.getFields())
                        .forEach(constant -> described.merge(name, " " + constant.getName(), String::concat));
            } else if (own.isRecord()) {
                for (RecordComponent component : own.getRecordComponents()) {
                    described.merge(name, " " + component.getName(), String::concat);
                    describe(component.getGenericType());
                }
            } else {
                Arrays.stream(own.getPermittedSubclasses()).forEach(this::describe);
            }
        }
    }
}
