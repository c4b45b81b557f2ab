package dev.sideduck.testkit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Runs a clean-up command when this JVM ends in any way. A shutdown hook would miss kill -9. */
final class Reaper {
    // The shell's read returns when the JVM's end of the pipe closes.
    private static final String SCRIPT = "trap '' INT TERM HUP; read -r _; exec \"$@\"";
    private static final Set<Process> ARMED = ConcurrentHashMap.newKeySet();

    private final Process shell;

    Reaper(String... command) {
        ProcessBuilder builder = new ProcessBuilder("sh", "-c", SCRIPT, "reaper");
        builder.command().addAll(List.of(command));
        try {
            shell = builder.redirectOutput(Redirect.DISCARD)
                    .redirectError(Redirect.DISCARD)
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        ARMED.add(shell);
    }

    void disarm() {
        // The handle's method leaves the pipe open, so the shell dies before its read can return.
        shell.toHandle().destroyForcibly();
        ARMED.remove(shell);
    }
}
