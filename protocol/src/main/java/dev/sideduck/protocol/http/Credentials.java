package dev.sideduck.protocol.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpRequest;
import java.util.Base64;
import java.util.Optional;

/** A Basic log-in. */
public record Credentials(String user, String password) {
    private static final String SCHEME = "Basic ";

    /** Empty if the request has none, or a malformed one. */
    public static Optional<Credentials> of(HttpRequest request) {
        String header = request.headers().get(HttpHeaderNames.AUTHORIZATION, "");
        if (!header.regionMatches(true, 0, SCHEME, 0, SCHEME.length())) {
            return Optional.empty();
        }
        try {
            byte[] decoded =
                    Base64.getDecoder().decode(header.substring(SCHEME.length()).strip());
            String[] pair = new String(decoded, UTF_8).split(":", 2);
            return pair.length == 2 ? Optional.of(new Credentials(pair[0], pair[1])) : Optional.empty();
        } catch (IllegalArgumentException notBase64) {
            return Optional.empty();
        }
    }

    /** The value of an Authorization header. */
    public String header() {
        return SCHEME + Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8));
    }

    @Override
    public String toString() {
        return user;
    }
}
