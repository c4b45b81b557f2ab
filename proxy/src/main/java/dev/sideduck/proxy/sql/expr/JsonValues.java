package dev.sideduck.proxy.sql.expr;

import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.DOUBLE;
import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.VARCHAR;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.replicator.types.DoubleText;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Compares JSON values as MySQL does: first by type, then by value. */
final class JsonValues {
    static final JavaFunction TO_DOUBLE = JavaFunction.of("json_to_double", DOUBLE, List.of(VARCHAR), in -> {
        JsonNode value = parse(in.text(0));
        return value.isTextual() ? NumberText.real(value.textValue()) : value.asDouble();
    });
    static final JavaFunction EQUALITY_KEY =
            JavaFunction.of("json_key", VARCHAR, List.of(VARCHAR), in -> key(parse(in.text(0))));
    static final JavaFunction ORDER_KEY = JavaFunction.of("json_order_key", VARCHAR, List.of(VARCHAR), in -> {
        JsonNode value = parse(in.text(0));
        if (value.isContainerNode()) {
            throw QueryException.notSupported("ordering JSON arrays and objects");
        }
        return key(value);
    });

    private static final ObjectMapper JSON = new ObjectMapper();
    private static final int EXPONENT_BIAS = 5000;

    private JsonValues() {}

    /** The key of JSON, or of the JSON scalar that a SQL value stands for in a comparison. */
    static String key(Expr value, boolean ordered) {
        Quirk.TRUTH_TO_JSON.refuseIn(value, "comparing JSON with STRCMP");
        JavaFunction key = ordered ? ORDER_KEY : EQUALITY_KEY;
        return switch (value.kind()) {
            case NULL -> value.sql();
            case JSON, BOOL, DOUBLE, INT -> key.call(Sql.cast(value, "VARCHAR"));
            case DECIMAL -> key.call(Sql.cast(Sql.cast(value, Decimals.widest(value.scale())), "VARCHAR"));
            case TEXT -> Sql.infix("'3'", "||", value);
            default -> throw QueryException.notSupported("comparing JSON with a " + value.kind() + " value");
        };
    }

    private static String key(JsonNode value) {
        if (value.isNull()) {
            return "1";
        } else if (value.isNumber()) {
            return "2"
                    + numberKey(new BigDecimal(value.isDouble() ? DoubleText.of(value.doubleValue()) : value.asText()));
        } else if (value.isTextual()) {
            return "3" + value.textValue();
        } else if (value.isBoolean()) {
            return "6" + value.asInt();
        }
        StringBuilder key = new StringBuilder(value.isObject() ? "4" : "5");
        if (value.isObject()) {
            Map<String, JsonNode> members = new TreeMap<>();
            value.properties().forEach(member -> members.put(member.getKey(), member.getValue()));
            members.forEach((name, member) -> key.append(delimited(name)).append(delimited(key(member))));
        } else {
            value.forEach(element -> key.append(delimited(key(element))));
        }
        return key.toString();
    }

    private static String delimited(String text) {
        return text.length() + ":" + text;
    }

    /** Text that sorts as the numbers do: sign, exponent, digits, the last two complemented below zero. */
    private static String numberKey(BigDecimal number) {
        if (number.signum() == 0) {
            return "1";
        }
        BigDecimal size = number.abs().stripTrailingZeros();
        String digits = Integer.toString(EXPONENT_BIAS + size.precision() - size.scale()) + size.unscaledValue();
        if (number.signum() > 0) {
            return "2" + digits;
        }
        StringBuilder key = new StringBuilder("0");
        digits.chars().forEach(digit -> key.append((char) ('9' - digit + '0')));
        return key.append('~').toString();
    }

    private static JsonNode parse(String text) {
        try {
            return JSON.readTree(text);
        } catch (JsonProcessingException e) {
            throw QueryException.notSupported("comparing this JSON value");
        }
    }
}
