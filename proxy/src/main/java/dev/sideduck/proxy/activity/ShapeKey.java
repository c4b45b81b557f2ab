package dev.sideduck.proxy.activity;

import dev.sideduck.proxy.auth.User;
import dev.sideduck.proxy.query.request.Dialect;
import dev.sideduck.proxy.statement.StatementShape;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What the calls that are added up have in common. Shapes are equal if their ids are. */
public record ShapeKey(User user, @Nullable String database, Dialect dialect, StatementShape shape) {
    boolean isVisibleTo(User reader) {
        return reader.administrator() || reader.equals(user);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ShapeKey key
                && shape.id().equals(key.shape.id())
                && user.equals(key.user)
                && Objects.equals(database, key.database)
                && dialect == key.dialect;
    }

    @Override
    public int hashCode() {
        return 31 * (31 * shape.id().hashCode() + user.hashCode()) + Objects.hashCode(database);
    }

    @Override
    public String toString() {
        return "shape " + shape.id() + " of user '" + user + "'" + (database == null ? "" : " in " + database) + ": "
                + shape.text();
    }
}
