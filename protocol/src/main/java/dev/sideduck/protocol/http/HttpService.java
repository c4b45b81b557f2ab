package dev.sideduck.protocol.http;

import io.netty.handler.codec.http.HttpRequest;
import java.util.function.Consumer;

/** What an HTTP port serves. It is called on the event loop. */
@FunctionalInterface
public interface HttpService {
    /**
     * Sees a request before its body is read, and returns what answers it once the body is in. Either step may throw a
     * {@link Problem}; thrown here, it keeps the body out of memory.
     */
    Consumer<Exchange> accept(HttpRequest head);
}
