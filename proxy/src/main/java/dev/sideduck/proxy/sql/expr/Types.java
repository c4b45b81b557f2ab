package dev.sideduck.proxy.sql.expr;

import static dev.sideduck.mysql.schema.ColumnType.UNSPECIFIED;

import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.mysql.schema.ColumnType.Size;

/** Makes the types of computed values, and measures any type as MySQL does. */
public final class Types {
    public static final ColumnType DOUBLE = new ColumnType.Floating(8, UNSPECIFIED, UNSPECIFIED, false, false);
    public static final ColumnType DATE = new ColumnType.Date();
    public static final ColumnType JSON = new ColumnType.Json();
    public static final Collation JSON_COLLATION = new Collation("utf8mb4_bin");
    public static final int MAX_PRECISION = 65;
    public static final int MAX_SCALE = 30;

    private static final int[] DIGITS_BY_BYTES = {0, 3, 5, 8, 10, 0, 0, 0, 20};

    private Types() {}

    /** A BIGINT whose text has up to {@code width} characters, sign included. */
    public static ColumnType bigint(int width) {
        return bigint(width, false);
    }

    public static ColumnType bigint(int width, boolean unsigned) {
        return new ColumnType.Int(8, unsigned, false, width);
    }

    /** A DOUBLE that shows so many decimals. */
    public static ColumnType fixedDouble(int scale) {
        return new ColumnType.Floating(8, 17 + scale, scale, false, false);
    }

    public static ColumnType decimal(int precision, int scale) {
        int kept = Math.min(scale, MAX_SCALE);
        return new ColumnType.Decimal(
                Math.max(Math.min(precision, MAX_PRECISION), Math.max(kept, 1)), kept, false, false);
    }

    /** A VARCHAR or VARBINARY of so many characters, or a TEXT or BLOB where that would be too long. */
    public static ColumnType string(long length, Collation collation) {
        long bytes = Math.min(length, Size.LONG.maxBytes()) * bytesPerCharacter(collation);
        if (bytes <= Size.VARYING.maxBytes()) {
            return ColumnType.string(Size.VARYING, length, collation);
        }
        Size size = bytes <= Size.MEDIUM.maxBytes() ? Size.MEDIUM : Size.LONG;
        return ColumnType.string(size, Math.min(bytes, size.maxBytes()), collation);
    }

    /** A function's result is plain text where its argument is an ENUM or a SET, and has no ZEROFILL. */
    public static Expr asFunctionResult(Expr value) {
        return value.withType(
                value.type() instanceof ColumnType.Labelled
                        ? string(value.length(), value.collation())
                        : withoutZerofill(value.type()));
    }

    public static ColumnType withoutZerofill(ColumnType type) {
        if (type instanceof ColumnType.Int integer) {
            return new ColumnType.Int(integer.bytes(), integer.unsigned(), false, integer.displayWidth());
        }
        return type instanceof ColumnType.Decimal decimal && decimal.zerofill() && !decimal.exceedsDuckDb()
                ? decimal(decimal.precision(), decimal.scale())
                : type;
    }

    public static int bytesPerCharacter(Collation collation) {
        return switch (collation.charset()) {
            case "utf8mb4", "utf16", "utf16le", "utf32", "gb18030" -> 4;
            case "utf8mb3", "ujis", "eucjpms" -> 3;
            case "ucs2", "big5", "gbk", "gb2312", "sjis", "cp932", "euckr" -> 2;
            default -> 1;
        };
    }

    static boolean unsigned(ColumnType type) {
        return type instanceof ColumnType.Int integer
                ? integer.unsigned()
                : type instanceof ColumnType.Year || type instanceof ColumnType.Bit;
    }

    static int precision(ColumnType type) {
        if (type instanceof ColumnType.Decimal decimal) {
            return decimal.precision();
        } else if (type instanceof ColumnType.Int integer) {
            return Math.max(1, (int) length(type) - (integer.unsigned() ? 0 : 1));
        } else if (type instanceof ColumnType.Date) {
            return 8;
        } else if (Kind.of(type).isTemporal()) {
            return (type instanceof ColumnType.Time ? 7 : 14) + scale(type);
        }
        return (int) Math.min(length(type), MAX_PRECISION);
    }

    static int scale(ColumnType type) {
        if (type instanceof ColumnType.Decimal decimal) {
            return decimal.scale();
        } else if (type instanceof ColumnType.Floating floating) {
            return floating.scale();
        } else if (type instanceof ColumnType.DateTime dateTime) {
            return dateTime.fractionDigits();
        } else if (type instanceof ColumnType.Timestamp timestamp) {
            return timestamp.fractionDigits();
        } else if (type instanceof ColumnType.Time time) {
            return time.fractionDigits();
        }
        return Kind.of(type) == Kind.INT || type instanceof ColumnType.Date ? 0 : UNSPECIFIED;
    }

    static long length(ColumnType type) {
        int fraction = scale(type) > 0 ? scale(type) + 1 : 0;
        return switch (Kind.of(type)) {
            case INT -> integerLength(type);
            case DECIMAL -> precision(type) + (fraction > 0 ? 2 : 1);
            case DOUBLE -> floatLength((ColumnType.Floating) type);
            case TEXT -> textLength(type);
            case BYTES -> ((ColumnType.Binary) type).length();
            case DATE -> 10;
            case DATETIME -> 19 + fraction;
            case TIME -> 10 + fraction;
            default -> Size.LONG.maxBytes();
        };
    }

    /** The width in a column's definition, such as the 1 of TINYINT(1), does not limit its values. */
    private static int integerLength(ColumnType type) {
        if (!(type instanceof ColumnType.Int integer)) {
            return type instanceof ColumnType.Bit bit ? bit.bits() : 4;
        }
        if (integer.bytes() == 8) {
            return integer.displayWidth() > 0 ? integer.displayWidth() : 20;
        }
        return DIGITS_BY_BYTES[integer.bytes()] + (integer.unsigned() ? 0 : 1);
    }

    private static int floatLength(ColumnType.Floating type) {
        return type.precision() != UNSPECIFIED ? type.precision() : type.bytes() == 4 ? 12 : 22;
    }

    private static long textLength(ColumnType type) {
        if (type instanceof ColumnType.Text text) {
            return text.length();
        }
        var labels = ((ColumnType.Labelled) type).labels();
        var lengths = labels.stream().mapToInt(label -> label.codePointCount(0, label.length()));
        return type instanceof ColumnType.LabelSet
                ? lengths.sum() + labels.size() - 1
                : lengths.max().orElse(0);
    }

    static Collation collation(ColumnType type) {
        if (type instanceof ColumnType.Text text) {
            return text.collation();
        } else if (type instanceof ColumnType.Labelled labelled) {
            return labelled.collation();
        }
        return type instanceof ColumnType.Json ? JSON_COLLATION : Collation.BINARY;
    }
}
