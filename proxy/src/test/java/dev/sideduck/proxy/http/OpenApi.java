package dev.sideduck.proxy.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.yaml.snakeyaml.Yaml;

/** The published description of the API. */
final class OpenApi {
    private final JsonNode document;

    OpenApi(String yaml) {
        document = new ObjectMapper().valueToTree(new Yaml().<Object>load(yaml));
        document.findValuesAsText("$ref")
                .forEach(reference -> assertThat(
                                document.at(reference.substring(1)).isObject())
                        .as(reference)
                        .isTrue());
    }

    /** Each as {@code GET /path}. */
    List<String> operations() {
        return document.path("paths").properties().stream()
                .flatMap(path -> names(path.getValue()).stream()
                        .map(method -> method.toUpperCase(Locale.ROOT) + " " + path.getKey()))
                .toList();
    }

    void assertDescribes(String schema, JsonNode answer) {
        assertThat(names(answer))
                .containsExactlyInAnyOrderElementsOf(
                        names(document.at("/components/schemas/" + schema + "/properties")));
    }

    private static List<String> names(JsonNode object) {
        return object.properties().stream().map(Map.Entry::getKey).toList();
    }
}
