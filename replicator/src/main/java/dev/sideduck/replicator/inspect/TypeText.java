package dev.sideduck.replicator.inspect;

import static dev.sideduck.mysql.schema.ColumnType.UNSPECIFIED;

import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.mysql.schema.ColumnType.Size;
import dev.sideduck.mysql.schema.SqlText;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a type as the dictionary spells it, such as {@code int(6) unsigned zerofill}. */
final class TypeText {
    private static final Pattern SHAPE = Pattern.compile("(\\w*)(?:\\((\\d+)(?:,(\\d+))?\\))?");

    private TypeText() {}

    static ColumnType parse(String text, Collation collation, @Nullable Long srid) {
        Matcher shape = SHAPE.matcher(text);
        String name = shape.lookingAt() ? shape.group(1).toLowerCase(Locale.ROOT) : "";
        int first = shape.group(2) == null ? UNSPECIFIED : Integer.parseInt(shape.group(2));
        int second = shape.group(3) == null ? UNSPECIFIED : Integer.parseInt(shape.group(3));
        boolean unsigned = text.contains(" unsigned");
        boolean zerofill = text.contains(" zerofill");
        return switch (name) {
            case "tinyint" -> new ColumnType.Int(1, unsigned, zerofill, first);
            case "smallint" -> new ColumnType.Int(2, unsigned, zerofill, first);
            case "mediumint" -> new ColumnType.Int(3, unsigned, zerofill, first);
            case "int" -> new ColumnType.Int(4, unsigned, zerofill, first);
            case "bigint" -> new ColumnType.Int(8, unsigned, zerofill, first);
            case "year" -> new ColumnType.Year();
            case "bit" -> new ColumnType.Bit(first);
            case "float" -> new ColumnType.Floating(4, first, second, unsigned, zerofill);
            case "double" -> new ColumnType.Floating(8, first, second, unsigned, zerofill);
            case "decimal" -> new ColumnType.Decimal(first, second, unsigned, zerofill);
            case "char", "binary" -> ColumnType.string(Size.FIXED, first, collation);
            case "varchar", "varbinary" -> ColumnType.string(Size.VARYING, first, collation);
            case "tinytext", "tinyblob" -> large(Size.TINY, collation);
            case "text", "blob" -> large(Size.REGULAR, collation);
            case "mediumtext", "mediumblob" -> large(Size.MEDIUM, collation);
            case "enum", "set" -> labelled(name.equals("set"), text, collation);
            case "date" -> new ColumnType.Date();
            case "datetime" -> new ColumnType.DateTime(Math.max(first, 0));
            case "timestamp" -> new ColumnType.Timestamp(Math.max(first, 0));
            case "time" -> new ColumnType.Time(Math.max(first, 0));
            case "json" -> new ColumnType.Json();
            case "vector" -> new ColumnType.Vector(first);
            case "uuid", "inet4", "inet6" ->
                new ColumnType.Address(ColumnType.AddressKind.valueOf(name.toUpperCase(Locale.ROOT)));
            case "geometry", "point", "linestring", "polygon", "multipoint", "multilinestring", "multipolygon" ->
                new ColumnType.Geometry(name, srid);
            case "geometrycollection", "geomcollection" -> new ColumnType.Geometry("geometrycollection", srid);
            default -> large(Size.LONG, collation);
        };
    }

    private static ColumnType large(Size size, Collation collation) {
        return ColumnType.string(size, size.maxBytes(), collation);
    }

    private static ColumnType labelled(boolean set, String text, Collation collation) {
        List<String> labels = new ArrayList<>();
        Set<Integer> doubtful = new TreeSet<>();
        int start = text.indexOf('\'');
        while (start >= 0) {
            int end = SqlText.endOfQuoted(text, start, true);
            boolean hex = text.charAt(start - 1) == 'x';
            String label = hex ? "?" : SqlText.unquote(text.substring(start, end), true);
            if (mayBeGarbled(label, collation)) {
                doubtful.add(labels.size());
            }
            labels.add(label);
            start = text.indexOf('\'', end);
        }
        return set
                ? new ColumnType.LabelSet(List.copyOf(labels), Set.copyOf(doubtful), collation)
                : new ColumnType.Enumeration(List.copyOf(labels), Set.copyOf(doubtful), collation);
    }

    /** The dictionary is in utf8mb3, and shows a question mark for each character beyond it. */
    static boolean mayBeGarbled(String shown, Collation collation) {
        return shown.contains("?")
                && !Set.of("utf8mb3", "ucs2", "latin1", "ascii").contains(collation.charset());
    }
}
