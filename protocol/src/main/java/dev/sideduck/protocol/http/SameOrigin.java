package dev.sideduck.protocol.http;

import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.regex.Pattern;

/** Keeps other sites' pages from using a browser, and the log-in that it remembers, to reach this port. */
public final class SameOrigin {
    private static final Pattern LOOPBACK_HOST =
            Pattern.compile("(localhost|127(\\.\\d{1,3}){3}|\\[::1]|0\\.0\\.0\\.0)(:\\d+)?", Pattern.CASE_INSENSITIVE);

    private SameOrigin() {}

    /** Refuses a request that a page of another origin made. A link to the status page may be followed. */
    public static void require(HttpRequest request) {
        String origin = request.headers().get(HttpHeaderNames.ORIGIN);
        String host = request.headers().get(HttpHeaderNames.HOST, "");
        String site = request.headers().get("sec-fetch-site", "none");
        boolean link = request.method().equals(HttpMethod.GET) && request.uri().equals("/");
        boolean foreignSite = !site.equals("none") && !site.equals("same-origin") && !link;
        boolean foreignOrigin = origin != null
                && !site.equals("same-origin")
                && !origin.equalsIgnoreCase("http://" + host)
                && !origin.equalsIgnoreCase("https://" + host);
        if (foreignSite || foreignOrigin) {
            throw new Problem(HttpResponseStatus.FORBIDDEN, "A page of another origin may not call Sideduck");
        }
    }

    /** Refuses a name that is not loopback's own: a site can point its name at 127.0.0.1 and so become the origin. */
    public static void requireLoopbackHost(HttpRequest request) {
        String host = request.headers().get(HttpHeaderNames.HOST, "localhost");
        if (!LOOPBACK_HOST.matcher(host).matches()) {
            throw new Problem(
                    HttpResponseStatus.FORBIDDEN,
                    "Sideduck listens on loopback, so the Host header must be localhost or 127.0.0.1");
        }
    }
}
