package dev.sideduck.protocol.http;

import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Finds what answers a method and a path. HEAD is answered as GET. */
public final class Routes<T> {
    private final Map<String, Map<String, T>> byPath = new LinkedHashMap<>();

    public Routes<T> add(HttpMethod method, String path, T target) {
        byPath.computeIfAbsent(path, unused -> new LinkedHashMap<>()).put(method.name(), target);
        return this;
    }

    public T find(HttpRequest request) {
        String path = request.uri().split("\\?", 2)[0];
        Map<String, T> methods = byPath.get(path);
        if (methods == null) {
            throw new Problem(
                    HttpResponseStatus.NOT_FOUND, "No such path; this port has " + String.join(", ", byPath.keySet()));
        }
        HttpMethod method = request.method().equals(HttpMethod.HEAD) ? HttpMethod.GET : request.method();
        T target = methods.get(method.name());
        if (target == null) {
            String allowed = String.join(", ", methods.keySet());
            throw new Problem(
                    HttpResponseStatus.METHOD_NOT_ALLOWED,
                    path + " takes " + allowed,
                    Map.of("allow", allowed),
                    json -> {});
        }
        return target;
    }

    /** Each as {@code GET /path}. */
    public List<String> list() {
        return byPath.entrySet().stream()
                .flatMap(path -> path.getValue().keySet().stream().map(method -> method + " " + path.getKey()))
                .toList();
    }
}
