package dev.sideduck.proxy.session;

import dev.sideduck.proxy.sql.Value;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;

/** One session's {@code @variables}, by lower-case name. */
public final class UserVariables {
    private static final int ENTRY_BYTES = 128;

    private final Map<String, Value> values = new HashMap<>();
    private final ClientMemory.Account memory;

    UserVariables(ClientMemory.Account memory) {
        this.memory = memory;
    }

    Value get(String name) {
        return values.getOrDefault(name, Value.NULL);
    }

    public Map<String, Value> all() {
        return Collections.unmodifiableMap(values);
    }

    public void set(String name, Value value) {
        Value old = values.get(name);
        memory.add(weight(name, value) - (old == null ? 0 : weight(name, old)));
        values.put(name, value);
    }

    private static long weight(String name, Value value) {
        long bytes = value instanceof Value.Text text
                ? 2L * text.value().length()
                : value instanceof Value.Bytes binary ? binary.hex().length() : 0;
        return ENTRY_BYTES + name.length() + bytes;
    }
}
