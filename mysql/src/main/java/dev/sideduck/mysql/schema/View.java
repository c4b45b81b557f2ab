package dev.sideduck.mysql.schema;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A view of the source, kept as its SELECT in MySQL's dialect.
 *
 * @param columnNames empty where the SELECT's own labels apply
 * @param defaultDatabase where unqualified names in the SELECT belong
 * @param definerRights whether it has SQL SECURITY DEFINER, so that its reader needs no grant on its tables
 */
public record View(
        TableName name,
        List<String> columnNames,
        String select,
        @Nullable String defaultDatabase,
        Collation connectionCollation,
        boolean definerRights) {}
