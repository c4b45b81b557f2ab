package dev.sideduck.proxy.sql.function.number;

import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.BOOLEAN;
import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.DOUBLE;
import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.VARCHAR;

import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.mysql.text.DoubleText;
import dev.sideduck.proxy.sql.expr.Coercibility;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.JavaFunction;
import dev.sideduck.proxy.sql.expr.Types;
import dev.sideduck.proxy.sql.function.Call;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;

/** FORMAT_BYTES and FORMAT_PICO_TIME, which write a number in the greatest unit that it reaches. */
final class Units {
    private static final List<String> OF_BYTES = List.of("bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB");
    private static final double[] BYTES = {1, 0x1p10, 0x1p20, 0x1p30, 0x1p40, 0x1p50, 0x1p60};
    private static final List<String> OF_TIME = List.of("ps", "ns", "us", "ms", "s", "min", "h", "d");
    private static final double[] PICOSECONDS = {1, 1e3, 1e6, 1e9, 1e12, 6e13, 36e14, 864e14};

    static final JavaFunction WRITE = JavaFunction.of("write_units", VARCHAR, List.of(DOUBLE, BOOLEAN), in -> {
        double[] sizes = in.bool(1) ? BYTES : PICOSECONDS;
        int unit = sizes.length - 1;
        while (unit > 0 && Math.abs(in.real(0)) < sizes[unit]) {
            unit--;
        }
        double value = in.real(0) / sizes[unit];
        String number = unit == 0
                ? Integer.toString((int) value)
                : Math.abs(value) >= 100_000
                        ? String.format(
                                Locale.ROOT,
                                "%.2e",
                                new BigDecimal(value).round(new MathContext(3, RoundingMode.HALF_EVEN)))
                        : DoubleText.of(value, false, 2);
        return " ".repeat(Math.max(0, (in.bool(1) ? 4 : 3) - number.length())) + number + " "
                + (in.bool(1) ? OF_BYTES : OF_TIME).get(unit);
    });

    private Units() {}

    static Expr format(Call call) {
        if (call.settings().isOlderOrMariaDb()) {
            throw call.refusal("on MySQL 5.7 or MariaDB");
        }
        return Expr.of(
                        WRITE.call(call.real(0), call.name().equals("FORMAT_BYTES")),
                        Types.string(11, new Collation("utf8mb3_general_ci")),
                        true)
                .withText(Coercibility.IMPLICIT, true);
    }
}
