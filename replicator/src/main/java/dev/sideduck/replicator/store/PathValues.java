package dev.sideduck.replicator.store;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.sideduck.mysql.json.JsonPath;
import dev.sideduck.mysql.json.JsonScan;
import dev.sideduck.replicator.DuckSql;
import dev.sideduck.replicator.PathColumn;
import dev.sideduck.replicator.bytes.ByteSink;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBScalarFunctionBuilder;

/** Computes {@link PathColumn}s. DuckDB's own JSON functions would write numbers and escapes in their own way. */
public final class PathValues {
    private static final String FUNCTION = "sideduck_path_values";
    private static final LoadingCache<String, List<JsonScan>> SCANS = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumSize(1000)
            .build(paths -> Stream.of(paths.split(" "))
                    .map(path -> new JsonScan(JsonPath.of(path)))
                    .toList());

    private PathValues() {}

    static void register(Connection connection) throws SQLException {
        try (DuckDBScalarFunctionBuilder builder = DuckDBFunctions.scalarFunction()) {
            builder.withName(FUNCTION)
                    .withParameters(String.class, String.class)
                    .withReturnType(String.class)
                    .withVectorizedFunction((in, out) -> {
                        byte[][] lines = new byte[(int) in.rowCount()][];
                        ByteSink scratch = new ByteSink();
                        List<JsonScan> scans = lines.length == 0
                                ? List.of()
                                : SCANS.get(in.vector(1).getString(0));
                        for (int row = 0; row < lines.length; row++) {
                            lines[row] = in.vector(0).isNull(row)
                                    ? null
                                    : lines(in.vector(0).getString(row), scans, scratch);
                        }
                        out.setStringUtf8Batch(0, lines);
                    })
                    .register(connection);
        }
    }

    /** A line for each path, since JSON has no raw line break. It is empty where the path finds nothing. */
    private static byte[] lines(String document, List<JsonScan> scans, ByteSink out) {
        byte[] json = document.getBytes(StandardCharsets.UTF_8);
        out.truncate(0);
        for (JsonScan scan : scans) {
            int start = scan.find(json);
            if (start != JsonScan.NOT_FOUND) {
                out.put(json, start, JsonScan.end(json, start) - start);
            }
            out.put('\n');
        }
        return out.toArray();
    }

    /** Adds the paths' values, as the last columns, to a SELECT whose columns have these quoted names. */
    public static String added(List<PathColumn> paths, String names, String select) {
        if (paths.isEmpty()) {
            return select;
        }
        Map<String, List<PathColumn>> byDocument = paths.stream().collect(Collectors.groupingBy(PathColumn::column));
        String values = paths.stream()
                .map(path -> ", nullif(" + linesOf(path.column()) + "["
                        + (Objects.requireNonNull(byDocument.get(path.column())).indexOf(path) + 1) + "], '') AS "
                        + path.sqlName())
                .collect(Collectors.joining());
        String lines = byDocument.entrySet().stream()
                .map(document -> ", string_split(%s(%s::VARCHAR, %s), chr(10)) AS %s"
                        .formatted(
                                FUNCTION,
                                DuckSql.identifier(document.getKey()),
                                DuckSql.string(document.getValue().stream()
                                        .map(PathColumn::path)
                                        .collect(Collectors.joining(" "))),
                                linesOf(document.getKey())))
                .collect(Collectors.joining());
        return "SELECT " + names + values + " FROM (SELECT *" + lines + " FROM (" + select + ") t(" + names + "))";
    }

    private static String linesOf(String column) {
        return DuckSql.identifier(column + " lines ");
    }

    /** Each name after a comma. */
    static String names(List<PathColumn> paths) {
        return paths.stream().map(path -> ", " + path.sqlName()).collect(Collectors.joining());
    }
}
