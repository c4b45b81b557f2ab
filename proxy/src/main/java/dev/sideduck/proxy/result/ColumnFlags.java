package dev.sideduck.proxy.result;

import dev.sideduck.mysql.schema.Column;
import dev.sideduck.mysql.schema.ColumnDefault;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.mysql.schema.Index;
import dev.sideduck.mysql.schema.TableSchema;
import dev.sideduck.protocol.mysql.ColumnDefinition;

/** The flags of a {@link ColumnDefinition} that come from the column's place in its table. */
public final class ColumnFlags {
    private ColumnFlags() {}

    public static int of(TableSchema table, String name) {
        return table.column(name).map(column -> keys(table, name) | own(column)).orElse(0);
    }

    private static int keys(TableSchema table, String name) {
        Index primary = table.rowKey().orElse(null);
        int flags = 0;
        for (Index index : table.indexes()) {
            for (int i = 0; i < index.parts().size(); i++) {
                if (!name.equalsIgnoreCase(index.parts().get(i).column())) {
                    continue;
                }
                flags |= ColumnDefinition.PART_KEY;
                if (index.equals(primary)) {
                    flags |= ColumnDefinition.PRIMARY_KEY;
                } else if (i == 0) {
                    boolean unique =
                            index.kind() == Index.Kind.UNIQUE && index.parts().size() == 1;
                    flags |= unique ? ColumnDefinition.UNIQUE_KEY : ColumnDefinition.MULTIPLE_KEY;
                }
            }
        }
        return flags;
    }

    private static int own(Column column) {
        int flags = column.autoIncrement() ? ColumnDefinition.AUTO_INCREMENT : 0;
        if (column.defaultValue() instanceof ColumnDefault.None && !column.autoIncrement() && !column.nullable()) {
            flags |= ColumnDefinition.NO_DEFAULT_VALUE;
        }
        if (column.type() instanceof ColumnType.Timestamp) {
            boolean updated = column.onUpdate() != null;
            flags |=
                    updated || column.defaultValue() instanceof ColumnDefault.Computed ? ColumnDefinition.TIMESTAMP : 0;
            flags |= updated ? ColumnDefinition.ON_UPDATE_NOW : 0;
        }
        return flags;
    }
}
