package dev.sideduck.proxy.http;

import dev.sideduck.protocol.http.Exchange;
import dev.sideduck.protocol.http.Problem;
import dev.sideduck.proxy.auth.User;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.concurrent.Executor;

/** A {@link BlockingEndpoint} for administrators. */
record AdminEndpoint(Executor workers, BlockingEndpoint.Action action) implements Endpoint {
    static void requireAdministrator(User user) {
        if (!user.administrator()) {
            throw new Problem(
                    HttpResponseStatus.FORBIDDEN, "Only an administrator may do this, and '" + user + "' is none");
        }
    }

    @Override
    public void answer(Exchange exchange, User user) {
        requireAdministrator(user);
        new BlockingEndpoint(workers, action).answer(exchange, user);
    }
}
