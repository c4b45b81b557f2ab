package dev.sideduck.replicator.types;

import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.sideduck.replicator.types.BothPaths.Sample;
import dev.sideduck.testkit.Flavor;
import dev.sideduck.testkit.MySqlServer;
import dev.sideduck.testkit.RunSql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Seeded values of each decoder, with MySQL's own text as the oracle. */
class RandomValuesTest {
    private final Random random = new Random(20270104);

    private static Sample sample(String type, int count, Supplier<String> value) {
        return new Sample(type, Stream.generate(value).limit(count).toList());
    }

    private String digits(int count) {
        return random.ints(count, 0, 10).mapToObj(Integer::toString).collect(Collectors.joining());
    }

    @Test
    void decimalsOfAnyShape() {
        List<Sample> samples = new ArrayList<>();
        for (int precision = 1; precision <= 65; precision += 4) {
            int scale = random.nextInt(Math.min(precision, 30) + 1);
            int whole = precision - scale;
            samples.add(sample(
                    "DECIMAL(" + precision + "," + scale + ")",
                    40,
                    () -> (random.nextBoolean() ? "'-0" : "'0") + digits(random.nextInt(whole + 1)) + "."
                            + digits(scale) + "'"));
        }
        BothPaths.assertExact(samples);
    }

    @Test
    void timesOfAnyPrecision() {
        List<Sample> samples = new ArrayList<>();
        for (int digits = 0; digits <= 6; digits++) {
            samples.add(sample(
                    "TIME(" + digits + ")",
                    60,
                    () -> (random.nextBoolean() ? "'-" : "'")
                            + (random.nextBoolean() ? "00:00:00." + digits(6) : clock(838)) + "'"));
            samples.add(sample("DATETIME(" + digits + ")", 60, () -> "'" + date(1, 9998) + " " + clock(24) + "'"));
            samples.add(sample("TIMESTAMP(" + digits + ")", 60, () -> "'" + date(1971, 2037) + " " + clock(24) + "'"));
        }
        BothPaths.assertExact(samples);
    }

    private String date(int firstYear, int lastYear) {
        return String.format(
                Locale.ROOT,
                "%04d-%02d-%02d",
                random.nextInt(firstYear, lastYear + 1),
                random.nextInt(1, 13),
                random.nextInt(1, 29));
    }

    private String clock(int hours) {
        return String.format(
                Locale.ROOT,
                "%02d:%02d:%02d.%s",
                random.nextInt(hours),
                random.nextInt(60),
                random.nextInt(60),
                digits(6));
    }

    @Test
    void jsonDocuments() {
        assumeFalse(Flavor.selected().isMariaDb());
        BothPaths.assertExact(List.of(sample("JSON", 400, () -> "'" + json(3) + "'")));
    }

    private String json(int depth) {
        return switch (random.nextInt(depth == 0 ? 5 : 8)) {
            case 0 -> Long.toString(random.nextLong() >> random.nextInt(64));
            case 1 -> Double.toString(Double.longBitsToDouble(random.nextLong() & ~(1L << 52)));
            case 2 -> digits(random.nextInt(1, 18)).replaceFirst("^0", "1") + "e" + random.nextInt(-30, 10);
            case 3 -> jsonString();
            case 4 -> List.of("true", "false", "null").get(random.nextInt(3));
            case 5 ->
                Stream.generate(() -> json(depth - 1))
                        .limit(random.nextInt(6))
                        .collect(Collectors.joining(",", "[", "]"));
            default ->
                Stream.generate(() -> jsonString() + ":" + json(depth - 1))
                        .limit(random.nextInt(6))
                        .collect(Collectors.joining(",", "{", "}"));
        };
    }

    private String jsonString() {
        return random.ints(random.nextInt(5), 0, 0x180)
                .mapToObj(code -> String.format("\\\\u%04x", code))
                .collect(Collectors.joining("", "\"", "\""));
    }

    @Test
    void everyCharacterSet() throws SQLException {
        String scripts = IntStream.concat(IntStream.range(0x20, 0x700), random.ints(150, 0x2000, 0xa000))
                        .mapToObj(Character::toString)
                        .collect(Collectors.joining())
                        .replace("\\", "\\\\")
                        .replace("'", "''")
                + "ｶﾅ한글ไทยქა🦆";
        String everyByte = IntStream.range(0, 256)
                .mapToObj(value -> String.format("%02x", value))
                .collect(Collectors.joining());
        try (Connection connection = MySqlServer.shared().connect()) {
            BothPaths.assertExact(RunSql.rows(connection, "SHOW CHARACTER SET WHERE Charset <> 'binary'").stream()
                    .map(row -> new Sample(
                            "TEXT CHARACTER SET " + row.get(0),
                            "'" + scripts + "'",
                            row.get(3).equals("1") ? "X'" + everyByte + "'" : "''"))
                    .toList());
        }
    }
}
