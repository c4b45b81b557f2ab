package dev.sideduck.proxy.metadata;

import static dev.sideduck.mysql.schema.TableName.quote;
import static java.util.stream.Collectors.joining;

import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.mysql.schema.Column;
import dev.sideduck.mysql.schema.ColumnDefault;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.mysql.schema.ForeignKey;
import dev.sideduck.mysql.schema.Index;
import dev.sideduck.mysql.schema.SourceServer;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.TableSchema;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Writes SHOW CREATE TABLE's statement, which some drivers and ORMs parse. */
record CreateTable(
        TableSchema table,
        List<ForeignKey> foreignKeys,
        @Nullable SourceServer source) {
    String sql() {
        List<String> lines = new ArrayList<>();
        table.columns().forEach(column -> lines.add(column(column)));
        table.indexes().stream()
                .filter(index -> index.parts().stream().allMatch(part -> part.column() != null))
                .forEach(index -> lines.add(index(index)));
        foreignKeys.forEach(key -> lines.add(foreignKey(key)));
        Collation collation = table.defaultCollation();
        return "CREATE TABLE " + quote(table.name().table()) + " (\n  " + String.join(",\n  ", lines) + "\n)"
                + (table.engine().isEmpty() ? "" : " ENGINE=" + table.engine())
                + " DEFAULT CHARSET=" + collation.charset()
                + (isImplied(collation, source) ? "" : " COLLATE=" + collation.name())
                + (table.comment().isEmpty() ? "" : " COMMENT=" + ColumnText.quote(table.comment()));
    }

    /** Whether MySQL leaves the collation out after its character set. */
    static boolean isImplied(Collation collation, @Nullable SourceServer source) {
        return source != null
                && !source.mariaDb()
                && source.defaultCollations().containsValue(collation)
                && !collation.name().contains("_0900_");
    }

    private String column(Column column) {
        TypeFacts type = TypeFacts.of(column.type(), source);
        StringBuilder sql = new StringBuilder(quote(column.name())).append(' ').append(type.full());
        Collation collation = type.collation();
        if (collation != null && !collation.equals(table.defaultCollation())) {
            sql.append(" CHARACTER SET ")
                    .append(collation.charset())
                    .append(" COLLATE ")
                    .append(collation.name());
        } else if (collation != null
                && source != null
                && !source.defaultCollations().containsValue(collation)) {
            sql.append(" COLLATE ").append(collation.name());
        }
        if (column.defaultValue() instanceof ColumnDefault.Generated generated) {
            sql.append(" GENERATED ALWAYS AS (").append(generated.text());
            sql.append(generated.stored() ? ") STORED" : ") VIRTUAL");
        }
        sql.append(!column.nullable() ? " NOT NULL" : column.type() instanceof ColumnType.Timestamp ? " NULL" : "");
        if (column.type() instanceof ColumnType.Geometry geometry && geometry.srid() != null) {
            sql.append(" /*!80003 SRID ").append(geometry.srid()).append(" */");
        }
        return sql.append(defaultClause(column, type))
                .append(column.onUpdate() == null ? "" : " ON UPDATE " + column.onUpdate())
                .append(column.autoIncrement() ? " AUTO_INCREMENT" : "")
                .append(column.invisible() ? " /*!80023 INVISIBLE */" : "")
                .append(column.comment().isEmpty() ? "" : " COMMENT " + ColumnText.quote(column.comment()))
                .toString();
    }

    private String defaultClause(Column column, TypeFacts type) {
        String shown = ColumnText.shownDefault(column, source);
        if (column.defaultValue() instanceof ColumnDefault.Computed computed) {
            String sql = computed.sql();
            return " DEFAULT " + (sql.startsWith("CURRENT_TIMESTAMP") ? sql : "(" + sql + ")");
        }
        if (shown == null) {
            boolean silent = type.name().endsWith("text")
                    || type.name().endsWith("blob")
                    || column.defaultValue() instanceof ColumnDefault.Generated;
            return column.nullable() && !silent ? " DEFAULT NULL" : "";
        }
        if (column.type() instanceof ColumnType.Binary && !shown.isEmpty()) {
            String bytes = new String(HexFormat.of().parseHex(shown.substring(2)), StandardCharsets.ISO_8859_1);
            return " DEFAULT " + (bytes.chars().allMatch(c -> c < 0x80) ? ColumnText.quote(bytes) : shown);
        }
        return " DEFAULT " + (column.type() instanceof ColumnType.Bit ? shown : ColumnText.quote(shown));
    }

    private static String index(Index index) {
        String head = switch (index.kind()) {
            case PRIMARY -> "PRIMARY KEY";
            case PLAIN -> "KEY " + quote(index.name());
            case UNIQUE, FULLTEXT, SPATIAL -> index.kind() + " KEY " + quote(index.name());
        };
        return index.parts().stream()
                .map(part -> quote(Objects.requireNonNull(part.column()))
                        + (part.prefixLength() == 0 || index.kind() == Index.Kind.SPATIAL
                                ? ""
                                : "(" + part.prefixLength() + ")")
                        + (part.descending() ? " DESC" : ""))
                .collect(joining(",", head + " (", ")"));
    }

    private String foreignKey(ForeignKey key) {
        boolean sameDatabase = key.parent().database().equals(table.name().database());
        return "CONSTRAINT " + quote(key.name()) + " FOREIGN KEY " + names(key.columns()) + " REFERENCES "
                + (sameDatabase ? quote(key.parent().table()) : key.parent().quoted()) + " "
                + names(key.parentColumns()) + action("DELETE", key.onDelete()) + action("UPDATE", key.onUpdate());
    }

    private static String action(String event, ForeignKey.Action action) {
        return action == ForeignKey.Action.NO_ACTION ? "" : " ON " + event + " " + KeyRows.words(action);
    }

    private static String names(List<String> columns) {
        return columns.stream().map(TableName::quote).collect(joining(", ", "(", ")"));
    }
}
