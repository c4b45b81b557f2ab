package dev.sideduck.testkit;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The production jar, as {@code mvn package} builds it. */
public final class SideduckJar {
    private static final String LOCATION = "proxy/target/sideduck.jar";

    private SideduckJar() {}

    /** What {@code -Dsideduck.jar} names, else the jar of the checkout that holds the working directory. */
    public static Path path() {
        String named = System.getProperty("sideduck.jar");
        if (named != null) {
            return Path.of(named);
        }
        for (Path directory = Path.of("").toAbsolutePath(); directory != null; directory = directory.getParent()) {
            if (Files.exists(directory.resolve(LOCATION))) {
                return directory.resolve(LOCATION);
            }
        }
        throw new IllegalStateException(LOCATION + " is missing. Build it with: mvn -Dquick -DskipTests package");
    }

    /** A command that runs the jar, with none of this process's own SIDEDUCK_ variables. */
    public static ProcessBuilder command(List<String> jvmOptions, List<String> arguments) {
        List<String> command = new ArrayList<>(List.of(Programs.java()));
        command.addAll(jvmOptions);
        command.addAll(List.of("-jar", path().toString()));
        command.addAll(arguments);
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().keySet().removeIf(name -> name.startsWith("SIDEDUCK_"));
        return builder;
    }

    /** Runs a command such as {@code check} to its end. */
    public static Programs.Outcome run(String... arguments) {
        return Programs.run(command(List.of(), List.of(arguments)), "");
    }
}
