package dev.sideduck.proxy.sql.query;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.proxy.sql.expr.Decimals;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.Kind;
import dev.sideduck.proxy.sql.expr.Literals;
import dev.sideduck.proxy.sql.expr.Numbers;
import dev.sideduck.proxy.sql.expr.Sql;
import dev.sideduck.proxy.sql.expr.TemporalText;
import dev.sideduck.proxy.sql.expr.Types;
import dev.sideduck.proxy.sql.parse.Node;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * From 8.0.22, MySQL types a prepared statement's parameter by the operands beside it, and not by its value. In {@code
 * price * ?}, both 2 and '2' are a DECIMAL(65,30).
 */
final class ParameterTypes {
    private static final Set<String> ARITHMETIC = Set.of("+", "-", "*", "/", "MOD", "SUM", "AVG");
    private static final Set<String> CHOICES = Set.of("COALESCE", "IFNULL", "GREATEST", "LEAST", "IF", "CASE");

    private ParameterTypes() {}

    /** A function's arguments, with the parameters among them converted. */
    static List<Expr> derive(String function, List<Node> nodes, List<Expr> arguments) {
        boolean arithmetic = ARITHMETIC.contains(function);
        if (!arithmetic && !CHOICES.contains(function)) {
            return arguments;
        }
        int size = nodes.size();
        boolean conditional = function.equals("IF") || function.equals("CASE");
        List<Integer> operands = IntStream.range(0, size)
                .filter(i -> !conditional || i == size - 1 || (i > 0 && (size - i) % 2 == 0))
                .boxed()
                .toList();
        Kind beside = operands.stream()
                .filter(i -> !(nodes.get(i) instanceof Node.Parameter)
                        && arguments.get(i).kind() != Kind.NULL)
                .map(i -> (arithmetic ? Numbers.toNumber(arguments.get(i)) : arguments.get(i)).kind())
                .findFirst()
                .orElse(arithmetic ? Kind.DOUBLE : Kind.TEXT);
        List<Expr> derived = new ArrayList<>(arguments);
        for (int i : operands) {
            if (nodes.get(i) instanceof Node.Parameter) {
                derived.set(i, converted(arguments.get(i), beside, arithmetic).withNullable(true));
            }
        }
        return derived;
    }

    private static Expr converted(Expr parameter, Kind beside, boolean arithmetic) {
        String text = parameter.constant() instanceof Value.Text own ? own.value() : null;
        if (beside == Kind.DOUBLE || (beside.isNumber() && parameter.kind() == Kind.DOUBLE)) {
            return Numbers.toDouble(parameter);
        } else if (beside.isNumber() && parameter.kind() == Kind.NULL) {
            return beside == Kind.DECIMAL
                    ? widest(Expr.of("CAST(NULL AS DECIMAL(1,0))", Types.decimal(1, 0), true))
                    : Expr.of("CAST(NULL AS BIGINT)", Types.bigint(21), true);
        } else if (text != null && beside.isNumber() && text.matches("-?\\d{1,18}(\\.\\d{1,18})?")) {
            BigDecimal number = new BigDecimal(text);
            return converted(
                    number.scale() == 0 ? Literals.integer(number.longValue()) : Literals.decimal(number),
                    beside,
                    arithmetic);
        } else if (text != null && beside.isNumber() && text.matches("(?s)\\p{L}.*")) {
            return arithmetic ? Numbers.toDouble(parameter) : parameter;
        } else if (text != null && beside.hasDate()) {
            TemporalText.Parsed date = TemporalText.requireDateTime(text);
            return date.hasTime() ? date.asDateTime().withType(new ColumnType.DateTime(6)) : date.asDate();
        } else if (text != null && beside == Kind.TIME) {
            return TemporalText.requireTime(text).asTime().withType(new ColumnType.Time(6));
        } else if (beside.isNumber() && parameter.kind().isNumber()) {
            return beside.isInteger() && parameter.kind() == Kind.INT ? parameter : widest(parameter);
        } else if (beside.isNumber()
                || (beside.isTemporal()
                        && parameter.kind() != Kind.NULL
                        && !parameter.kind().isTemporal())) {
            throw QueryException.notSupported("a " + parameter.kind() + " parameter beside a " + beside + " value");
        }
        return parameter;
    }

    static Expr widest(Expr number) {
        String sql =
                number.kind() == Kind.INT ? Sql.cast(number, "DECIMAL(" + number.precision() + ",0)") : number.sql();
        Expr own = Expr.of(sql, Types.decimal(number.precision(), number.scale()), true);
        return Decimals.padded(own, Types.decimal(Types.MAX_PRECISION, Types.MAX_SCALE))
                .withShown(Sql.cast(own, "VARCHAR"));
    }
}
