package dev.sideduck.proxy.http;

import dev.sideduck.protocol.http.Exchange;
import dev.sideduck.proxy.auth.User;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Objects;

/** A small file in the jar. */
record Asset(String name, String mediaType) implements Endpoint {
    private static final String POLICY =
            "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

    @Override
    public void answer(Exchange exchange, User user) {
        try (InputStream in = Objects.requireNonNull(Asset.class.getResourceAsStream(name))) {
            exchange.headers().set(HttpHeaderNames.CONTENT_SECURITY_POLICY, POLICY);
            exchange.send(HttpResponseStatus.OK, mediaType, in.readAllBytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
