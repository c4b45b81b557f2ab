package dev.sideduck.proxy.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.JacksonAnnotationIntrospector;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sideduck.proxy.config.Key;
import dev.sideduck.proxy.config.Layers;
import dev.sideduck.testkit.Http;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.fabric8.openshift.api.model.monitoring.v1.PodMonitor;
import io.fabric8.openshift.api.model.monitoring.v1.PrometheusRule;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ManifestsTest {
    private static final List<Class<? extends HasMetadata>> TYPES = List.of(
            ConfigMap.class,
            Secret.class,
            Service.class,
            Deployment.class,
            StatefulSet.class,
            PodDisruptionBudget.class,
            PodMonitor.class,
            PrometheusRule.class);

    /** The generated types would otherwise keep unknown fields. */
    private static final ObjectMapper STRICT = JsonMapper.builder()
            .annotationIntrospector(new JacksonAnnotationIntrospector() {
                @Override
                public Boolean hasAnySetter(Annotated member) {
                    return false;
                }
            })
            .disable(MapperFeature.ALLOW_COERCION_OF_SCALARS)
            .build();

    private static void validate(JsonNode object) throws IOException {
        Class<? extends HasMetadata> type = TYPES.stream()
                .filter(candidate ->
                        candidate.getSimpleName().equals(object.path("kind").asText()))
                .findFirst()
                .orElseThrow();
        assertThat(object.path("apiVersion").asText()).isEqualTo(HasMetadata.getApiVersion(type));
        // Reading back also catches a number where Kubernetes wants a string.
        assertThat(Http.json(STRICT.writeValueAsString(STRICT.treeToValue(object, type))))
                .isEqualTo(object);
    }

    @ParameterizedTest
    @ValueSource(strings = {"example", "tier", "lake", "monitoring"})
    void rendersObjectsThatFitKubernetesTypes(String overlay) throws IOException {
        List<JsonNode> objects = Deployables.render(overlay);

        assertThat(objects).isNotEmpty();
        for (JsonNode object : objects) {
            validate(object);
        }
    }

    @Test
    void validationRefusesAMisspeltField() throws IOException {
        JsonNode deployment = Deployables.ofKind("Deployment", Deployables.render("example"));
        ((ObjectNode) deployment.at("/spec/template/spec/initContainers/0/startupProbe")).put("periodSecond", 1);

        assertThatThrownBy(() -> validate(deployment)).hasMessageContaining("periodSecond");
    }

    @Test
    void theSidecarCannotTakeItsPodOutOfService() throws IOException {
        JsonNode sidecar = Deployables.sidecar();

        assertThat(sidecar.path("restartPolicy").asText()).isEqualTo("Always");
        assertThat(sidecar.has("readinessProbe")).isFalse();
        assertThat(sidecar.findValues("httpGet"))
                .extracting(get -> get.path("path").asText())
                .containsOnly("/healthz");
    }

    @Test
    void namesOnlyVariablesThatExist() throws IOException {
        List<String> known = new ArrayList<>(List.of(Layers.CONFIG_VARIABLE));
        Arrays.stream(Key.values()).map(Key::variable).forEach(known::add);
        for (String file : List.of(
                "Dockerfile",
                "compose.yaml",
                "sidecar/sidecar.yaml",
                "tier/statefulset.yaml",
                "lake/statefulset.yaml")) {
            String text = Files.readString(Deployables.FOLDER.resolve(file));
            assertThat(Pattern.compile("SIDEDUCK_\\w+").matcher(text).results().map(MatchResult::group))
                    .isNotEmpty()
                    .isSubsetOf(known);
        }
    }

    @Test
    void theComposeFileIsValid() throws IOException {
        String file = Deployables.FOLDER.resolve("compose.yaml").toString();
        JsonNode compose = Deployables.YAML.readTree(Deployables.run("docker-compose", "-f", file, "config"));

        assertThat(Path.of(compose.at("/services/mysql/volumes/1/source").asText()))
                .exists();
    }

    @Test
    void theAlertsFireWhenTheyShould(@TempDir Path directory) throws IOException {
        Deployables.writeRules(directory);
        Path cases =
                Files.copy(Deployables.FOLDER.resolve("monitoring/alerts-test.yaml"), directory.resolve("test.yaml"));

        assertThat(Deployables.run("promtool", "test", "rules", cases.toString()))
                .contains("SUCCESS");
    }
}
