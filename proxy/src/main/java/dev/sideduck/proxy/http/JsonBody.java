package dev.sideduck.proxy.http;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sideduck.protocol.http.Exchange;
import dev.sideduck.protocol.http.JsonStreams;
import dev.sideduck.protocol.http.Problem;
import java.io.IOException;
import java.util.List;
import java.util.OptionalLong;

/** Reads the small JSON object, or the query string, that a control takes. */
final class JsonBody {
    private static final ObjectMapper JSON =
            new ObjectMapper(JsonStreams.FACTORY.copy()).enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    private JsonBody() {}

    /** The whole number in a query string that may hold nothing else. */
    static OptionalLong numberParameter(Exchange exchange, String name) {
        String[] uri = exchange.request().uri().split("\\?", 2);
        if (uri.length == 1) {
            return OptionalLong.empty();
        } else if (!uri[1].matches(name + "=\\d{1,18}")) {
            throw Problem.badRequest("The only query string that this takes is " + name + "=N, with a whole number");
        }
        return OptionalLong.of(Long.parseLong(uri[1].substring(name.length() + 1)));
    }

    /** An empty body counts as an empty object. A misspelt field or a query string is refused, never ignored. */
    static JsonNode of(Exchange exchange, String... fields) {
        Problem wrong = Problem.badRequest("This takes no query string, and "
                + (fields.length == 0
                        ? "no fields"
                        : "a JSON object with no fields but: " + String.join(", ", fields)));
        try {
            JsonNode body = JSON.readTree(exchange.body());
            boolean known =
                    body.properties().stream().allMatch(field -> List.of(fields).contains(field.getKey()));
            if (!known
                    || !(body.isObject() || body.isMissingNode())
                    || exchange.request().uri().contains("?")) {
                throw wrong;
            }
            return body;
        } catch (IOException e) {
            throw wrong;
        }
    }
}
