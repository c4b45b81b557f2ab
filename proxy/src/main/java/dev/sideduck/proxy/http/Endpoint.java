package dev.sideduck.proxy.http;

import dev.sideduck.protocol.http.Exchange;
import dev.sideduck.protocol.http.Problem;
import dev.sideduck.proxy.auth.User;

/** Answers one route. It is called on the event loop, and may throw a {@link Problem}. */
@FunctionalInterface
interface Endpoint {
    void answer(Exchange exchange, User user);
}
