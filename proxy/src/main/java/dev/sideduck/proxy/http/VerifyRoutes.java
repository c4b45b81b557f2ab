package dev.sideduck.proxy.http;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.protocol.http.Exchange;
import dev.sideduck.protocol.http.JsonStreams;
import dev.sideduck.protocol.http.Problem;
import dev.sideduck.protocol.http.Routes;
import dev.sideduck.proxy.auth.User;
import dev.sideduck.replicator.lake.Lake;
import dev.sideduck.replicator.service.Replicator;
import dev.sideduck.replicator.verify.TableResult;
import dev.sideduck.replicator.verify.Verification;
import dev.sideduck.replicator.verify.Verifier;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.Executor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts, shows and cancels verifications, for administrators. */
record VerifyRoutes(Replicator replica, Verifier verifier) {
    private static final Logger LOG = LoggerFactory.getLogger(VerifyRoutes.class);
    private static final String TABLES = "tables";
    private static final String REPAIR = "repair";
    private static final String THROTTLED = "throttled";

    void addTo(Routes<Endpoint> routes, Executor workers) {
        routes.add(HttpMethod.GET, "/v1/verify", new AdminEndpoint(workers, (exchange, user) -> show(exchange)))
                .add(HttpMethod.POST, "/v1/verify", new AdminEndpoint(workers, this::start))
                .add(HttpMethod.POST, "/v1/verify/lake", this::compareLake)
                .add(HttpMethod.POST, "/v1/verify/cancel", new AdminEndpoint(workers, this::cancel));
    }

    private JsonStreams.Fields start(Exchange exchange, User user) {
        JsonNode body = JsonBody.of(exchange, TABLES, REPAIR, THROTTLED);
        Verification.Request request = new Verification.Request(
                tables(body.path(TABLES)), flag(body, REPAIR, false), flag(body, THROTTLED, true));
        Verification run = verifier.submit(request)
                .orElseThrow(() -> new Problem(
                        HttpResponseStatus.CONFLICT,
                        "Too many verifications are waiting. Let them end, or cancel them"));
        LOG.info("{} asked for verification {}{}", user, run.id(), request.repair() ? ", with repair" : "");
        return fields(run);
    }

    /** Answers when it is done, and holds no thread until then. */
    private void compareLake(Exchange exchange, User user) {
        AdminEndpoint.requireAdministrator(user);
        JsonNode body = JsonBody.of(exchange, TABLES, REPAIR);
        boolean repair = flag(body, REPAIR, false);
        Lake lake = replica.lake()
                .orElseThrow(() -> new Problem(HttpResponseStatus.CONFLICT, "No lake is set; see --lake"));
        Set<TableName> tables = Set.copyOf(tables(body.path(TABLES)));
        LOG.info("{} asked for a verification of the lake{}", user, repair ? ", with repair" : "");
        var unused = lake.verify(tables::contains, repair).whenComplete((results, failure) -> {
            if (failure == null) {
                exchange.send(LakeJson.of(results, repair));
            } else {
                exchange.send(
                        new Problem(HttpResponseStatus.SERVICE_UNAVAILABLE, "The verification broke off; try again"));
            }
        });
    }

    private static boolean flag(JsonNode body, String name, boolean fallback) {
        if (body.has(name) && !body.get(name).isBoolean()) {
            throw Problem.badRequest("\"" + name + "\" must be true or false");
        }
        return body.path(name).asBoolean(fallback);
    }

    private List<TableName> tables(JsonNode names) {
        NamedTables tables = NamedTables.of(replica.status());
        if (tables.known().isEmpty()) {
            throw new Problem(HttpResponseStatus.CONFLICT, "No table is replicated yet; `sideduck status` says why");
        }
        return names.isMissingNode() ? tables.known() : tables.in(names, false);
    }

    private JsonStreams.Fields show(Exchange exchange) {
        OptionalLong id = JsonBody.numberParameter(exchange, "id");
        if (id.isEmpty()) {
            return current();
        }
        return fields(verifier.find(id.getAsLong())
                .orElseThrow(() -> new Problem(
                        HttpResponseStatus.NOT_FOUND,
                        "No such verification. Only the last few since Sideduck started are kept")));
    }

    private JsonStreams.Fields cancel(Exchange exchange, User user) {
        JsonBody.of(exchange);
        LOG.info("{} cancelled verification", user);
        verifier.cancel();
        return current();
    }

    private JsonStreams.Fields current() {
        return verifier.current().map(VerifyRoutes::fields).orElse(json -> json.writeStringField("state", "none"));
    }

    private static JsonStreams.Fields fields(Verification run) {
        Verification.Progress progress = run.progress();
        return json -> {
            json.writeNumberField("id", run.id());
            json.writeStringField("state", StatusJson.word(progress.state()));
            json.writeBooleanField(REPAIR, run.request().repair());
            json.writeStringField("started", Objects.toString(progress.started(), null));
            json.writeStringField("finished", Objects.toString(progress.finished(), null));
            json.writeNumberField("rows_read", progress.rowsRead());
            json.writeNumberField(
                    "tables_total",
                    Math.max(run.request().tables().size(), progress.results().size()));
            json.writeArrayFieldStart(TABLES);
            for (TableResult result : progress.results()) {
                write(result, json);
            }
            json.writeEndArray();
        };
    }

    private static void write(TableResult result, JsonGenerator json) throws IOException {
        json.writeStartObject();
        json.writeStringField("name", result.table().toString());
        json.writeStringField("outcome", StatusJson.word(result.outcome()));
        json.writeNumberField("rows", result.rows());
        json.writeNumberField("missing", result.differences().missing());
        json.writeNumberField("extra", result.differences().extra());
        json.writeNumberField("changed", result.differences().changed());
        json.writeNumberField("changing", result.changingRows());
        json.writeArrayFieldStart("keys");
        for (String key : result.differences().keys()) {
            json.writeString(key);
        }
        json.writeEndArray();
        json.writeStringField("note", result.note());
        json.writeEndObject();
    }
}
