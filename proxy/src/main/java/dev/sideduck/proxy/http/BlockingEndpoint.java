package dev.sideduck.proxy.http;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.protocol.http.Exchange;
import dev.sideduck.protocol.http.JsonStreams;
import dev.sideduck.protocol.http.Problem;
import dev.sideduck.proxy.auth.User;
import dev.sideduck.proxy.query.execution.Failures;
import dev.sideduck.replicator.SetupException;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.concurrent.Executor;

/** A route whose work blocks, and so runs on {@code workers}. */
record BlockingEndpoint(Executor workers, Action action) implements Endpoint {
    /** Does the work and gives the answer. It may throw a {@link Problem} or a {@link SetupException}. */
    interface Action {
        JsonStreams.Fields run(Exchange exchange, User user);
    }

    @Override
    public void answer(Exchange exchange, User user) {
        try {
            workers.execute(() -> run(exchange, user));
        } catch (QueryException e) {
            throw Problems.of(e);
        }
    }

    private void run(Exchange exchange, User user) {
        try {
            exchange.send(action.run(exchange, user));
        } catch (Problem problem) {
            exchange.send(problem);
        } catch (SetupException e) {
            exchange.send(new Problem(HttpResponseStatus.CONFLICT, String.valueOf(e.getMessage())));
        } catch (RuntimeException e) {
            exchange.send(Problems.of(Failures.of(e)));
        }
    }
}
