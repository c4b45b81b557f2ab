package dev.sideduck.proxy.clients;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.testkit.Programs;
import dev.sideduck.testkit.ScratchDirectory;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** A folder with this package's scripts, in which the programs that {@code .ci/install-clients} unpacks are run. */
final class ClientPrograms implements AutoCloseable {
    private static final int SHOWN_CHARACTERS = 800;
    private static final Path LAUNCHERS = Path.of(
            Objects.requireNonNullElse(System.getenv("XDG_CACHE_HOME"), System.getenv("HOME") + "/.cache"),
            "sideduck-clients/bin");

    private final ScratchDirectory directory = new ScratchDirectory("sideduck-clients");

    ClientPrograms() throws URISyntaxException {
        Path scripts =
                Path.of(ClientPrograms.class.getResource("steps.py").toURI()).getParent();
        Programs.output(List.of("cp", "-r", scripts + "/.", directory.path().toString()), "");
    }

    static Path zoneFile(String zone) {
        return LAUNCHERS.resolveSibling("root/usr/share/zoneinfo").resolve(zone);
    }

    Path file(String name) {
        return directory.resolve(name);
    }

    /** What a program that has to succeed prints. */
    String run(String program, Object... arguments) {
        Path launcher = LAUNCHERS.resolve(program);
        assertThat(launcher)
                .withFailMessage("%s is missing. Run .ci/install-clients", launcher)
                .isExecutable();
        List<String> command = new ArrayList<>(List.of(launcher.toString()));
        Stream.of(arguments).map(Object::toString).forEach(command::add);
        Programs.Outcome outcome = Programs.run(
                new ProcessBuilder(command).directory(directory.path().toFile()), "");
        String output = outcome.output();
        assertThat(outcome.exitCode())
                .withFailMessage("%s ended with status %s:%n%s", command, outcome.exitCode(), ends(output))
                .isZero();
        return output;
    }

    /** A program's complaints come before its buffered output, or after it. */
    private static String ends(String output) {
        return output.length() <= 2 * SHOWN_CHARACTERS
                ? output
                : output.substring(0, SHOWN_CHARACTERS) + "\n...\n"
                        + output.substring(output.length() - SHOWN_CHARACTERS);
    }

    @Override
    public void close() {
        directory.close();
    }
}
