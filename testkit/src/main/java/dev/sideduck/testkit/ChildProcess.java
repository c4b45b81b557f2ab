package dev.sideduck.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** A background process that writes to a log file and never outlives this JVM. */
public final class ChildProcess implements AutoCloseable {
    private static final Duration EXIT_TIMEOUT = Duration.ofMinutes(3);

    private final Process process;
    private final Path log;

    private ChildProcess(Process process, Path log) {
        this.process = process;
        this.log = log;
        Reaper reaper = new Reaper("sh", "-c", "kill -9 " + process.pid());
        var unused = process.onExit().thenRun(reaper::disarm);
    }

    /** Starts the process, appending both of its output streams to the log. */
    public static ChildProcess start(ProcessBuilder builder, Path log) {
        try {
            builder.redirectErrorStream(true).redirectOutput(Redirect.appendTo(log.toFile()));
            return new ChildProcess(builder.start(), log);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public long pid() {
        return process.pid();
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    public String log() {
        try {
            return new String(Files.readAllBytes(log), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Waits for the process to end by itself, and returns its exit status. */
    public int awaitExit() {
        Await.until("process " + pid() + " to end", EXIT_TIMEOUT, () -> !process.isAlive());
        return process.exitValue();
    }

    /** Sends SIGTERM and returns the exit status. */
    public int terminate() {
        process.destroy();
        return awaitExit();
    }

    /** Sends SIGKILL and waits for the end. */
    public void kill() {
        process.destroyForcibly().onExit().join();
    }

    @Override
    public void close() {
        kill();
    }
}
