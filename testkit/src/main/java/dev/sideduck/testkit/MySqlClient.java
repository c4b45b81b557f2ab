package dev.sideduck.testkit;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The {@code mysql} command-line client: the one on PATH, else MySQL 9's from the cache. */
public final class MySqlClient {
    private MySqlClient() {}

    /** The start of a command line that runs the client without any option file. */
    public static List<String> program() {
        Optional<Path> installed = Programs.onPath("mysql");
        if (installed.isPresent()) {
            return List.of(installed.get().toString(), "--no-defaults");
        }
        Installation unpacked = Installation.unpacked(Flavor.MYSQL_9);
        List<String> command = unpacked.command("mysql");
        command.addAll(
                List.of("--no-defaults", "--plugin-dir=" + unpacked.base().resolve("lib/mysql/plugin")));
        return command;
    }

    /** Runs the client against a loopback port, with the given standard input. */
    public static Programs.Outcome run(int port, String user, String password, String input, String... arguments) {
        List<String> command = new ArrayList<>(program());
        command.addAll(List.of("--default-character-set=utf8mb4", "-h" + FreePorts.LOOPBACK, "-P" + port, "-u" + user));
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(command);
        // On the command line the password would add a warning to the output.
        builder.environment().put("MYSQL_PWD", password);
        return Programs.run(builder, input);
    }
}
