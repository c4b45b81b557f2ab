package dev.sideduck.proxy.metadata;

import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.mysql.schema.SourceServer;
import dev.sideduck.proxy.result.ColumnDefinitions;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What information_schema.COLUMNS says of a type.
 *
 * @param name such as {@code int}
 * @param full such as {@code int(5) unsigned zerofill}
 */
public record TypeFacts(
        String name,
        String full,
        @Nullable Long characters,
        @Nullable Long octets,
        @Nullable Integer precision,
        @Nullable Integer scale,
        @Nullable Integer fractionDigits,
        @Nullable Collation collation) {
    private static final int WIDTHS_HIDDEN_SINCE = 80019;

    public static TypeFacts of(ColumnType type, @Nullable SourceServer source) {
        boolean widths = source != null && !source.isMySqlAtLeast(WIDTHS_HIDDEN_SINCE);
        if (type instanceof ColumnType.Int t) {
            return integer(t, widths, source != null && source.mariaDb());
        } else if (type instanceof ColumnType.Year) {
            return plain("year", widths ? "(4)" : "");
        } else if (type instanceof ColumnType.Bit t) {
            return number("bit", "(" + t.bits() + ")", t.bits(), null);
        } else if (type instanceof ColumnType.Floating t) {
            boolean fixed = t.scale() != ColumnType.UNSPECIFIED;
            int width = ColumnDefinitions.displayWidth(t);
            return number(
                    t.bytes() == Float.BYTES ? "float" : "double",
                    (fixed ? "(" + width + "," + t.scale() + ")" : "") + sign(t.unsigned(), t.zerofill()),
                    width,
                    fixed ? (Integer) t.scale() : null);
        } else if (type instanceof ColumnType.Decimal t) {
            String details = "(" + t.precision() + "," + t.scale() + ")" + sign(t.unsigned(), t.zerofill());
            return number("decimal", details, t.precision(), t.scale());
        } else if (type instanceof ColumnType.Date) {
            return plain("date", "");
        } else if (type instanceof ColumnType.DateTime t) {
            return temporal("datetime", t.fractionDigits());
        } else if (type instanceof ColumnType.Timestamp t) {
            return temporal("timestamp", t.fractionDigits());
        } else if (type instanceof ColumnType.Time t) {
            return temporal("time", t.fractionDigits());
        }
        return other(type);
    }

    /** The most bytes that a character takes. */
    static int maxBytes(Collation collation) {
        return switch (collation.charset()) {
            case "utf8mb4", "utf16", "utf16le", "utf32", "gb18030" -> 4;
            case "utf8mb3", "ujis", "eucjpms" -> 3;
            case "ucs2", "big5", "sjis", "cp932", "euckr", "gb2312", "gbk" -> 2;
            default -> 1;
        };
    }

    private static int minBytes(Collation collation) {
        return switch (collation.charset()) {
            case "utf32" -> 4;
            case "ucs2", "utf16", "utf16le" -> 2;
            default -> 1;
        };
    }

    private static TypeFacts other(ColumnType type) {
        if (type instanceof ColumnType.Text t) {
            return string(t.size(), t.length(), "char", "text", t.collation());
        } else if (type instanceof ColumnType.Binary t) {
            return string(t.size(), t.length(), "binary", "blob", null);
        } else if (type instanceof ColumnType.Labelled t) {
            String labels = t.labels().stream().map(ColumnText::quote).collect(Collectors.joining(",", "(", ")"));
            long length = ColumnDefinitions.maxCharacters(t);
            String name = t instanceof ColumnType.Enumeration ? "enum" : "set";
            return sized(name, labels, length, length * maxBytes(t.collation()), t.collation());
        } else if (type instanceof ColumnType.Vector t) {
            long bytes = (long) t.dimensions() * Float.BYTES;
            return sized("vector", "(" + t.dimensions() + ")", bytes, bytes, null);
        } else if (type instanceof ColumnType.Address t) {
            return plain(t.kind().name().toLowerCase(Locale.ROOT), "");
        }
        return plain(type instanceof ColumnType.Geometry t ? t.kind() : "json", "");
    }

    private static TypeFacts integer(ColumnType.Int type, boolean widths, boolean mariaDb) {
        String name = switch (type.bytes()) {
            case 1 -> "tinyint";
            case 2 -> "smallint";
            case 3 -> "mediumint";
            case 4 -> "int";
            default -> "bigint";
        };
        long largest = -1L >>> (Long.SIZE - 8 * type.bytes() + (type.unsigned() ? 0 : 1));
        int digits = type.bytes() == 3 && !mariaDb
                ? 7
                : Long.toUnsignedString(largest).length();
        boolean flag = type.bytes() == 1 && type.displayWidth() == 1 && !type.unsigned();
        String width = widths || flag || type.zerofill() ? "(" + ColumnDefinitions.displayWidth(type) + ")" : "";
        return number(name, width + sign(type.unsigned(), type.zerofill()), digits, 0);
    }

    private static TypeFacts string(
            ColumnType.Size size, long length, String small, String large, @Nullable Collation collation) {
        if (size == ColumnType.Size.FIXED || size == ColumnType.Size.VARYING) {
            long octets = length * (collation == null ? 1 : maxBytes(collation));
            return sized(
                    size == ColumnType.Size.FIXED ? small : "var" + small,
                    "(" + length + ")",
                    length,
                    octets,
                    collation);
        }
        String prefix = size == ColumnType.Size.REGULAR ? "" : size.name().toLowerCase(Locale.ROOT);
        long octets = size.maxBytes();
        return sized(prefix + large, "", octets / (collation == null ? 1 : minBytes(collation)), octets, collation);
    }

    private static String sign(boolean unsigned, boolean zerofill) {
        return (unsigned ? " unsigned" : "") + (zerofill ? " zerofill" : "");
    }

    private static TypeFacts plain(String name, String details) {
        return new TypeFacts(name, name + details, null, null, null, null, null, null);
    }

    private static TypeFacts number(String name, String details, int precision, @Nullable Integer scale) {
        return new TypeFacts(name, name + details, null, null, precision, scale, null, null);
    }

    private static TypeFacts sized(
            String name, String details, long characters, long octets, @Nullable Collation collation) {
        return new TypeFacts(name, name + details, characters, octets, null, null, null, collation);
    }

    private static TypeFacts temporal(String name, int digits) {
        return new TypeFacts(
                name, digits == 0 ? name : name + "(" + digits + ")", null, null, null, null, digits, null);
    }
}
