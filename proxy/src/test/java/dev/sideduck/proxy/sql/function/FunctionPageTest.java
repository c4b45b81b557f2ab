package dev.sideduck.proxy.sql.function;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.proxy.sql.function.table.FunctionTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** The manual's page of functions is made from the function table. {@code -Dsideduck.writeDocs} writes it anew. */
class FunctionPageTest {
    private static final Path PAGE = Path.of("../docs/sql-functions.md");
    private static final String INTRODUCTION = """
            # SQL functions and operators

            Sideduck answers these as MySQL does. Any other function is refused with error 1235, and so is a use that the notes
            rule out or a value on which MySQL's versions disagree. Aggregates and window functions are in [sql.md](sql.md).

            <!-- Made from the function table: mvn test -pl proxy -am -Dtest=FunctionPageTest -Dsideduck.writeDocs -->
            """;

    @Test
    void listsEveryFunction() throws IOException {
        String page = INTRODUCTION
                + FunctionTable.FAMILIES.stream().map(FunctionPageTest::section).collect(Collectors.joining());
        if (Boolean.getBoolean("sideduck.writeDocs")) {
            Files.writeString(PAGE, page);
        }
        assertThat(Files.readString(PAGE)).isEqualToNormalizingNewlines(page);
    }

    /** The names that need no note come first, and those with the same note share a row. */
    private static String section(Family family) {
        Map<String, List<String>> namesByNote = new LinkedHashMap<>();
        for (SqlFunction function : family.functions()) {
            namesByNote
                    .computeIfAbsent(function.limits(), note -> new ArrayList<>())
                    .addAll(function.names());
        }
        List<String> plain = namesByNote.remove("");
        StringBuilder text = new StringBuilder("\n## " + family.title() + "\n");
        if (plain != null) {
            text.append('\n').append(listed(plain)).append('\n');
        }
        if (!namesByNote.isEmpty()) {
            text.append("\n| Name | Notes |\n|---|---|\n");
            namesByNote.forEach(
                    (note, names) -> text.append("| " + listed(names).replace("|", "\\|") + " | " + note + " |\n"));
        }
        return text.toString();
    }

    private static String listed(List<String> names) {
        return names.stream().map(name -> "`" + name + "`").collect(Collectors.joining(", "));
    }
}
