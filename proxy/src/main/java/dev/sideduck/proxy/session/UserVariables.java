package dev.sideduck.proxy.session;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.proxy.sql.Value;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;

/** One session's {@code @variables}, by lower-case name. */
public final class UserVariables {
    private static final long MAX_CHARACTERS = 16 << 20;
    private static final int ENTRY_CHARACTERS = 128;

    private final Map<String, Value> values = new HashMap<>();
    private long characters;

    Value get(String name) {
        return values.getOrDefault(name, Value.NULL);
    }

    public Map<String, Value> all() {
        return Collections.unmodifiableMap(values);
    }

    public void set(String name, Value value) {
        Value old = values.get(name);
        long total = characters + weight(name, value) - (old == null ? 0 : weight(name, old));
        if (total > MAX_CHARACTERS) {
            throw new QueryException(
                    ErrorCode.OUT_OF_MEMORY, "A connection's user variables may hold 16 MiB in all; clear some");
        }
        characters = total;
        values.put(name, value);
    }

    private static long weight(String name, Value value) {
        int length = value instanceof Value.Text text
                ? text.value().length()
                : value instanceof Value.Bytes bytes ? bytes.hex().length() / 2 : 0;
        return (long) ENTRY_CHARACTERS + name.length() + length;
    }
}
