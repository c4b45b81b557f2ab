package dev.sideduck.proxy.deploy;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.sideduck.testkit.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The files under {@code k8s}, and the tools that read them. */
final class Deployables {
    static final Path FOLDER = Path.of("../k8s").toAbsolutePath().normalize();
    static final YAMLMapper YAML = new YAMLMapper();

    private Deployables() {}

    /** The command line for a tool. The test is skipped where the tool is missing. */
    static List<String> command(String tool, String... arguments) {
        assumeTrue(Programs.onPath(tool).isPresent(), tool + " is not on PATH; .ci/run provides it");
        List<String> command = new ArrayList<>(List.of(tool));
        command.addAll(List.of(arguments));
        return command;
    }

    static String run(String tool, String... arguments) {
        return Programs.output(command(tool, arguments), "");
    }

    static List<JsonNode> render(String overlay) throws IOException {
        String text = run("kubectl", "kustomize", FOLDER.resolve(overlay).toString());
        return YAML.readerFor(JsonNode.class).<JsonNode>readValues(text).readAll();
    }

    static JsonNode ofKind(String kind, List<JsonNode> objects) {
        return objects.stream()
                .filter(object -> object.path("kind").asText().equals(kind))
                .findFirst()
                .orElseThrow();
    }

    /** The sidecar as the component adds it to the example. */
    static JsonNode sidecar() throws IOException {
        return ofKind("Deployment", render("example")).at("/spec/template/spec/initContainers/0");
    }

    /** Writes the alerts as the operator would hand them to Prometheus. */
    static Path writeRules(Path directory) throws IOException {
        JsonNode rules =
                YAML.readTree(FOLDER.resolve("monitoring/alerts.yaml").toFile()).path("spec");
        return Files.writeString(directory.resolve("rules.yaml"), YAML.writeValueAsString(rules));
    }
}
