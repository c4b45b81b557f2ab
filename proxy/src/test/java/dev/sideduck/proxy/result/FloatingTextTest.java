package dev.sideduck.proxy.result;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.testkit.MySqlServer;
import dev.sideduck.testkit.RunSql;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;

class FloatingTextTest {
    private static final int SAMPLES = 30_000;

    @Test
    void printsWhatMySqlPrints() throws SQLException {
        MySqlServer server = MySqlServer.shared();
        try (Connection mysql = server.connect(server.createDatabase("floats"));
                Statement statement = mysql.createStatement()) {
            String rows = samples()
                    .mapToObj(value -> "(" + "%1$s,%1$s,%1$s,%1$s".formatted(literal(value)) + ")")
                    .collect(Collectors.joining(","));
            RunSql.execute(
                    mysql,
                    "CREATE TABLE t (d DOUBLE, f FLOAT, df DOUBLE(60,5), ff FLOAT(30,2))",
                    "INSERT IGNORE INTO t VALUES " + rows);
            ResultSet row = statement.executeQuery("SELECT d, f, df, ff, d * 1e0, f * 1e0, df * 1e0, ff * 1e0 FROM t");
            int seen = 0;
            for (; row.next(); seen++) {
                double d = exact(row, 5);
                double f = exact(row, 6);
                double df = exact(row, 7);
                double ff = exact(row, 8);
                assertThat(text(out -> out.shortest(d))).isEqualTo(sent(row, 1));
                assertThat(text(out -> out.sixDigits((float) f))).isEqualTo(sent(row, 2));
                assertThat(text(out -> out.fixed(df, 5))).isEqualTo(sent(row, 3));
                assertThat(text(out -> out.fixed(ff, 2))).isEqualTo(sent(row, 4));
            }
            assertThat(seen).isGreaterThan(SAMPLES / 2);
        }
    }

    private static DoubleStream samples() {
        Random random = new Random(5);
        DoubleStream edges = DoubleStream.of(
                0,
                Double.MIN_VALUE,
                Double.MAX_VALUE,
                Float.MIN_VALUE,
                Double.parseDouble("2e23"),
                1e15,
                1e14,
                1e-15,
                1e-16,
                999999.5,
                1234565,
                0.125);
        DoubleStream any = DoubleStream.generate(() -> switch (random.nextInt(4)) {
            case 0 -> Double.longBitsToDouble(random.nextLong());
            case 1 -> Float.intBitsToFloat(random.nextInt());
            case 2 -> (random.nextDouble() - 0.5) * Math.pow(10, random.nextInt(44) - 22);
            default -> Double.parseDouble(random.nextInt(10_000_000) + "e" + (random.nextInt(40) - 25));
        });
        return DoubleStream.concat(edges, any.limit(SAMPLES).filter(Double::isFinite));
    }

    private static String literal(double value) {
        String text = Double.toString(value);
        return text.contains("E") ? text : text + "E0";
    }

    private static double exact(ResultSet row, int column) throws SQLException {
        return Double.parseDouble(sent(row, column));
    }

    private static String sent(ResultSet row, int column) throws SQLException {
        return new String(row.getBytes(column), StandardCharsets.US_ASCII);
    }

    private static String text(Consumer<Bytes> writer) {
        Bytes out = new Bytes();
        writer.accept(out);
        return new String(out.cut(0), StandardCharsets.US_ASCII);
    }
}
