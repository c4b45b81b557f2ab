package dev.sideduck.replicator.ddl;

import static dev.sideduck.mysql.schema.ColumnType.UNSPECIFIED;

import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.mysql.schema.ColumnType.Size;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Gives a written type the form that the server's dictionary would show. */
record TypeResolver(LoggedSession session, Collation tableCollation) {
    private static final int MAX_FLOAT_BITS = 24;
    private static final int DEFAULT_VECTOR_DIMENSIONS = 2048;

    /** From here on, MySQL shows a display width only where it has an effect. */
    private static final int WITHOUT_DISPLAY_WIDTHS = 80019;

    ColumnType resolve(ColumnSpec.Type type) {
        return switch (type.name()) {
            case "BOOL", "BOOLEAN" -> new ColumnType.Int(1, false, false, 1);
            case "TINYINT", "INT1" -> integer(type, 1, type.unsigned());
            case "SMALLINT", "INT2" -> integer(type, 2, type.unsigned());
            case "MEDIUMINT", "MIDDLEINT", "INT3" -> integer(type, 3, type.unsigned());
            case "INT", "INTEGER", "INT4" -> integer(type, 4, type.unsigned());
            case "BIGINT", "INT8" -> integer(type, 8, type.unsigned());
            case "SERIAL" -> integer(type, 8, true);
            case "FLOAT", "FLOAT4" -> floating(type, type.sizes().size() == 1 && type.size(0, 0) > MAX_FLOAT_BITS);
            case "DOUBLE", "FLOAT8" -> floating(type, true);
            case "REAL" -> floating(type, !session.has("REAL_AS_FLOAT"));
            case "DECIMAL", "DEC", "NUMERIC", "FIXED" ->
                new ColumnType.Decimal(
                        type.size(0, 0) == 0 ? 10 : type.size(0, 0), type.size(1, 0), type.unsigned(), type.zerofill());
            case "BIT" -> new ColumnType.Bit(Math.max(1, type.size(0, 1)));
            case "YEAR" -> year(type);
            case "DATE" -> new ColumnType.Date();
            case "TIME" -> new ColumnType.Time(type.size(0, 0));
            case "DATETIME" -> new ColumnType.DateTime(type.size(0, 0));
            case "TIMESTAMP" -> new ColumnType.Timestamp(type.size(0, 0));
            case "CHAR", "CHARACTER", "BINARY" -> ColumnType.string(Size.FIXED, type.size(0, 1), collation(type));
            case "VARCHAR", "VARBINARY" -> varying(type);
            case "TINYTEXT", "TINYBLOB" -> large(Size.TINY, collation(type));
            case "TEXT", "BLOB" -> fitting(type);
            case "MEDIUMTEXT", "MEDIUMBLOB" -> large(Size.MEDIUM, collation(type));
            case "LONGTEXT", "LONGBLOB" -> large(Size.LONG, collation(type));
            case "ENUM", "SET" -> labelled(type);
            case "JSON" ->
                session.server().mariaDb() ? large(Size.LONG, new Collation("utf8mb4_bin")) : new ColumnType.Json();
            case "VECTOR" -> new ColumnType.Vector(type.size(0, DEFAULT_VECTOR_DIMENSIONS));
            case "UUID", "INET4", "INET6" -> new ColumnType.Address(ColumnType.AddressKind.valueOf(type.name()));
            case "GEOMETRY", "POINT", "LINESTRING", "POLYGON", "MULTIPOINT", "MULTILINESTRING", "MULTIPOLYGON" ->
                new ColumnType.Geometry(type.name().toLowerCase(Locale.ROOT), type.srid());
            case "GEOMETRYCOLLECTION", "GEOMCOLLECTION" -> new ColumnType.Geometry("geometrycollection", type.srid());
            default -> throw NotInPlaceException.unknownSyntax();
        };
    }

    private ColumnType integer(ColumnSpec.Type type, int bytes, boolean unsigned) {
        int width = type.size(0, 0);
        if (session.server().isMySqlAtLeast(WITHOUT_DISPLAY_WIDTHS)
                && !type.zerofill()
                && !(bytes == 1 && width == 1 && !unsigned)) {
            width = UNSPECIFIED;
        } else if (width == 0) {
            width = Widening.digits(bytes) + (unsigned || bytes == 8 ? 0 : 1);
        }
        return new ColumnType.Int(bytes, unsigned, type.zerofill(), width);
    }

    private static ColumnType floating(ColumnSpec.Type type, boolean isDouble) {
        int scale = type.size(1, UNSPECIFIED);
        int precision = scale == UNSPECIFIED ? UNSPECIFIED : type.size(0, UNSPECIFIED);
        return new ColumnType.Floating(isDouble ? 8 : 4, precision, scale, type.unsigned(), type.zerofill());
    }

    private static ColumnType year(ColumnSpec.Type type) {
        if (type.size(0, 4) != 4) {
            throw NotInPlaceException.unknownSyntax();
        }
        return new ColumnType.Year();
    }

    private ColumnType varying(ColumnSpec.Type type) {
        Collation collation = collation(type);
        // Outside strict mode, a VARCHAR that is too long becomes a TEXT.
        return type.sizes().get(0) * LoggedSession.bytesPerCharacter(collation) > Size.VARYING.maxBytes()
                ? fitting(type)
                : ColumnType.string(Size.VARYING, type.size(0, 0), collation);
    }

    private ColumnType fitting(ColumnSpec.Type type) {
        Collation collation = collation(type);
        long bytes = type.sizes().isEmpty() ? 0 : type.sizes().get(0) * LoggedSession.bytesPerCharacter(collation);
        Size size = type.sizes().isEmpty() || (bytes == 0 && !session.server().isMySqlAtLeast(80000))
                ? Size.REGULAR
                : Stream.of(Size.TINY, Size.REGULAR, Size.MEDIUM)
                        .filter(candidate -> bytes <= candidate.maxBytes())
                        .findFirst()
                        .orElse(Size.LONG);
        return large(size, collation);
    }

    private static ColumnType large(Size size, Collation collation) {
        return ColumnType.string(size, size.maxBytes(), collation);
    }

    private ColumnType labelled(ColumnSpec.Type type) {
        Collation collation = collation(type);
        List<String> labels = new ArrayList<>();
        Set<Integer> doubtful = new TreeSet<>();
        for (Literal label : type.labels()) {
            if (!(label instanceof Literal.Chars chars) || !session.arrivesIntact(chars, collation)) {
                throw new NotInPlaceException("only the source can tell the labels of one of its columns");
            }
            if (chars.text().contains("?") && session.mayBeWrittenByServer()) {
                doubtful.add(labels.size());
            }
            labels.add(collation.equals(Collation.BINARY) ? chars.text() : DefaultValues.trimEnd(chars.text()));
        }
        return type.name().equals("SET")
                ? new ColumnType.LabelSet(List.copyOf(labels), Set.copyOf(doubtful), collation)
                : new ColumnType.Enumeration(List.copyOf(labels), Set.copyOf(doubtful), collation);
    }

    private Collation collation(ColumnSpec.Type type) {
        return type.name().endsWith("BINARY") || type.name().endsWith("BLOB")
                ? Collation.BINARY
                : session.collation(type.charset(), () -> tableCollation);
    }
}
