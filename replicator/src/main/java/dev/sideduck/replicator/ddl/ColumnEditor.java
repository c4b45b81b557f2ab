package dev.sideduck.replicator.ddl;

import dev.sideduck.mysql.schema.Column;
import dev.sideduck.mysql.schema.ColumnDefault;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.replicator.ddl.SchemaChange.Origin;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Applies a statement's column clauses in the server's order, which is not the written one. First each old column is
 * dropped, renamed or redefined, found by its old name. Then columns are added and moved, by their new names.
 */
final class ColumnEditor {
    private final ColumnResolver resolver;
    private final List<Slot> slots = new ArrayList<>();

    /** A column of the new table. It has a spec if the statement defines it, and an old column unless it is new. */
    private static final class Slot {
        private final @Nullable Column old;
        private @Nullable ColumnSpec spec;
        private @Nullable Column column;

        Slot(@Nullable Column old, @Nullable ColumnSpec spec) {
            this.old = old;
            this.spec = spec;
            this.column = old;
        }

        String name() {
            return spec != null ? spec.name() : column().name();
        }

        Column column() {
            return Objects.requireNonNull(column);
        }
    }

    ColumnEditor(ColumnResolver resolver, List<Column> before, List<Clause> clauses) {
        this.resolver = resolver;
        Map<String, Slot> byOldName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (Column column : before) {
            Slot slot = new Slot(resolver.carriedOver(column), null);
            slots.add(slot);
            byOldName.put(column.name(), slot);
        }
        for (Clause.OnColumn clause : Clause.all(Clause.OnColumn.class, clauses)) {
            edit(found(byOldName.get(clause.oldName())), clause);
        }
        for (Clause clause : clauses) {
            if (clause instanceof Clause.AddColumn add) {
                place(new Slot(null, add.column()), add.place());
            } else if (clause instanceof Clause.ChangeColumn change && change.place() != null) {
                Slot slot = found(byOldName.get(change.oldName()));
                slots.remove(slot);
                place(slot, change.place());
            }
        }
        boolean followsTimestamp = false;
        for (Slot slot : slots) {
            if (slot.spec != null) {
                slot.column = resolver.resolve(slot.spec, followsTimestamp);
            }
            followsTimestamp |= slot.column().type() instanceof ColumnType.Timestamp;
        }
        if (slots.stream()
                        .map(slot -> slot.name().toLowerCase(Locale.ROOT))
                        .distinct()
                        .count()
                != slots.size()) {
            throw outOfStep();
        }
    }

    List<Column> columns() {
        return slots.stream().map(Slot::column).toList();
    }

    /** The new name for each old one. A column that is dropped and added again stays in its indexes. */
    Map<String, String> newNames() {
        Map<String, String> names = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (Slot slot : slots) {
            names.putIfAbsent(slot.old != null ? slot.old.name() : slot.name(), slot.name());
        }
        return names;
    }

    /** A primary key makes its columns NOT NULL. */
    void forbidNull(Set<String> names) {
        for (Slot slot : slots) {
            Column c = slot.column();
            if (c.nullable() && names.contains(c.name())) {
                ColumnDefault value = c.defaultValue().equals(new ColumnDefault.Constant(null))
                        ? new ColumnDefault.None()
                        : c.defaultValue();
                slot.column = new Column(
                        c.name(), c.type(), false, value, c.invisible(), c.autoIncrement(), c.onUpdate(), c.comment());
            }
        }
    }

    List<Origin> origins(Widening widening) {
        return slots.stream().map(slot -> origin(slot, widening)).toList();
    }

    private Origin origin(Slot slot, Widening widening) {
        Column column = slot.column();
        Column old = slot.old;
        if (old == null) {
            return filling(column);
        }
        if ((!old.type().equals(column.type()) || !old.name().equalsIgnoreCase(column.name())) && feedsGenerated(old)) {
            throw new NotInPlaceException("a generated column depends on the changed column " + old.name());
        }
        return slot.spec == null && old.nullable() == column.nullable()
                ? new SchemaChange.Kept(old.name())
                : widening.origin(old, column);
    }

    private boolean feedsGenerated(Column base) {

        return slots.stream()
                .anyMatch(slot -> slot.column().defaultValue() instanceof ColumnDefault.Generated generated
                        && mayName(generated.text(), base.name()));
    }

    /** The dictionary garbles quotes and what is not ASCII in an expression, so such a name may always be in it. */
    static boolean mayName(String expression, String column) {
        return !column.matches("[\\w $-]+")
                || Pattern.compile("(?<!\\w)" + Pattern.quote(column) + "(?!\\w)", Pattern.CASE_INSENSITIVE)
                        .matcher(expression)
                        .find();
    }

    private Origin filling(Column column) {
        NotInPlaceException computed =
                new NotInPlaceException("the source computed the values of the new column " + column.name());
        if (column.autoIncrement()) {
            throw computed;
        }
        if (column.defaultValue() instanceof ColumnDefault.Constant constant) {
            return new SchemaChange.Filled(constant.text());
        }
        if (column.defaultValue() instanceof ColumnDefault.Generated generated) {
            // Outside strict mode, a NULL in a NOT NULL column turns into something else.
            return new SchemaChange.Computed(generated
                    .expression()
                    .filter(sql -> column.nullable() && readsOnlyOldColumns(sql, column))
                    .orElseThrow(() -> computed));
        }
        if (column.defaultValue().equals(new ColumnDefault.Computed(ColumnResolver.now(column.type())))) {
            return new SchemaChange.Filled(
                    TemporalConstants.now(column.type(), resolver.session()).orElseThrow(() -> computed));
        }
        return new SchemaChange.Filled(new DefaultValues(resolver.session())
                .implicit(column.type())
                .filter(unused -> column.defaultValue() instanceof ColumnDefault.None)
                .orElseThrow(() -> computed));
    }

    /** Whether the expression means the same over the old row as over the new one. */
    private boolean readsOnlyOldColumns(String expression, Column generated) {
        return slots.stream()
                .filter(slot -> !slot.column().equals(generated) && mayName(expression, slot.name()))
                .allMatch(slot ->
                        slot.spec == null && slot.old != null && slot.old.name().equals(slot.name()));
    }

    private void edit(Slot slot, Clause.OnColumn clause) {
        Column c = slot.column();
        if (slot.spec != null || !slots.contains(slot)) {
            throw NotInPlaceException.unknownSyntax();
        }
        if (clause instanceof Clause.DropColumn) {
            slots.remove(slot);
        } else if (clause instanceof Clause.ChangeColumn change) {
            slot.spec = change.column();
        } else if (clause instanceof Clause.RenameColumn rename) {
            slot.column = c.withName(rename.newName());
        } else if (clause instanceof Clause.SetDefault set) {
            slot.column = c.withDefault(resolver.defaultValue(set.value(), c.type(), c.nullable()));
        } else if (clause instanceof Clause.SetVisibility set) {
            slot.column = new Column(
                    c.name(),
                    c.type(),
                    c.nullable(),
                    c.defaultValue(),
                    set.invisible(),
                    c.autoIncrement(),
                    c.onUpdate(),
                    c.comment());
        }
    }

    private void place(Slot slot, Clause.@Nullable Place place) {
        if (place == null) {
            slots.add(slot);
        } else if (place.after().isEmpty()) {
            slots.add(0, slot);
        } else {
            Slot previous = found(slots.stream()
                    .filter(candidate -> candidate.name().equalsIgnoreCase(place.after()))
                    .findFirst()
                    .orElse(null));
            slots.add(slots.indexOf(previous) + 1, slot);
        }
    }

    private static Slot found(@Nullable Slot slot) {
        if (slot == null) {
            throw outOfStep();
        }
        return slot;
    }

    static NotInPlaceException outOfStep() {
        return new NotInPlaceException("a statement on it does not fit its known definition");
    }
}
