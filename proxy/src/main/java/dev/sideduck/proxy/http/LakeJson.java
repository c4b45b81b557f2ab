package dev.sideduck.proxy.http;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.sideduck.protocol.http.JsonStreams;
import dev.sideduck.proxy.auth.User;
import dev.sideduck.replicator.LakeStatus;
import dev.sideduck.replicator.lake.LakeComparison;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The lake's part of the status and of verification. */
final class LakeJson {
    private LakeJson() {}

    static void write(LakeStatus lake, User user, JsonGenerator json) throws IOException {
        json.writeObjectFieldStart("lake");
        JsonStreams.writeSeconds(json, "lag_seconds", lake.lagSeconds());
        json.writeStringField("tag", lake.tag());
        json.writeStringField("problem", shown(lake.problem(), user));
        json.writeArrayFieldStart("tables");
        for (LakeStatus.Table table : lake.tables()) {
            if (user.mayRead(table.name())) {
                json.writeStartObject();
                json.writeStringField("name", table.name().toString());
                json.writeStringField("lake_name", table.lakeName());
                json.writeStringField("state", StatusJson.word(table.state()));
                JsonStreams.writeSeconds(json, "lag_seconds", table.lagSeconds());
                json.writeStringField("problem", shown(table.problem(), user));
                json.writeEndObject();
            }
        }
        json.writeEndArray();
        json.writeEndObject();
    }

    /** The text may name any table, and the addresses of the storage. */
    private static @Nullable String shown(@Nullable String problem, User user) {
        return problem == null || user.administrator() ? problem : "An administrator can see what is wrong";
    }

    static JsonStreams.Fields of(List<LakeComparison> results, boolean repair) {
        LakeComparison.Outcome worst = results.stream()
                .map(LakeComparison::outcome)
                .max(Comparator.naturalOrder())
                .orElse(LakeComparison.Outcome.FAILED);
        return json -> {
            json.writeStringField(
                    "state", worst == LakeComparison.Outcome.FAILED ? "incomplete" : StatusJson.word(worst));
            json.writeBooleanField("repair", repair);
            json.writeArrayFieldStart("tables");
            for (LakeComparison result : results) {
                json.writeStartObject();
                json.writeStringField("name", result.table().toString());
                json.writeStringField("outcome", StatusJson.word(result.outcome()));
                json.writeNumberField("rows", result.rows());
                json.writeStringField("note", result.note());
                json.writeEndObject();
            }
            json.writeEndArray();
        };
    }
}
