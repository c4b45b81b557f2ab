package dev.sideduck.proxy.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.testkit.Await;
import dev.sideduck.testkit.ChildProcess;
import dev.sideduck.testkit.Programs;
import dev.sideduck.testkit.demo.Demo;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoIT {
    private static ChildProcess start(Path temporary, String... options) {
        ProcessBuilder builder = new ProcessBuilder(
                Programs.java(),
                "-Djava.io.tmpdir=" + temporary,
                "-cp",
                System.getProperty("java.class.path"),
                Demo.class.getName());
        builder.command().addAll(List.of(options));
        ChildProcess demo = ChildProcess.start(builder, temporary.resolveSibling("log"));
        Await.until("the guide", () -> !demo.isAlive() || demo.log().contains("Ctrl-C"));
        assertThat(demo.isAlive()).as(demo::log).isTrue();
        return demo;
    }

    @Test
    @Tag("soak")
    void endsWithAPlainMessageWhenItsMySqlDoes(@TempDir Path directory) throws IOException {
        try (ChildProcess demo = start(Files.createDirectory(directory.resolve("tmp")))) {
            String asRoot = demo.log()
                    .lines()
                    .filter(line -> line.contains(" -uroot "))
                    .findFirst()
                    .orElseThrow();
            Programs.output(List.of("sh", "-c", asRoot.replaceFirst("(?<= -uroot ).*", "-e SHUTDOWN")), "");

            assertThat(demo.awaitExit()).isEqualTo(1);
            assertThat(demo.log()).contains("MySQL has stopped").doesNotContain("Exception");
        }
    }

    @Test
    void printsCommandsThatWorkAndLeavesNothingBehind(@TempDir Path directory) throws IOException {
        Path temporary = Files.createDirectory(directory.resolve("tmp"));

        try (ChildProcess demo = start(temporary, "--lake")) {
            String output = demo.log()
                    .lines()
                    .filter(line -> line.startsWith("  "))
                    .map(command -> Programs.output(List.of("sh", "-c", command), ""))
                    .collect(Collectors.joining("\n"));
            assertThat(output)
                    .contains(
                            "shipped",
                            "Kitchen",
                            "Rubber duck",
                            "{\"state\":\"equal\",\"repair\":false,\"tables\"",
                            "shop.order_items",
                            "sideduck_replication_lag_seconds");

            List<ProcessHandle> children =
                    ProcessHandle.of(demo.pid()).orElseThrow().descendants().toList();
            demo.terminate();
            Await.untilPasses(() -> {
                assertThat(children).noneMatch(child -> child.info().command().isPresent());
                assertThat(temporary).isEmptyDirectory();
            });
        }
    }
}
