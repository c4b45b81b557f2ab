package dev.sideduck.proxy.sql.query;

import dev.sideduck.proxy.sql.OutputColumn.Origin;
import dev.sideduck.proxy.sql.expr.Expr;
import org.jspecify.annotations.Nullable;

/** A named value: a column of a table in FROM, or of a query's result. */
record Field(String name, Expr value, @Nullable Origin origin) {
    Field with(Expr other) {
        return new Field(name, other, origin);
    }

    /** Tells it from every other column of the query. */
    String id() {
        return value.carrier();
    }
}
