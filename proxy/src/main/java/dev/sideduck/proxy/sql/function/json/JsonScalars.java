package dev.sideduck.proxy.sql.function.json;

import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.BOOLEAN;
import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.VARCHAR;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.json.Json;
import dev.sideduck.mysql.json.JsonText;
import dev.sideduck.mysql.text.NumberText;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.JavaFunction;
import dev.sideduck.proxy.sql.expr.Sql;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;

/** JSON as SQL numbers. A string counts as the number that it starts with, and null, an array or an object as 0. */
public final class JsonScalars {
    static final JavaFunction NUMBER = JavaFunction.of("json_number", VARCHAR, List.of(VARCHAR, BOOLEAN), in -> {
        Json value = JsonText.read(in.bytes(0));
        if (value instanceof Json.Literal literal && literal.isNumber()) {
            return in.bool(1)
                            && !(NumberText.isPlain(literal.text(), 18)
                                    && literal.text().indexOf('.') < 0)
                    ? rounded(new BigDecimal(literal.text())).toString()
                    : literal.text();
        }
        return value instanceof Json.Text text ? text.value() : in.text(0).equals("true") ? "1" : "0";
    });

    private JsonScalars() {}

    /** Text that a cast reads as MySQL does the JSON. */
    public static String numberText(Expr json, boolean whole) {
        return NUMBER.call(Sql.cast(json, "VARCHAR"), whole);
    }

    /** A half goes to the even side if MySQL holds it as a double, and away from zero if as a decimal. */
    static BigInteger rounded(BigDecimal number) {
        BigInteger away = number.setScale(0, RoundingMode.HALF_UP).toBigInteger();
        if (!away.equals(number.setScale(0, RoundingMode.HALF_EVEN).toBigInteger())
                && JsonText.mayBeDouble(number.toString())) {
            throw QueryException.notSupported("rounding " + number + " from JSON, which may be a DOUBLE or a DECIMAL,");
        }
        return away;
    }
}
