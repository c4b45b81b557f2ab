package dev.sideduck.replicator.ddl;

import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.mysql.schema.Column;
import dev.sideduck.mysql.schema.ColumnDefault;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.mysql.schema.ColumnType.Size;
import dev.sideduck.replicator.ddl.SchemaChange.Origin;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * Decides whether a redefined column keeps its values.
 *
 * @param strict whether the server would have refused the statement rather than change a value that does not fit
 */
record Widening(LoggedSession session, boolean strict) {
    /** The decimal digits of the largest unsigned integer of this size. */
    static int digits(int bytes) {
        return Long.toUnsignedString(-1L >>> (Long.SIZE - Byte.SIZE * bytes)).length();
    }

    Origin origin(Column from, Column to) {
        if (to.defaultValue() instanceof ColumnDefault.Generated) {
            throw changed(to, "was redefined as a generated column");
        }
        if (to.autoIncrement() && !from.autoIncrement()) {
            throw changed(to, "became AUTO_INCREMENT, which numbers some rows");
        }
        if (from.nullable() && !to.nullable() && (!strict || to.type() instanceof ColumnType.Timestamp)) {
            throw changed(to, "became NOT NULL, which can replace its NULLs");
        }
        if (from.type().equals(to.type()) || keepsValues(from.type(), to.type())) {
            return new SchemaChange.Kept(from.name());
        }
        return converted(from, to.type()).orElseThrow(() -> changed(to, "got a type that can change its values"));
    }

    private Optional<Origin> converted(Column from, ColumnType to) {
        if (from.type() instanceof ColumnType.Binary old && to instanceof ColumnType.Binary now) {
            return old.size() == Size.FIXED && now.size() == Size.FIXED && now.length() > old.length()
                    ? Optional.of(new SchemaChange.Padded(from.name()))
                    : Optional.empty();
        }
        if (from.type() instanceof ColumnType.DateTime old
                && to instanceof ColumnType.Timestamp now
                && now.fractionDigits() >= old.fractionDigits()
                && strict) {
            return fixedOffset().map(seconds -> new SchemaChange.Shifted(from.name(), -seconds));
        }
        if (from.type() instanceof ColumnType.Timestamp old
                && to instanceof ColumnType.DateTime now
                && now.fractionDigits() >= old.fractionDigits()) {
            return fixedOffset().map(seconds -> new SchemaChange.Shifted(from.name(), seconds));
        }
        return Optional.empty();
    }

    private Optional<Integer> fixedOffset() {
        return session.zone()
                .filter(zone -> zone.getRules().isFixedOffset())
                .map(zone -> zone.getRules().getOffset(Instant.EPOCH).getTotalSeconds());
    }

    private boolean keepsValues(ColumnType from, ColumnType to) {
        if (from instanceof ColumnType.Int old) {
            return holdsIntegers(old, to);
        }
        if (from instanceof ColumnType.Decimal old && to instanceof ColumnType.Decimal now) {
            return now.scale() >= old.scale()
                    && now.precision() - now.scale() >= old.precision() - old.scale()
                    && (!now.exceedsDuckDb() || (old.exceedsDuckDb() && now.scale() == old.scale()))
                    && keepsSign(old.unsigned(), now.unsigned());
        }
        if (from instanceof ColumnType.Floating old && to instanceof ColumnType.Floating now) {
            return now.bytes() >= old.bytes()
                    && now.scale() == ColumnType.UNSPECIFIED
                    && keepsSign(old.unsigned(), now.unsigned());
        }
        if (from instanceof ColumnType.Bit old && to instanceof ColumnType.Bit now) {
            return now.bits() >= old.bits();
        }
        if (from instanceof ColumnType.Text old && to instanceof ColumnType.Text now) {
            return holdsText(old, now);
        }
        if (from instanceof ColumnType.Binary old && to instanceof ColumnType.Binary now) {
            return now.size() != Size.FIXED && now.length() >= old.length();
        }
        if (from instanceof ColumnType.Labelled old) {
            return holdsLabels(old, to);
        }
        if (from instanceof ColumnType.Geometry && to instanceof ColumnType.Geometry now) {
            return now.kind().equals("geometry");
        }
        return holdsTimes(from, to);
    }

    private boolean holdsIntegers(ColumnType.Int old, ColumnType to) {
        if (to instanceof ColumnType.Int now) {
            boolean fitsSigned = !old.unsigned() || now.unsigned() || now.bytes() > old.bytes() || strict;
            return now.bytes() >= old.bytes() && fitsSigned && keepsSign(old.unsigned(), now.unsigned());
        }
        if (to instanceof ColumnType.Decimal now) {
            return !now.exceedsDuckDb()
                    && now.precision() - now.scale() >= digits(old.bytes())
                    && keepsSign(old.unsigned(), now.unsigned());
        }
        return to instanceof ColumnType.Text now && !old.zerofill() && characters(now) > digits(old.bytes());
    }

    private boolean keepsSign(boolean wasUnsigned, boolean isUnsigned) {
        return wasUnsigned || !isUnsigned || strict;
    }

    private boolean holdsText(ColumnType.Text old, ColumnType.Text now) {
        boolean keepsSpaces = old.size() == Size.FIXED
                ? now.size() == Size.FIXED || !session.has("PAD_CHAR_TO_FULL_LENGTH")
                : now.size() != Size.FIXED;
        boolean bothInBytes = isLarge(old) && isLarge(now);
        return keepsSpaces
                && holdsCharacters(old.collation(), now.collation())
                && (bothInBytes ? now.length() : characters(now)) >= old.length();
    }

    private static boolean holdsLabels(ColumnType.Labelled old, ColumnType to) {
        // Beside an empty label, the invalid value is stored in another way.
        if (old.labels().contains("")
                != (to instanceof ColumnType.Labelled now && now.labels().contains(""))) {
            return false;
        }
        if (to instanceof ColumnType.Text now) {
            long longest = old instanceof ColumnType.LabelSet
                    ? String.join(",", old.labels()).length()
                    : old.labels().stream().mapToInt(String::length).max().orElse(0);
            return old.doubtful().isEmpty()
                    && holdsCharacters(old.collation(), now.collation())
                    && characters(now) >= longest;
        }
        if (!(to instanceof ColumnType.Labelled now) || now.getClass() != old.getClass()) {
            return false;
        }
        // The server matches labels by their text; a SET also shows them in their order.
        List<String> surviving =
                now.labels().stream().filter(old.labels()::contains).toList();
        return now.collation().equals(old.collation())
                && (surviving.equals(old.labels())
                        || (old instanceof ColumnType.Enumeration && surviving.containsAll(old.labels())));
    }

    private boolean holdsTimes(ColumnType from, ColumnType to) {
        if (to instanceof ColumnType.DateTime now) {
            return from instanceof ColumnType.Date
                    || (from instanceof ColumnType.DateTime old && now.fractionDigits() >= old.fractionDigits());
        }
        if (from instanceof ColumnType.Timestamp old && to instanceof ColumnType.Timestamp now) {
            // The server converts through local time, which loses the hour that occurs twice in autumn.
            return now.fractionDigits() >= old.fractionDigits()
                    && (session.statement().timeZone() == null || fixedOffset().isPresent());
        }
        return from instanceof ColumnType.Time old
                && to instanceof ColumnType.Time now
                && now.fractionDigits() >= old.fractionDigits();
    }

    private static boolean holdsCharacters(Collation old, Collation now) {
        return old.charset().equals(now.charset())
                || (old.charset().equals("utf8mb3") && now.charset().equals("utf8mb4"));
    }

    private static boolean isLarge(ColumnType.Text type) {
        return type.size() != Size.FIXED && type.size() != Size.VARYING;
    }

    /** How many characters are sure to fit. */
    private static long characters(ColumnType.Text type) {
        return isLarge(type) ? type.length() / LoggedSession.bytesPerCharacter(type.collation()) : type.length();
    }

    private static NotInPlaceException changed(Column column, String how) {
        return new NotInPlaceException("column " + column.name() + " " + how);
    }
}
