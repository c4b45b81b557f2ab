package dev.sideduck.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Finds and runs other programs. */
public final class Programs {
    private Programs() {}

    /** How a program ended. The output holds both standard output and standard error. */
    public record Outcome(int exitCode, String output) {}

    public static Optional<Path> onPath(String name) {
        return Arrays.stream(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
                .map(directory -> Path.of(directory, name))
                .filter(Files::isExecutable)
                .findFirst();
    }

    /** The launcher of the running JVM. */
    public static String java() {
        return Path.of(System.getProperty("java.home"), "bin", "java").toString();
    }

    /** Runs a program to its end with the given standard input. */
    public static Outcome run(ProcessBuilder builder, String input) {
        try {
            Process process = builder.redirectErrorStream(true).start();
            Thread feeder = new Thread(() -> feed(process, input), "program-input");
            feeder.setDaemon(true);
            feeder.start();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            return new Outcome(process.onExit().join().exitValue(), output);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The output of a program that has to succeed. */
    public static String output(List<String> command, String input) {
        Outcome outcome = run(new ProcessBuilder(command), input);
        if (outcome.exitCode() != 0) {
            throw new IllegalStateException(
                    command.get(0) + " ended with status " + outcome.exitCode() + ":\n" + outcome.output());
        }
        return outcome.output();
    }

    private static void feed(Process process, String input) {
        try (OutputStream stdin = process.getOutputStream()) {
            stdin.write(input.getBytes(UTF_8));
        } catch (IOException ignored) {
            // The program left before reading it all; its status and output say why.
        }
    }
}
