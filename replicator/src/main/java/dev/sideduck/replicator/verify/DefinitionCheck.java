package dev.sideduck.replicator.verify;

import dev.sideduck.mysql.schema.Column;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.TableSchema;
import dev.sideduck.replicator.batch.LayoutColumn;
import dev.sideduck.replicator.batch.TableLayout;
import dev.sideduck.replicator.inspect.SchemaInspector;
import dev.sideduck.replicator.source.BinlogStatus;
import dev.sideduck.replicator.source.Queries;
import dev.sideduck.replicator.types.Charsets;
import dev.sideduck.replicator.types.Codec;
import dev.sideduck.replicator.types.Codecs;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** Finds DDL that bypassed the binlog, after which the source's rows could not even be decoded. */
final class DefinitionCheck {
    private static final Set<Integer> NO_SUCH_TABLE = Set.of(1049, 1146);

    private DefinitionCheck() {}

    /** How the source's definition differs now from the tracked one. */
    static Optional<String> mismatch(BinlogStatus source, TableLayout layout, Charsets charsets) throws SQLException {
        TableName name = layout.source().name();
        TableSchema actual = new SchemaInspector(source.connection(), source.server())
                .read(List.of(name))
                .get(name);
        if (actual == null) {
            requireNotHidden(source, name);
            return Optional.of("the source no longer has the table");
        }
        if (!names(actual).equals(names(layout.source()))) {
            return Optional.of("the source's table has other columns");
        }
        return layout.columns().stream()
                .filter(column ->
                        !isStoredAlike(column.definition(), actual.columns().get(column.sourceIndex()), charsets))
                .map(LayoutColumn::name)
                .findFirst()
                .map(column -> "column " + column + " has another type in the source");
    }

    // The dictionary also leaves out a table whose grant was revoked, and that is no reason to drop the copy.
    private static void requireNotHidden(BinlogStatus source, TableName name) throws SQLException {
        try {
            Queries.execute(source.connection(), "SELECT 1 FROM " + name.quoted() + " LIMIT 0");
        } catch (SQLException e) {
            if (!NO_SUCH_TABLE.contains(e.getErrorCode())) {
                throw e;
            }
        }
    }

    private static List<String> names(TableSchema schema) {
        return schema.columns().stream()
                .map(column -> column.name().toLowerCase(Locale.ROOT))
                .toList();
    }

    private static boolean isStoredAlike(Column tracked, Column actual, Charsets charsets) {
        Codec one = Codecs.of(tracked, false, charsets);
        Codec other = Codecs.of(actual, false, charsets);
        return one.getClass().equals(other.getClass()) && one.duckType().equals(other.duckType());
    }
}
