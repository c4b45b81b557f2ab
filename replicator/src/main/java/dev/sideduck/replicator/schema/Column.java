package dev.sideduck.replicator.schema;

import org.jspecify.annotations.Nullable;

/** One column of a source table. */
public record Column(
        String name,
        ColumnType type,
        boolean nullable,
        ColumnDefault defaultValue,
        boolean invisible,
        boolean autoIncrement,
        @Nullable String onUpdate,
        String comment) {}
