package dev.sideduck.proxy.result;

import static dev.sideduck.protocol.mysql.ColumnDefinition.ANY_DECIMALS;
import static dev.sideduck.protocol.mysql.ColumnDefinition.BINARY;
import static dev.sideduck.protocol.mysql.ColumnDefinition.BLOB;
import static dev.sideduck.protocol.mysql.ColumnDefinition.UNSIGNED;
import static dev.sideduck.protocol.mysql.ColumnDefinition.ZEROFILL;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.mysql.schema.SourceServer;
import dev.sideduck.protocol.mysql.ColumnDefinition;
import dev.sideduck.protocol.mysql.FieldType;
import dev.sideduck.proxy.sql.OutputColumn;
import dev.sideduck.replicator.Catalog;
import dev.sideduck.replicator.StoredTable;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Describes result columns as MySQL would. */
public final class ColumnDefinitions {
    private static final long MAX_LENGTH = 0xFFFF_FFFFL;
    private static final LoadingCache<SourceServer, Map<Collation, Integer>> COLLATION_IDS = Caffeine.newBuilder()
            .weakKeys()
            .executor(Runnable::run)
            .build(source -> source.collations().entrySet().stream()
                    .collect(Collectors.toMap(Map.Entry::getValue, Map.Entry::getKey, Math::min)));

    /** The part of a definition that the type decides. The length of text counts characters. */
    private record Shape(FieldType type, long length, int flags, int decimals, boolean text) {
        static Shape plain(FieldType type, long length, int flags, int decimals) {
            return new Shape(type, length, flags, decimals, false);
        }
    }

    private ColumnDefinitions() {}

    public static ColumnDefinition of(OutputColumn column, Catalog catalog, DisplaySettings format) {
        OutputColumn.Origin origin = column.origin();
        Shape shape = shape(column.type(), origin == null);
        int flags = shape.flags() | (column.nullable() ? 0 : ColumnDefinition.NOT_NULL);
        if (shape.type() == FieldType.TIMESTAMP
                && catalog.source() != null
                && catalog.source().mariaDb()) {
            flags |= UNSIGNED;
        }
        StoredTable table = origin == null ? null : catalog.tables().get(origin.table());
        if (origin != null && table != null) {
            flags |= ColumnFlags.of(table.schema(), origin.column());
        }
        ClientCharset charset = format.charsetOf(column.type());
        Collation kept = format.charset() == null ? DisplaySettings.collationOf(column.type()) : null;
        return new ColumnDefinition(
                origin == null ? "" : origin.table().database(),
                origin == null ? "" : origin.tableAlias(),
                origin == null ? "" : origin.table().table(),
                column.label(),
                origin == null ? "" : origin.column(),
                shape.text() ? collationId(charset, kept, catalog.source()) : ColumnDefinition.BINARY_COLLATION,
                Math.min(MAX_LENGTH, shape.text() ? textBytes(shape, charset, kept) : shape.length()),
                shape.type(),
                flags,
                shape.decimals());
    }

    /** The id of {@code preferred} if it belongs to the character set, or else of the set's default collation. */
    public static int collationId(ClientCharset charset, @Nullable Collation preferred, @Nullable SourceServer source) {
        if (source != null) {
            Collation wanted = belongs(preferred, charset)
                    ? preferred
                    : source.defaultCollations().get(charset.sqlName());
            Integer id = COLLATION_IDS.get(source).get(wanted);
            // Many clients do not know the ids of MariaDB's newer defaults.
            if (id != null && (id <= 0xFF || belongs(preferred, charset))) {
                return id;
            }
        }
        return charset.collationId();
    }

    public static int displayWidth(ColumnType.Int type) {
        if (type.displayWidth() != ColumnType.UNSPECIFIED) {
            return type.displayWidth();
        }
        int sign = type.unsigned() ? 0 : 1;
        return switch (type.bytes()) {
            case 1 -> 3 + sign;
            case 2 -> 5 + sign;
            case 3 -> 8 + sign;
            case 4 -> 10 + sign;
            default -> 20;
        };
    }

    public static int displayWidth(ColumnType.Floating type) {
        return type.precision() != ColumnType.UNSPECIFIED ? type.precision() : type.bytes() == Float.BYTES ? 12 : 22;
    }

    static int displayWidth(ColumnType.Decimal type) {
        return type.precision() + (type.scale() > 0 ? 1 : 0) + (type.unsigned() ? 0 : 1);
    }

    private static boolean belongs(@Nullable Collation collation, ClientCharset charset) {
        return collation != null && collation.charset().equals(charset.sqlName());
    }

    private static long textBytes(Shape shape, ClientCharset charset, @Nullable Collation kept) {
        boolean alreadyBytes = shape.type() == FieldType.BLOB && belongs(kept, charset);
        return alreadyBytes ? shape.length() : shape.length() * charset.maxBytes();
    }

    private static Shape shape(@Nullable ColumnType type, boolean computed) {
        int numberFlags = computed ? BINARY : 0;
        if (type == null) {
            return Shape.plain(FieldType.NULL, 0, BINARY, 0);
        } else if (type instanceof ColumnType.Int t) {
            return Shape.plain(integerType(t), displayWidth(t), numberFlags | sign(t.unsigned(), t.zerofill()), 0);
        } else if (type instanceof ColumnType.Floating t) {
            return Shape.plain(
                    t.bytes() == Float.BYTES ? FieldType.FLOAT : FieldType.DOUBLE,
                    computed && t.precision() == ColumnType.UNSPECIFIED ? 23 : displayWidth(t),
                    numberFlags | sign(t.unsigned(), t.zerofill()),
                    t.scale() == ColumnType.UNSPECIFIED ? ANY_DECIMALS : t.scale());
        } else if (type instanceof ColumnType.Decimal t) {
            int flags = numberFlags | sign(t.unsigned(), t.zerofill());
            return Shape.plain(FieldType.NEWDECIMAL, displayWidth(t), flags, t.scale());
        } else if (type instanceof ColumnType.Year) {
            return Shape.plain(FieldType.YEAR, 4, numberFlags | sign(true, !computed), 0);
        } else if (type instanceof ColumnType.Bit t) {
            return Shape.plain(FieldType.BIT, t.bits(), numberFlags | UNSIGNED, 0);
        } else if (type instanceof ColumnType.Date) {
            return temporal(FieldType.DATE, 10, 0);
        } else if (type instanceof ColumnType.DateTime t) {
            return temporal(FieldType.DATETIME, 19, t.fractionDigits());
        } else if (type instanceof ColumnType.Timestamp t) {
            return temporal(FieldType.TIMESTAMP, 19, t.fractionDigits());
        } else if (type instanceof ColumnType.Time t) {
            return temporal(FieldType.TIME, 10, t.fractionDigits());
        }
        return stringShape(type, computed);
    }

    private static Shape stringShape(ColumnType type, boolean computed) {
        if (type instanceof ColumnType.Text t) {
            return string(t.size(), t.length(), caseFlag(t.collation()), computed, true);
        } else if (type instanceof ColumnType.Binary t) {
            return string(t.size(), t.length(), BINARY, computed, false);
        } else if (type instanceof ColumnType.Labelled t) {
            int kind = t instanceof ColumnType.Enumeration ? ColumnDefinition.ENUM : ColumnDefinition.SET;
            return new Shape(FieldType.STRING, maxCharacters(t), kind | caseFlag(t.collation()), 0, true);
        } else if (type instanceof ColumnType.Address t) {
            int length = switch (t.kind()) {
                case UUID -> 36;
                case INET4 -> 15;
                case INET6 -> 39;
            };
            return new Shape(FieldType.STRING, length, UNSIGNED | BINARY, 0, true);
        } else if (type instanceof ColumnType.Vector t) {
            return Shape.plain(FieldType.VECTOR, (long) t.dimensions() * Float.BYTES, BLOB | BINARY, ANY_DECIMALS);
        }
        return Shape.plain(
                type instanceof ColumnType.Json ? FieldType.JSON : FieldType.GEOMETRY, MAX_LENGTH, BLOB | BINARY, 0);
    }

    /** The length of the longest value of an ENUM or a SET. */
    public static int maxCharacters(ColumnType.Labelled type) {
        var lengths = type.labels().stream().mapToInt(label -> label.codePointCount(0, label.length()));
        return type instanceof ColumnType.Enumeration
                ? lengths.max().orElse(0)
                : lengths.sum() + type.labels().size() - 1;
    }

    private static Shape string(ColumnType.Size size, long length, int flags, boolean computed, boolean text) {
        int decimals = computed ? ANY_DECIMALS : 0;
        return switch (size) {
            case FIXED -> new Shape(computed ? FieldType.VAR_STRING : FieldType.STRING, length, flags, decimals, text);
            case VARYING -> new Shape(FieldType.VAR_STRING, length, flags, decimals, text);
            case TINY, REGULAR, MEDIUM, LONG -> new Shape(FieldType.BLOB, length, flags | BLOB, decimals, text);
        };
    }

    private static int caseFlag(Collation collation) {
        return collation.name().endsWith("_bin") ? BINARY : 0;
    }

    private static Shape temporal(FieldType type, int length, int fractionDigits) {
        return Shape.plain(type, length + (fractionDigits > 0 ? fractionDigits + 1 : 0), BINARY, fractionDigits);
    }

    private static int sign(boolean unsigned, boolean zerofill) {
        return (unsigned ? UNSIGNED : 0) | (zerofill ? ZEROFILL : 0);
    }

    private static FieldType integerType(ColumnType.Int type) {
        return switch (type.bytes()) {
            case 1 -> FieldType.TINY;
            case 2 -> FieldType.SHORT;
            case 3 -> FieldType.INT24;
            case 4 -> FieldType.LONG;
            default -> FieldType.LONGLONG;
        };
    }
}
