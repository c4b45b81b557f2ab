package dev.sideduck.mysql.schema;

import java.util.List;

/** A foreign key, held by the child table. */
public record ForeignKey(
        String name,
        List<String> columns,
        TableName parent,
        List<String> parentColumns,
        Action onDelete,
        Action onUpdate) {

    public ForeignKey withName(String newName) {
        return new ForeignKey(newName, columns, parent, parentColumns, onDelete, onUpdate);
    }

    public ForeignKey withParent(TableName newParent, List<String> newParentColumns) {
        return new ForeignKey(name, columns, newParent, newParentColumns, onDelete, onUpdate);
    }

    /** What happens to child rows. */
    public enum Action {
        NO_ACTION,
        RESTRICT,
        CASCADE,
        SET_NULL,
        SET_DEFAULT;

        public boolean changesChild() {
            return this != NO_ACTION && this != RESTRICT;
        }
    }
}
