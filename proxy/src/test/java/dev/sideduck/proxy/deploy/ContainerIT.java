package dev.sideduck.proxy.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sideduck.testkit.Await;
import dev.sideduck.testkit.ChildProcess;
import dev.sideduck.testkit.FreePorts;
import dev.sideduck.testkit.Http;
import dev.sideduck.testkit.MySqlServer;
import dev.sideduck.testkit.Programs;
import dev.sideduck.testkit.Resources;
import dev.sideduck.testkit.ScratchDirectory;
import dev.sideduck.testkit.SideduckJar;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The image's command, with the variables and mounts of the manifest, on a root built by hand. */
class ContainerIT {
    @AutoClose
    private final ScratchDirectory scratch = new ScratchDirectory("sideduck-container");

    private final Path root = scratch.resolve("root");
    private final int httpPort = FreePorts.free();
    private final int metricsPort = FreePorts.free();

    @Test
    void runsWithoutRootOnAReadOnlyFileSystem() throws IOException {
        assumeTrue(
                Programs.run(new ProcessBuilder(Deployables.command("unshare", "--mount", "true")), "")
                                .exitCode()
                        == 0,
                "needs the right to make a mount namespace");
        MySqlServer server = MySqlServer.shared();
        String database = server.createDatabase("container");
        server.executeIn(database, "CREATE TABLE t (id INT PRIMARY KEY)", "INSERT INTO t VALUES (1)");
        Files.copy(SideduckJar.path(), place("/opt/sideduck.jar"));
        Files.writeString(place("/etc/sideduck/secret/password"), MySqlServer.PASSWORD);
        Files.writeString(place("/etc/sideduck/config/sideduck.yaml"), """
                source: mysql://%s@%s:%s/%s
                mysql_port: %s
                http_port: %s
                metrics_port: %s
                """.formatted(
                MySqlServer.USER, MySqlServer.HOST, server.port(), database, FreePorts.free(), httpPort, metricsPort));

        try (ChildProcess container = ChildProcess.start(command(Deployables.sidecar()), scratch.resolve("log"))) {
            Await.until("readiness", () -> !container.isAlive() || new Http(metricsPort).isOk("/readyz"));
            assertThat(container.isAlive()).as(container::log).isTrue();
            assertThat(Path.of("/proc/" + container.pid() + "/status"))
                    .content()
                    .contains("Uid:\t65532\t65532");

            server.executeIn(database, "INSERT INTO t VALUES (2)");
            JsonNode answer = Http.okJson(new Http(httpPort)
                    .as(MySqlServer.USER, MySqlServer.PASSWORD)
                    .post("/v1/query", Map.of("sql", "SELECT MAX(id) FROM " + database + ".t", "fresh", true)));
            assertThat(answer.at("/rows/0/0").asInt()).isEqualTo(2);

            assertThat(container.terminate()).as(container::log).isZero();
            assertThat(container.log().lines())
                    .isNotEmpty()
                    .allSatisfy(line ->
                            assertThat(Http.json(line).path("level").asText()).isEqualToIgnoringCase("info"));
        }
    }

    private Path place(String path) throws IOException {
        Path file = Path.of(root + path);
        Files.createDirectories(file.getParent());
        return file;
    }

    private ProcessBuilder command(JsonNode container) throws IOException {
        StringJoiner writable = new StringJoiner(" ");
        for (JsonNode mount : container.path("volumeMounts")) {
            if (!mount.path("readOnly").asBoolean()) {
                writable.add(mount.path("mountPath").asText());
            }
        }
        List<String> command = new ArrayList<>(List.of("unshare", "--mount", "sh", "-c"));
        command.addAll(List.of(Resources.text(ContainerIT.class, "container.sh"), "container.sh", root.toString()));
        command.addAll(List.of(
                System.getProperty("java.home"),
                writable.toString(),
                instructions("USER").get(0)));
        command.addAll(instructions("ENV"));
        container
                .path("env")
                .forEach(env -> command.add(
                        env.path("name").asText() + "=" + env.path("value").asText()));
        for (String part : List.of("ENTRYPOINT", "CMD")) {
            Http.json(instructions(part).get(0)).forEach(word -> command.add(word.asText()));
        }
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().keySet().retainAll(List.of("PATH"));
        return builder;
    }

    private static List<String> instructions(String keyword) throws IOException {
        return Files.readAllLines(Deployables.FOLDER.resolve("Dockerfile")).stream()
                .filter(line -> line.startsWith(keyword + " "))
                .map(line -> line.substring(keyword.length() + 1))
                .toList();
    }
}
