package dev.sideduck.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/** An HTTP client for one loopback port. Headers are given as name, value, name, value. */
public final class Http {
    private static final HttpClient CLIENT = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();
    private static final JsonMapper JSON = JsonMapper.builder()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .build();

    private final int port;
    private final List<String> standingHeaders;

    public Http(int port) {
        this(port, List.of());
    }

    private Http(int port, List<String> standingHeaders) {
        this.port = port;
        this.standingHeaders = standingHeaders;
    }

    /** A client for the same port that logs in. */
    public Http as(String user, String password) {
        return new Http(port, List.of("Authorization", basic(user, password)));
    }

    /** The value of an {@code Authorization} header. */
    public static String basic(String user, String password) {
        return "Basic " + Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8));
    }

    public HttpResponse<String> get(String path, String... headers) {
        return send(request(path, headers).build(), BodyHandlers.ofString());
    }

    /** Posts a string as it is, and anything else as JSON. */
    public HttpResponse<String> post(String path, Object body, String... headers) {
        return send(postRequest(path, body, headers), BodyHandlers.ofString());
    }

    public HttpRequest postRequest(String path, Object body, String... headers) {
        String text =
                body instanceof String string ? string : JSON.valueToTree(body).toString();
        List<String> all = new ArrayList<>(List.of("Content-Type", "application/json"));
        all.addAll(List.of(headers));
        return request(path, all.toArray(String[]::new))
                .POST(BodyPublishers.ofString(text))
                .build();
    }

    public HttpRequest.Builder request(String path, String... headers) {
        HttpRequest.Builder request = HttpRequest.newBuilder(
                        URI.create("http://" + FreePorts.LOOPBACK + ":" + port + path))
                .timeout(Await.PATIENCE);
        List<String> all = new ArrayList<>(standingHeaders);
        all.addAll(List.of(headers));
        for (int i = 0; i < all.size(); i += 2) {
            request.setHeader(all.get(i), all.get(i + 1));
        }
        return request;
    }

    public static <T> HttpResponse<T> send(HttpRequest request, HttpResponse.BodyHandler<T> handler) {
        try {
            return CLIENT.send(request, handler);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    /** Whether the port is open and answers the path with 200. */
    public boolean isOk(String path) {
        try {
            return get(path).statusCode() == 200;
        } catch (UncheckedIOException notListening) {
            return false;
        }
    }

    /** The JSON body of a response that has to be a success. No digit of a decimal is lost. */
    public static JsonNode okJson(HttpResponse<String> response) {
        if (response.statusCode() != 200) {
            throw new AssertionError(response.uri() + " answered " + response.statusCode() + ": " + response.body());
        }
        return json(response.body());
    }

    public static JsonNode json(String text) {
        try {
            return JSON.readTree(text);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }
}
