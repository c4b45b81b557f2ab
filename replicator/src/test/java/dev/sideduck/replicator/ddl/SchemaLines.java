package dev.sideduck.replicator.ddl;

import dev.sideduck.mysql.schema.Column;
import dev.sideduck.mysql.schema.ColumnDefault;
import dev.sideduck.mysql.schema.TableSchema;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** Schemas as lines that can be compared, without what the server may word or order its own way. */
public final class SchemaLines {
    private SchemaLines() {}

    public static List<String> of(Collection<TableSchema> schemas) {
        List<String> lines = new ArrayList<>();
        for (TableSchema table : schemas) {
            String name = table.name().table() + " ";
            lines.add(name + table.engine() + " " + table.defaultCollation() + " " + table.comment());
            table.columns().forEach(column -> lines.add(name + table.indexOf(column.name()) + " " + plain(column)));
            table.indexes().forEach(index -> lines.add(name + index));
            if (table.partitioning() != null) {
                lines.add(name
                        + table.partitioning().partitions().stream()
                                .map(partition ->
                                        partition.name() + partition.values().size())
                                .toList());
            }
            table.foreignKeys().forEach(key -> lines.add(name + key));
        }
        return lines;
    }

    private static Column plain(Column column) {
        if (column.defaultValue() instanceof ColumnDefault.Generated generated) {
            return column.withDefault(new ColumnDefault.Generated("", generated.stored()));
        }
        return column.defaultValue() instanceof ColumnDefault.Computed computed
                        && !computed.sql().startsWith("CURRENT_TIMESTAMP")
                ? column.withDefault(new ColumnDefault.Computed(""))
                : column;
    }
}
