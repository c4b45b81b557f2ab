package dev.sideduck.proxy.mysql;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.protocol.mysql.FieldType;
import dev.sideduck.protocol.mysql.Parameter;
import dev.sideduck.proxy.result.ClientCharset;
import dev.sideduck.proxy.sql.Value;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;

/** Turns the parameters of an execution into the translator's values. */
final class ParameterValues {
    private ParameterValues() {}

    static List<Value> of(List<Parameter> parameters, ClientCharset charset) {
        try {
            return parameters.stream().map(parameter -> of(parameter, charset)).toList();
        } catch (IllegalArgumentException e) {
            throw new QueryException(ErrorCode.WRONG_ARGUMENTS, "Incorrect arguments to EXECUTE: " + e.getMessage(), e);
        }
    }

    private static Value of(Parameter parameter, ClientCharset charset) {
        Object value = parameter.value(bytes -> {
            // Some drivers give bytes the type of text.
            String text = charset.decode(bytes);
            return charset.isExact(text, bytes) ? text : bytes;
        });
        if (value instanceof Long number) {
            return new Value.Int(BigInteger.valueOf(number), parameter.unsigned());
        } else if (value instanceof BigInteger number) {
            return new Value.Int(number, true);
        } else if (value instanceof BigDecimal number) {
            return new Value.Decimal(number.scale() < 0 ? number.setScale(0) : number);
        } else if (value instanceof Double number) {
            if (!Double.isFinite(number)) {
                throw new IllegalArgumentException("a DOUBLE parameter is " + number);
            }
            return new Value.Real(number);
        } else if (value instanceof String text) {
            return Value.of(text);
        } else if (value instanceof byte[] bytes) {
            return Value.of(bytes);
        } else if (value instanceof Parameter.Temporal temporal) {
            return temporal.type() == FieldType.DATE
                    ? new Value.Date(temporal.text())
                    : temporal.type() == FieldType.TIME
                            ? new Value.Time(temporal.text())
                            : new Value.DateTime(temporal.text());
        }
        return Value.NULL;
    }
}
