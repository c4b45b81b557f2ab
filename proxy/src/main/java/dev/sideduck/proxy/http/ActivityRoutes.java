package dev.sideduck.proxy.http;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import dev.sideduck.protocol.http.Exchange;
import dev.sideduck.protocol.http.JsonStreams;
import dev.sideduck.protocol.http.Problem;
import dev.sideduck.protocol.http.Routes;
import dev.sideduck.proxy.activity.Activity;
import dev.sideduck.proxy.activity.RunningStatement;
import dev.sideduck.proxy.activity.ShapeKey;
import dev.sideduck.proxy.activity.ShapeTotals;
import dev.sideduck.proxy.auth.User;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Executor;

/** Lists statement shapes and running statements, and cancels those. */
record ActivityRoutes(Activity activity) {
    private static final int DEFAULT_LIMIT = 100;

    void addTo(Routes<Endpoint> routes, Executor workers) {
        routes.add(HttpMethod.GET, "/v1/queries", new BlockingEndpoint(workers, this::list))
                .add(HttpMethod.POST, "/v1/queries/cancel", new BlockingEndpoint(workers, this::cancel));
    }

    private JsonStreams.Fields list(Exchange exchange, User user) {
        long limit = JsonBody.numberParameter(exchange, "limit").orElse(DEFAULT_LIMIT);
        List<RunningStatement> running = activity.running(user);
        List<ShapeTotals> shapes = activity.shapes(user);
        return json -> {
            json.writeArrayFieldStart("running");
            for (RunningStatement statement : running) {
                write(statement, json);
            }
            json.writeEndArray();
            json.writeArrayFieldStart("shapes");
            for (ShapeTotals totals : shapes.subList(0, (int) Math.min(limit, shapes.size()))) {
                write(totals, json);
            }
            json.writeEndArray();
            json.writeNumberField("shape_count", shapes.size());
        };
    }

    private static void write(RunningStatement statement, JsonGenerator json) throws IOException {
        json.writeStartObject();
        json.writeNumberField("id", statement.id());
        write(statement.key(), json);
        json.writeStringField("port", statement.overHttp() ? "http" : "mysql");
        json.writeStringField("route", StatusJson.word(statement.route()));
        JsonStreams.writeSeconds(json, "seconds", statement.seconds());
        json.writeEndObject();
    }

    private static void write(ShapeTotals totals, JsonGenerator json) throws IOException {
        json.writeStartObject();
        write(totals.key(), json);
        json.writeNumberField("calls", totals.calls());
        json.writeNumberField("errors", totals.errors());
        json.writeNumberField("forwarded", totals.forwarded());
        json.writeNumberField("rows", totals.rows());
        json.writeNumberField("cache_hits", totals.cacheHits());
        JsonStreams.writeSeconds(json, "total_seconds", totals.seconds());
        JsonStreams.writeSeconds(json, "p99_seconds", totals.p99Seconds());
        json.writeStringField("route", StatusJson.word(totals.route()));
        json.writeStringField("reason", totals.reason());
        json.writeStringField("detail", totals.detail());
        json.writeEndObject();
    }

    private static void write(ShapeKey key, JsonGenerator json) throws IOException {
        json.writeStringField("shape_id", key.shape().id());
        json.writeStringField("shape", key.shape().text());
        json.writeStringField("user", key.user().name());
        json.writeStringField("database", key.database());
        json.writeStringField("dialect", StatusJson.word(key.dialect()));
    }

    private JsonStreams.Fields cancel(Exchange exchange, User user) {
        JsonNode id = JsonBody.of(exchange, "id").path("id");
        if (!id.isIntegralNumber() || !id.canConvertToLong()) {
            throw Problem.badRequest("\"id\" must be the number of a running query, from GET /v1/queries");
        } else if (!activity.cancel(user, id.asLong())) {
            throw new Problem(HttpResponseStatus.NOT_FOUND, "No query " + id + " of yours is running");
        }
        return json -> json.writeNumberField("id", id.asLong());
    }
}
