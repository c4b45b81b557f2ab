package dev.sideduck.proxy.http;

import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.proxy.metadata.TypeFacts;
import dev.sideduck.proxy.query.request.Dialect;
import dev.sideduck.proxy.query.request.Plan;
import java.util.Locale;

/** Names a column's type in the query's own dialect. */
final class TypeNames {
    private TypeNames() {}

    static String of(Plan plan, int column) {
        if (plan.dialect() == Dialect.DUCKDB) {
            return plan.duckDbTypes().get(column);
        }
        ColumnType type = plan.columns().get(column).type();
        if (type == null) {
            return "NULL";
        }
        String name = TypeFacts.of(type, null).name().toUpperCase(Locale.ROOT);
        if (type instanceof ColumnType.Decimal decimal) {
            return name + "(" + decimal.precision() + "," + decimal.scale() + ")";
        }
        return type instanceof ColumnType.Int integer && integer.unsigned() ? name + " UNSIGNED" : name;
    }
}
