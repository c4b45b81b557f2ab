package dev.sideduck.proxy.http;

import dev.sideduck.protocol.http.Routes;
import io.netty.handler.codec.http.HttpMethod;
import java.util.List;

/** The files of the status page. */
final class StatusPage {
    private static final List<String> SCRIPTS = List.of(
            "api",
            "chart",
            "control",
            "dom",
            "drift",
            "format",
            "lake",
            "list",
            "log",
            "main",
            "overview",
            "query",
            "statements",
            "states",
            "tables",
            "verification");

    private StatusPage() {}

    static void addTo(Routes<Endpoint> routes) {
        routes.add(HttpMethod.GET, "/", new Asset("page/index.html", "text/html; charset=utf-8"));
        add(routes, "page.css", "text/css; charset=utf-8");
        add(routes, "icon.svg", "image/svg+xml");
        SCRIPTS.forEach(script -> add(routes, script + ".js", "text/javascript; charset=utf-8"));
    }

    private static void add(Routes<Endpoint> routes, String file, String mediaType) {
        routes.add(HttpMethod.GET, "/page/" + file, new Asset("page/" + file, mediaType));
    }
}
