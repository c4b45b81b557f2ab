package dev.sideduck.testkit;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The {@code mysql} command-line client: the one on PATH, else MySQL 9's from the cache. */
public final class MySqlClient {
    private MySqlClient() {}

    /** The start of a command line that runs the client. It can be several words. */
    public static List<String> program() {
        return Programs.onPath("mysql")
                .map(Path::toString)
                .map(List::of)
                .orElseGet(() -> Installation.unpacked(Flavor.MYSQL_9).command("mysql"));
    }

    /** Runs the client against a loopback port, with the given standard input. */
    public static Programs.Outcome run(int port, String user, String password, String input, String... arguments) {
        List<String> command = new ArrayList<>(program());
        command.addAll(List.of(
                "--no-defaults", "--default-character-set=utf8mb4", "-h" + Ports.LOOPBACK, "-P" + port, "-u" + user));
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(command);
        // On the command line the password would add a warning to the output.
        builder.environment().put("MYSQL_PWD", password);
        return Programs.run(builder, input);
    }
}
