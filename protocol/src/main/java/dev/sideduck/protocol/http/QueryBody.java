package dev.sideduck.protocol.http;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The body of {@code POST /v1/query}.
 *
 * @param params each is null, a Boolean, a BigInteger, a BigDecimal, a Double, a String or a byte[]
 */
public record QueryBody(
        String sql,
        List<@Nullable Object> params,
        @Nullable String database,
        @Nullable String dialect,
        boolean fresh,
        @Nullable Duration maxLag,
        @Nullable Duration timeout,
        boolean mixed,
        boolean ownWrites) {
    private static final int MOST_PARAMS = 65535;
    private static final String EXAMPLE = "such as {\"sql\": \"SELECT 1\"}";

    /** Throws a {@link Problem} that says what is wrong. */
    public static QueryBody parse(byte[] body) {
        try (JsonParser json = JsonStreams.FACTORY.createParser(body)) {
            if (json.nextToken() != JsonToken.START_OBJECT) {
                throw Problem.badRequest("The body must be a JSON object, " + EXAMPLE);
            }
            QueryBody query = fields(json);
            if (json.nextToken() != null) {
                throw Problem.badRequest("The body must be one JSON object, with nothing after it");
            }
            return query;
        } catch (JsonProcessingException e) {
            JsonLocation at = e.getLocation();
            throw Problem.badRequest("The body must be JSON, " + EXAMPLE + ". " + e.getOriginalMessage()
                    + (at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr()));
        } catch (IOException e) {
            throw Problem.badRequest("The body must be JSON in UTF-8, " + EXAMPLE);
        }
    }

    private static QueryBody fields(JsonParser json) throws IOException {
        String sql = null;
        List<@Nullable Object> params = List.of();
        String database = null;
        String dialect = null;
        boolean fresh = false;
        boolean mixed = false;
        boolean ownWrites = true;
        Duration maxLag = null;
        Duration timeout = null;
        for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
            boolean absent = json.nextToken() == JsonToken.VALUE_NULL;
            switch (name) {
                case "sql" -> sql = absent ? null : text(json);
                case "params" -> params = absent ? List.of() : params(json);
                case "database" -> database = absent ? null : text(json);
                case "dialect" -> dialect = absent ? null : text(json);
                case "fresh" -> fresh = !absent && flag(json);
                case "mixed" -> mixed = !absent && flag(json);
                case "own_writes" -> ownWrites = absent || flag(json);
                case "max_lag" -> maxLag = absent ? null : duration(json);
                case "timeout" -> timeout = absent ? null : duration(json);
                default ->
                    throw Problem.badRequest(
                            "Unknown field \"" + name
                                    + "\"; the fields are sql, params, database, dialect, fresh, mixed, own_writes, max_lag and timeout");
            }
        }
        if (sql == null || sql.isBlank()) {
            throw Problem.badRequest("The field \"sql\" is required, " + EXAMPLE);
        }
        if (timeout != null && timeout.isZero()) {
            throw Problem.badRequest("\"timeout\" must be above zero; leave it out for the server's limit");
        }
        return new QueryBody(sql, params, database, dialect, fresh, maxLag, timeout, mixed, ownWrites);
    }

    private static Problem expected(JsonParser json, String what) throws IOException {
        return Problem.badRequest("\"" + json.currentName() + "\" must be " + what);
    }

    private static String text(JsonParser json) throws IOException {
        if (!json.hasToken(JsonToken.VALUE_STRING)) {
            throw expected(json, "a string");
        }
        return wellFormed(json.getText());
    }

    /** Half of a surrogate pair would reach DuckDB as a question mark. */
    private static String wellFormed(String text) {
        for (int i = 0; i < text.length(); i += Character.charCount(text.codePointAt(i))) {
            if (Character.getType(text.codePointAt(i)) == Character.SURROGATE) {
                throw Problem.badRequest("A string holds half of a surrogate pair, which is no character");
            }
        }
        return text;
    }

    private static boolean flag(JsonParser json) throws IOException {
        if (!json.currentToken().isBoolean()) {
            throw expected(json, "true or false");
        }
        return json.getBooleanValue();
    }

    private static Duration duration(JsonParser json) throws IOException {
        Problem wrong = expected(json, "a number of seconds, or a string such as \"500ms\" or \"5m\"");
        String text = json.currentToken().isNumeric() && json.getDoubleValue() >= 0
                ? JsonStreams.seconds(Math.min(json.getDoubleValue(), 1e9))
                : json.getText();
        return Durations.parse(text).orElseThrow(() -> wrong);
    }

    private static List<@Nullable Object> params(JsonParser json) throws IOException {
        if (!json.isExpectedStartArrayToken()) {
            throw expected(json, "an array, with one value for each ?");
        }
        List<@Nullable Object> params = new ArrayList<>();
        while (json.nextToken() != JsonToken.END_ARRAY) {
            if (params.size() == MOST_PARAMS) {
                throw Problem.badRequest("A query may have at most " + MOST_PARAMS + " parameters");
            }
            params.add(param(json));
        }
        return params;
    }

    private static @Nullable Object param(JsonParser json) throws IOException {
        return switch (json.currentToken()) {
            case VALUE_NULL -> null;
            case VALUE_TRUE, VALUE_FALSE -> json.getBooleanValue();
            case VALUE_NUMBER_INT -> json.getBigIntegerValue();
            case VALUE_NUMBER_FLOAT -> fraction(json);
            case VALUE_STRING -> wellFormed(json.getText());
            default -> bytes(json);
        };
    }

    /** As in SQL, a number with an exponent is approximate, and one without is exact. */
    private static Object fraction(JsonParser json) throws IOException {
        if (json.getText().indexOf('e') < 0 && json.getText().indexOf('E') < 0) {
            return json.getDecimalValue();
        }
        if (!Double.isFinite(json.getDoubleValue())) {
            throw Problem.badRequest("The parameter " + json.getText() + " is too large for a DOUBLE");
        }
        return json.getDoubleValue();
    }

    private static byte[] bytes(JsonParser json) throws IOException {
        Problem wrong = Problem.badRequest(
                "A parameter must be null, a boolean, a number, a string, or {\"base64\": \"...\"} for bytes");
        String encoded = json.isExpectedStartObjectToken() && "base64".equals(json.nextFieldName())
                ? json.nextTextValue()
                : null;
        if (encoded == null || json.nextToken() != JsonToken.END_OBJECT) {
            throw wrong;
        }
        try {
            return Base64.getDecoder().decode(encoded);
        } catch (IllegalArgumentException e) {
            throw wrong;
        }
    }
}
