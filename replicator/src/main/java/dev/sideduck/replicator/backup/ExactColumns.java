package dev.sideduck.replicator.backup;

import dev.sideduck.replicator.DuckSql;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Takes any stored column to Parquet and back unchanged. What Parquet would round or refuse travels as text. */
final class ExactColumns {
    private static final Pattern KEPT_BY_PARQUET = Pattern.compile("(BOOLEAN|U?(TINYINT|SMALLINT|INTEGER|BIGINT)|FLOAT"
            + "|DOUBLE|DECIMAL\\(\\d+,\\d+\\)|VARCHAR|JSON|BLOB|DATE|TIMESTAMP( WITH TIME ZONE)?)(\\[])?");
    private static final String SHAPE =
            "CASE WHEN %1$s IS NOT NULL THEN struct_update(%1$s, shape := %2$s((%1$s).shape)) END";

    private ExactColumns() {}

    static String toParquet(List<Manifest.Column> columns) {
        return columns.stream()
                .map(column -> {
                    String name = DuckSql.identifier(column.name());
                    if (KEPT_BY_PARQUET.matcher(column.type()).matches()) {
                        return name;
                    }
                    return (isShape(column) ? SHAPE.formatted(name, "ST_AsWKB") : name + "::VARCHAR") + " AS " + name;
                })
                .collect(Collectors.joining(", "));
    }

    /** For an INSERT, which casts text to the column's type. */
    static String fromParquet(List<Manifest.Column> columns) {
        StringBuilder list = new StringBuilder();
        for (int i = 0; i < columns.size(); i++) {
            String value = "#" + (i + 1);
            list.append(i == 0 ? "" : ", ")
                    .append(isShape(columns.get(i)) ? SHAPE.formatted(value, "ST_GeomFromWKB") : value);
        }
        return list.toString();
    }

    private static boolean isShape(Manifest.Column column) {
        return column.type().startsWith("STRUCT(shape GEOMETRY");
    }
}
