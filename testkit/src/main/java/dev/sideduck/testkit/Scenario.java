package dev.sideduck.testkit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A file of SQL. What precedes its line "-- live" is there before the first copy. "-- needs: mysql>=8.0" limits it to
 * some servers, and "-- copies: a b" names the tables that may be copied again.
 */
public record Scenario(String name, String text) {
    private static final String LIVE = "\n-- live\n";

    /** All scenarios of a folder, or those whose names match {@code -Dscenario}. */
    public static List<Scenario> all(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> file.toString().endsWith(".sql"))
                    .sorted()
                    .map(Scenario::read)
                    .filter(scenario -> scenario.name().matches(System.getProperty("scenario", ".*")))
                    .toList();
        }
    }

    private static Scenario read(Path file) {
        try {
            return new Scenario(file.toFile().getName().replace(".sql", ""), Files.readString(file));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The hyphens stay, so every scenario also runs in a database whose name needs quoting. */
    public String database() {
        return name;
    }

    public String setUp() {
        return "SET NAMES utf8mb4;\n" + text.substring(0, text.indexOf(LIVE));
    }

    public String live() {
        return "SET NAMES utf8mb4;" + text.substring(text.indexOf(LIVE));
    }

    public List<String> mayCopy() {
        return header("copies: ").map(names -> List.of(names.split(" "))).orElse(List.of());
    }

    public boolean runsOn(Flavor flavor) {
        if (header("needs: mariadb").isPresent()) {
            return flavor.isMariaDb();
        }
        return header("needs: mysql>=")
                .map(oldest -> !flavor.isMariaDb()
                        && Double.parseDouble(flavor.toString().replace("mysql-", "")) >= Double.parseDouble(oldest))
                .orElse(true);
    }

    private Optional<String> header(String key) {
        return Pattern.compile("^-- " + key + "(.*)", Pattern.MULTILINE)
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .findFirst();
    }
}
