package dev.sideduck.proxy.http;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.protocol.http.Exchange;
import dev.sideduck.protocol.http.JsonStreams;
import dev.sideduck.protocol.http.Problem;
import dev.sideduck.protocol.http.Routes;
import dev.sideduck.proxy.auth.User;
import dev.sideduck.proxy.metadata.TypeFacts;
import dev.sideduck.replicator.Drift;
import dev.sideduck.replicator.DriftPolicy;
import dev.sideduck.replicator.service.Replicator;
import io.netty.handler.codec.http.HttpMethod;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Executor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What administrators can do to replication. */
record ControlRoutes(Replicator replicator) {
    private static final Logger LOG = LoggerFactory.getLogger(ControlRoutes.class);
    private static final String TABLES = "tables";
    private static final String DRIFT = "drift";

    void addTo(Routes<Endpoint> routes, Executor workers) {
        routes.add(HttpMethod.POST, "/v1/pause", new AdminEndpoint(workers, this::pause))
                .add(HttpMethod.POST, "/v1/resume", new AdminEndpoint(workers, this::resume))
                .add(HttpMethod.POST, "/v1/resync", new AdminEndpoint(workers, this::resync))
                .add(HttpMethod.GET, "/v1/settings", new AdminEndpoint(workers, (exchange, user) -> settings()))
                .add(HttpMethod.PATCH, "/v1/settings", new AdminEndpoint(workers, this::changeSettings))
                .add(HttpMethod.GET, "/v1/drift", new AdminEndpoint(workers, (exchange, user) -> drifts()));
    }

    private JsonStreams.Fields pause(Exchange exchange, User user) {
        JsonBody.of(exchange);
        LOG.info("{} asked for a pause", user);
        replicator.pause();
        return StatusJson.of(replicator.status(), user);
    }

    private JsonStreams.Fields resume(Exchange exchange, User user) {
        JsonBody.of(exchange);
        LOG.info("{} asked to resume", user);
        replicator.resume();
        return StatusJson.of(replicator.status(), user);
    }

    private JsonStreams.Fields resync(Exchange exchange, User user) {
        JsonNode names = JsonBody.of(exchange, TABLES).path(TABLES);
        if (names.isMissingNode()) {
            LOG.info("{} asked for a new copy of every table", user);
            replicator.resync(null);
        } else {
            List<TableName> tables = NamedTables.of(replicator.status()).in(names, true);
            LOG.info("{} asked for a new copy of {}", user, tables);
            try {
                tables.forEach(replicator::resync);
            } catch (IllegalArgumentException e) {
                throw Problem.badRequest(String.valueOf(e.getMessage()));
            }
        }
        return StatusJson.of(replicator.status(), user);
    }

    private JsonStreams.Fields settings() {
        DriftPolicy policy = replicator.driftPolicy();
        return json -> json.writeStringField(DRIFT, StatusJson.word(policy));
    }

    private JsonStreams.Fields changeSettings(Exchange exchange, User user) {
        JsonNode wanted = JsonBody.of(exchange, DRIFT).path(DRIFT);
        if (!wanted.isMissingNode()) {
            DriftPolicy policy = Arrays.stream(DriftPolicy.values())
                    .filter(known -> known.name().equalsIgnoreCase(wanted.asText()))
                    .findFirst()
                    .orElseThrow(() -> Problem.badRequest("\"drift\" must be \"add\", \"skip\" or \"pause\""));
            LOG.info("{} set the drift policy to {}", user, StatusJson.word(policy));
            replicator.setDriftPolicy(policy);
        }
        return settings();
    }

    private JsonStreams.Fields drifts() {
        DriftPolicy policy = replicator.driftPolicy();
        List<Drift> drifts = replicator.drifts();
        return json -> {
            json.writeStringField("policy", StatusJson.word(policy));
            json.writeArrayFieldStart("drifts");
            for (Drift drift : drifts) {
                json.writeStartObject();
                json.writeStringField("table", drift.table().toString());
                json.writeStringField("column", drift.column());
                json.writeStringField("type", TypeFacts.of(drift.type(), null).full());
                json.writeStringField("action", StatusJson.word(drift.action()));
                json.writeStringField(
                        "first_seen",
                        Instant.ofEpochMilli(drift.firstSeenMillis()).toString());
                json.writeNumberField("seen", drift.seen());
                json.writeStringField("sample", drift.sample());
                json.writeEndObject();
            }
            json.writeEndArray();
        };
    }
}
