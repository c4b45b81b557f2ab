package dev.sideduck.mysql.schema;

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
        String comment) {

    public Column withName(String newName) {
        return new Column(newName, type, nullable, defaultValue, invisible, autoIncrement, onUpdate, comment);
    }

    public Column withType(ColumnType newType) {
        return new Column(name, newType, nullable, defaultValue, invisible, autoIncrement, onUpdate, comment);
    }

    public Column withDefault(ColumnDefault newDefault) {
        return new Column(name, type, nullable, newDefault, invisible, autoIncrement, onUpdate, comment);
    }
}
