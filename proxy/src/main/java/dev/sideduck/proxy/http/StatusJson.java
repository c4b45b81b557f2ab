package dev.sideduck.proxy.http;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.sideduck.protocol.http.JsonStreams;
import dev.sideduck.proxy.auth.User;
import dev.sideduck.replicator.ReplicaStatus;
import java.io.IOException;
import java.util.List;
import java.util.Locale;

/** The status as one user may see it. */
final class StatusJson {
    private static final String HIDDEN = "An administrator can see what is wrong";

    private StatusJson() {}

    static JsonStreams.Fields of(ReplicaStatus status, User user) {
        return of(status, user, List.of());
    }

    static JsonStreams.Fields of(ReplicaStatus status, User user, List<String> notices) {
        return json -> {
            json.writeStringField("state", word(status.state()));
            // The text may name any table.
            boolean hidden = status.problem() != null && !user.readsEverything();
            json.writeStringField("problem", hidden ? HIDDEN : status.problem());
            json.writeArrayFieldStart("notices");
            for (String notice : notices) {
                json.writeString(notice);
            }
            json.writeEndArray();
            json.writeBooleanField("ready", status.ready());
            json.writeBooleanField("connected", status.connected());
            json.writeNumberField("reconnects", status.reconnects());
            JsonStreams.writeSeconds(json, "lag_seconds", status.lagSeconds());
            json.writeStringField("position", status.position());
            json.writeNumberField("file_bytes", status.fileBytes());
            json.writeArrayFieldStart("tables");
            for (ReplicaStatus.Table table : status.tables()) {
                if (user.mayRead(table.name())) {
                    write(table, user.mayReadWhole(table.name()), json);
                }
            }
            json.writeEndArray();
            if (status.lake() != null) {
                LakeJson.write(status.lake(), user, json);
            } else {
                json.writeNullField("lake");
            }
        };
    }

    /** Counts, and the values that a problem may quote, are not for a user who sees only a part of the table. */
    private static void write(ReplicaStatus.Table table, boolean whole, JsonGenerator json) throws IOException {
        json.writeStartObject();
        json.writeStringField("name", table.name().toString());
        json.writeStringField("mode", word(table.mode()));
        json.writeStringField("state", word(table.state()));
        json.writeObjectField("rows", whole ? table.rows() : null);
        JsonStreams.writeSeconds(json, "lag_seconds", table.lagSeconds());
        json.writeNumberField("copies", table.copies());
        json.writeNumberField("copied_rows", whole ? table.copiedRows() : 0);
        json.writeNumberField("estimated_rows", whole ? table.estimatedRows() : 0);
        json.writeStringField("problem", whole || table.problem() == null ? table.problem() : HIDDEN);
        json.writeEndObject();
    }

    static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
