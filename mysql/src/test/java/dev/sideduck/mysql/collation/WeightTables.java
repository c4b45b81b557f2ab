package dev.sideduck.mysql.collation;

import dev.sideduck.testkit.Flavor;
import dev.sideduck.testkit.MySqlServer;
import dev.sideduck.testkit.RunSql;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;

/** Asks real servers for the weights of every character. Its {@code main} writes the tables into a folder. */
public final class WeightTables {
    private static final String CODE_POINTS = "WITH d(n) AS ("
            + IntStream.range(0, 16).mapToObj(n -> "SELECT " + n).collect(Collectors.joining(" UNION ALL "))
            + ") SELECT a.n * 4096 + b.n * 256 + c.n * 16 + e.n + %d AS cp FROM d a, d b, d c, d e";

    private WeightTables() {}

    public static void main(String[] arguments) throws SQLException, IOException {
        for (Flavor flavor : List.of(Flavor.MYSQL_9, Flavor.MARIADB_11)) {
            try (MySqlServer server = MySqlServer.start(flavor, List.of());
                    Connection connection = server.connect()) {
                for (String collation : Collator.TABLES) {
                    if (collation.contains("uca1400") == flavor.isMariaDb()) {
                        write(
                                Path.of(arguments[0], collation + ".gz"),
                                ask(connection, collation, collation.startsWith("utf8") ? 17 : 1));
                    }
                }
            }
        }
    }

    /** The weights of the characters in the first so many planes that the collation's character set has. */
    static Map<Integer, int[]> ask(Connection connection, String collation, int planes) {
        String charset = collation.substring(0, collation.indexOf('_'));
        String character = "CONVERT(CHAR(cp USING utf32) USING " + charset + ")";
        int digits = charset.startsWith("utf8") ? 4 : 2;
        Map<Integer, int[]> weights = new TreeMap<>();
        for (int plane = 0; plane < planes; plane++) {
            String sql = "SELECT cp, HEX(WEIGHT_STRING(" + character + " COLLATE " + collation + ")) FROM ("
                    + CODE_POINTS.replace("%d", Integer.toString(plane << 16)) + ") t"
                    + " WHERE cp NOT BETWEEN 55296 AND 57343 AND ORD(CONVERT(" + character + " USING utf32)) = cp";
            for (List<String> row : RunSql.rows(connection, sql)) {
                String hex = row.get(1);
                weights.put(
                        Integer.parseInt(row.get(0)),
                        IntStream.range(0, hex.length() / digits)
                                .map(i -> Integer.parseInt(hex, i * digits, (i + 1) * digits, 16))
                                .toArray());
            }
        }
        return weights;
    }

    private static void write(Path file, Map<Integer, int[]> weights) throws IOException {
        StringBuilder text = new StringBuilder();
        int start = -1;
        int growing = 0;
        for (var entry : weights.entrySet()) {
            int codePoint = entry.getKey();
            if (start >= 0 && Arrays.equals(entry.getValue(), grown(weights.get(start), growing, codePoint - start))) {
                continue;
            }
            start = codePoint;
            int[] first = entry.getValue();
            growing = IntStream.rangeClosed(1, first.length)
                    .filter(i -> Arrays.equals(weights.get(codePoint + 1), grown(first, i, 1)))
                    .findFirst()
                    .orElse(0);
            text.append(IntStream.concat(IntStream.of(start, growing), Arrays.stream(first))
                    .mapToObj(Integer::toHexString)
                    .collect(Collectors.joining(" ", "", "\n")));
        }
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file))) {
            out.write(text.toString().getBytes(StandardCharsets.US_ASCII));
        }
    }

    private static int[] grown(int[] weights, int which, int by) {
        int[] result = weights.clone();
        if (which > 0) {
            result[which - 1] += by;
        }
        return result;
    }
}
