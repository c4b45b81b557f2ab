package dev.sideduck.mysql.text;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.DayOfWeek;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One of MySQL's locales. They differ from Java's in most languages, so the table holds what the server answers.
 *
 * @param names of the months, their abbreviations, the days from Monday, and theirs
 * @param sample the number 1111111111111.1 as FORMAT writes it
 */
public record ServerLocale(String name, boolean sameInMariaDb, List<List<String>> names, String sample) {
    private static final Map<String, ServerLocale> BY_NAME = load();
    public static final ServerLocale ENGLISH = Objects.requireNonNull(named("en_US"));

    private static Map<String, ServerLocale> load() {
        try (BufferedReader in = new BufferedReader(new InputStreamReader(
                Objects.requireNonNull(ServerLocale.class.getResourceAsStream("locales.tsv")),
                StandardCharsets.UTF_8))) {
            return in.lines()
                    .filter(line -> !line.startsWith("#"))
                    .map(line -> List.of(line.split("\t", -1)))
                    .map(row -> new ServerLocale(
                            row.get(0),
                            row.get(1).equals("both"),
                            row.subList(2, 6).stream()
                                    .map(names -> List.of(names.split("\\|", -1)))
                                    .toList(),
                            row.get(6).replace("\\0", "\0")))
                    .collect(Collectors.toUnmodifiableMap(
                            locale -> locale.name().toLowerCase(Locale.ROOT), locale -> locale));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static @Nullable ServerLocale named(String name) {
        return BY_NAME.get(name.toLowerCase(Locale.ROOT));
    }

    public static Collection<ServerLocale> all() {
        return BY_NAME.values();
    }

    public String month(int month, boolean abbreviated) {
        return names.get(abbreviated ? 1 : 0).get(month - 1);
    }

    public String day(DayOfWeek day, boolean abbreviated) {
        return names.get(abbreviated ? 3 : 2).get(day.getValue() - 1);
    }

    /** A plain number, with this locale's point and separators. */
    public String grouped(String number) {
        int whole = number.indexOf('.') < 0 ? number.length() : number.indexOf('.');
        StringBuilder text = new StringBuilder(number.replace('.', sample.charAt(sample.length() - 2)));
        char separator = sample.charAt(sample.length() - 6);
        // In India only the last group has three digits.
        int group = sample.charAt(2) == separator ? 2 : 3;
        for (int at = whole - 3; separator != '1' && at > (number.startsWith("-") ? 1 : 0); at -= group) {
            text.insert(at, separator);
        }
        return text.toString();
    }
}
