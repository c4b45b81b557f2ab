package dev.sideduck.benchmarks.data;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SweepDataTest {
    /** MySQL 9.7, which is the baseline, has these only as a component. */
    private static final List<String> WITHOUT_BASELINE = List.of("MD5", "SHA1", "SHA");

    @Test
    void coversEveryFunctionOfTheManual() throws IOException {
        List<String> listed = Files.readAllLines(Path.of("../docs/sql-functions.md")).stream()
                .filter(line -> line.startsWith("`") || line.startsWith("| `"))
                .map(line -> line.replaceFirst("^\\| (.*?`) \\| .*", "$1")
                        .replace("\\|", "|")
                        .replace("`", ""))
                .flatMap(names -> Stream.of(names.split(", ", -1)))
                .filter(name -> !WITHOUT_BASELINE.contains(name))
                .toList();

        assertThat(listed).hasSizeGreaterThan(200);
        assertThat(new SweepData(1).expressions().stream().flatMap(expression -> expression.names().stream()))
                .containsAll(listed);
    }
}
