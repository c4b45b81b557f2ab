package dev.sideduck.proxy.http;

import dev.sideduck.protocol.http.Credentials;
import dev.sideduck.protocol.http.Exchange;
import dev.sideduck.protocol.http.HttpService;
import dev.sideduck.protocol.http.Problem;
import dev.sideduck.protocol.http.Routes;
import dev.sideduck.protocol.http.SameOrigin;
import dev.sideduck.proxy.auth.User;
import dev.sideduck.proxy.auth.Users;
import dev.sideduck.proxy.config.Config;
import dev.sideduck.proxy.engine.Engine;
import dev.sideduck.proxy.log.RecentLog;
import dev.sideduck.proxy.query.QueryService;
import dev.sideduck.replicator.service.Replicator;
import dev.sideduck.replicator.verify.Verifier;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The routes of the HTTP port, all of them behind the log-in. */
public final class HttpApi implements HttpService, AutoCloseable {
    private final Routes<Endpoint> routes = new Routes<>();
    private final Users users;
    private final boolean loopbackNamesOnly;
    private final EventStream events;

    public HttpApi(Config config, Replicator replica, Engine engine, Verifier verifier, RecentLog log) {
        this.users = config.users();
        // With TLS, the certificate vouches for the name.
        this.loopbackNamesOnly = config.listeners().http().getAddress().isLoopbackAddress()
                && config.listeners().certificate() == null;
        QueryService queries = engine.queries();
        QueryRequests requests =
                new QueryRequests(replica, engine, config.replicator().source().database());
        this.events = new EventStream(replica, log, engine.forwardedReads());
        routes.add(HttpMethod.POST, "/v1/query", new QueryEndpoint(requests, queries))
                .add(
                        HttpMethod.GET,
                        "/v1/status",
                        (exchange, user) -> exchange.send(StatusJson.of(
                                replica.status(), user, engine.forwardedReads().notices(user))))
                .add(HttpMethod.GET, "/v1/events", events)
                .add(HttpMethod.GET, "/v1/history", events::answerHistory)
                .add(HttpMethod.GET, BackupEndpoint.PATH, new BackupEndpoint(replica))
                .add(HttpMethod.GET, "/v1/openapi.yaml", new Asset("openapi.yaml", "application/yaml"));
        StatusPage.addTo(routes);
        new ActivityRoutes(engine.activity()).addTo(routes, queries.workers());
        new ControlRoutes(replica).addTo(routes, queries.workers());
        new VerifyRoutes(replica, verifier).addTo(routes, queries.workers());
    }

    @Override
    public Consumer<Exchange> accept(HttpRequest head) {
        if (loopbackNamesOnly) {
            SameOrigin.requireLoopbackHost(head);
        }
        SameOrigin.require(head);
        User user = Credentials.of(head)
                .flatMap(given -> users.logIn(given.user(), given.password()))
                .orElseThrow(() -> new Problem(
                        HttpResponseStatus.UNAUTHORIZED,
                        "Log in with HTTP Basic, as one of Sideduck's users or, if none is set, as the source's user",
                        Map.of("www-authenticate", "Basic realm=\"Sideduck\", charset=\"UTF-8\""),
                        json -> {}));
        Endpoint endpoint = routes.find(head);
        return exchange -> endpoint.answer(exchange, user);
    }

    /** Each as {@code GET /path}. */
    public List<String> routes() {
        return routes.list();
    }

    @Override
    public void close() {
        events.close();
    }
}
