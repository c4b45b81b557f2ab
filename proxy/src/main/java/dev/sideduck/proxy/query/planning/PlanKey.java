package dev.sideduck.proxy.query.planning;

import dev.sideduck.proxy.auth.User;
import dev.sideduck.proxy.query.request.Dialect;
import dev.sideduck.proxy.query.request.QueryRequest;
import dev.sideduck.proxy.query.request.ResultForm;
import dev.sideduck.proxy.sql.Settings;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.replicator.Catalog;
import java.util.List;

/** All that a reusable plan depends on. */
public record PlanKey(
        String sql,
        List<Value> parameters,
        User user,
        Settings settings,
        Dialect dialect,
        ResultForm form,
        long catalogVersion) {

    public static PlanKey of(QueryRequest request, Catalog catalog) {
        return new PlanKey(
                request.sql(),
                List.copyOf(request.parameters()),
                request.user(),
                request.settings(),
                request.options().dialect(),
                request.options().form(),
                catalog.version());
    }

    /** Roughly the heap that the key holds, in bytes. */
    public long weight() {
        long characters = sql.length();
        for (Value value : parameters) {
            characters += 32;
            if (value instanceof Value.Text text) {
                characters += text.value().length();
            } else if (value instanceof Value.Bytes bytes) {
                characters += bytes.hex().length();
            }
        }
        return 1024 + 2 * characters;
    }
}
