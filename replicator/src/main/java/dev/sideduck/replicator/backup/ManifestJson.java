package dev.sideduck.replicator.backup;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import dev.sideduck.replicator.store.Metadata;
import java.io.IOException;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The manifest as a file. */
final class ManifestJson {
    static final String FILE = "manifest.json";

    private static final String FAILURE = "error";
    private static final Pattern INSIDE_THE_FOLDER = Pattern.compile("([\\w-]+/){0,2}[\\w-]+\\.parquet");
    private static final ObjectMapper MAPPER = new ObjectMapper()
            .setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

    private ManifestJson() {}

    static byte[] write(Manifest manifest) throws IOException {
        return MAPPER.writerWithDefaultPrettyPrinter().writeValueAsBytes(manifest);
    }

    /** What takes the manifest's place when a backup fails after its first bytes were sent. */
    static byte[] writeFailure(String reason) throws IOException {
        return MAPPER.writeValueAsBytes(Map.of(FAILURE, reason));
    }

    static Manifest read(byte[] bytes) throws IOException {
        try {
            JsonNode json = MAPPER.readTree(bytes);
            if (json.has(FAILURE)) {
                throw new BackupException(json.path(FAILURE).asText());
            }
            int version = json.path("version").asInt();
            if (version > Metadata.FORMAT) {
                throw new BackupException("it has format " + version
                        + ", from a newer Sideduck, and this one reads up to " + Metadata.FORMAT);
            }
            if (version < 1 || !isWhole(json)) {
                throw notOurs(null);
            }
            return MAPPER.treeToValue(json, Manifest.class);
        } catch (JsonProcessingException e) {
            throw notOurs(e);
        }
    }

    private static boolean isWhole(JsonNode json) {
        boolean whole = json.hasNonNull("format") && json.hasNonNull("selection") && json.hasNonNull("tables");
        for (JsonNode table : json.path("tables")) {
            whole &= INSIDE_THE_FOLDER.matcher(table.path("file").asText()).matches();
        }
        return whole;
    }

    static BackupException notOurs(@Nullable Exception cause) {
        return new BackupException("it is not a backup made by Sideduck", cause);
    }
}
