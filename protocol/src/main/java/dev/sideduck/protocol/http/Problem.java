package dev.sideduck.protocol.http;

import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.Map;

/** A failed request, sent as {@code application/problem+json}. */
public final class Problem extends RuntimeException {
    public static final String MEDIA_TYPE = "application/problem+json";
    private static final long serialVersionUID = 1;

    private final int status;
    private final transient JsonStreams.Fields extensions;
    private final transient Map<String, String> headers;

    public Problem(HttpResponseStatus status, String detail) {
        this(status, detail, Map.of(), json -> {});
    }

    public Problem(
            HttpResponseStatus status, String detail, Map<String, String> headers, JsonStreams.Fields extensions) {
        super(detail, null, false, false);
        this.status = status.code();
        this.headers = headers;
        this.extensions = extensions;
    }

    public static Problem badRequest(String detail) {
        return new Problem(HttpResponseStatus.BAD_REQUEST, detail);
    }

    public HttpResponseStatus status() {
        return HttpResponseStatus.valueOf(status);
    }

    Map<String, String> headers() {
        return headers;
    }

    public JsonStreams.Fields fields() {
        return json -> {
            json.writeStringField("type", "about:blank");
            json.writeStringField("title", status().reasonPhrase());
            json.writeNumberField("status", status);
            json.writeStringField("detail", getMessage());
            extensions.write(json);
        };
    }
}
