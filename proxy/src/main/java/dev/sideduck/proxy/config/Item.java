package dev.sideduck.proxy.config;

import dev.sideduck.protocol.http.Durations;
import dev.sideduck.replicator.SetupException;
import java.math.BigDecimal;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A value as the user gave it. It knows where it came from, so that each mistake names its place.
 *
 * @param place such as {@code sideduck.yaml, line 3: http_port} or {@code --http-port}
 * @param base what a relative path starts from
 */
record Item(String place, Path base, Content content) {
    private static final Pattern SIZE = Pattern.compile("(\\d{1,15}(?:\\.\\d{1,6})?) ?([kmgt]?)(i?b?)");

    sealed interface Content {}

    record Text(String text) implements Content {}

    record Items(List<Item> items) implements Content {}

    record Fields(Map<String, Item> fields) implements Content {}

    SetupException mistake(String problem) {
        return new SetupException(place + ": " + problem);
    }

    /** The text with its spaces, as a password needs it. */
    String exactText() {
        if (content instanceof Text text) {
            return text.text();
        }
        throw mistake("expected one value, not a list or keys; put it in quotes if it starts with [ or {");
    }

    String text() {
        String text = exactText().strip();
        if (text.isEmpty()) {
            throw mistake("the value is empty");
        }
        return text;
    }

    Path path() {
        String text = text();
        try {
            return text.startsWith("~/")
                    ? Path.of(System.getProperty("user.home"), text.substring(2))
                    : base.resolve(text).normalize();
        } catch (InvalidPathException e) {
            throw expected("a path");
        }
    }

    int integer(int least, int most) {
        if (text().matches("\\d{1,9}")) {
            int number = Integer.parseInt(text());
            if (number >= least && number <= most) {
                return number;
            }
        }
        throw expected("a whole number from " + least + " to " + most);
    }

    boolean flag() {
        return switch (lowerCase()) {
            case "true", "yes", "on" -> true;
            case "false", "no", "off" -> false;
            default -> throw expected("true or false");
        };
    }

    Duration duration() {
        return Durations.parse(text())
                .filter(duration -> !duration.isZero())
                .orElseThrow(() -> expected("a time above zero, such as 500ms, 30s, 5m or 24h"));
    }

    /** KB, MB and GB are powers of 1000. KiB, Ki and K, and so on, are powers of 1024. */
    long bytes() {
        Matcher size = SIZE.matcher(lowerCase());
        if (size.matches()) {
            int power = size.group(2).isEmpty() ? 0 : "kmgt".indexOf(size.group(2)) + 1;
            BigDecimal unit = BigDecimal.valueOf(size.group(3).equals("b") ? 1000 : 1024);
            return new BigDecimal(size.group(1))
                    .multiply(unit.pow(power))
                    .min(BigDecimal.valueOf(1L << 50))
                    .longValue();
        }
        throw expected("a size, such as 512MiB or 2GiB");
    }

    <E extends Enum<E>> E choice(Class<E> choices) {
        for (E choice : choices.getEnumConstants()) {
            if (choice.name().equalsIgnoreCase(text().replace('-', '_'))) {
                return choice;
            }
        }
        throw expected("one of "
                + Arrays.toString(choices.getEnumConstants())
                        .toLowerCase(Locale.ROOT)
                        .replaceAll("[\\[\\]]", ""));
    }

    String lowerCase() {
        return text().toLowerCase(Locale.ROOT);
    }

    /** A list, or text with commas between the entries. A flag or a variable may also hold a YAML list. */
    List<Item> list() {
        if (content instanceof Items items) {
            return items.items();
        }
        if (content instanceof Fields) {
            throw mistake("expected a list; start each entry with '- '");
        }
        if (text().startsWith("[")) {
            return YamlItems.parse(text(), place, base).list();
        }
        return Arrays.stream(text().split(","))
                .filter(entry -> !entry.isBlank())
                .map(entry -> new Item(place, base, new Text(entry)))
                .toList();
    }

    boolean hasFields() {
        return content instanceof Fields;
    }

    /** The keys and values, all of which must be known. */
    Map<String, Item> fields(Collection<String> known) {
        if (!(content instanceof Fields given)) {
            throw mistake("expected keys, each as 'key: value' with a space after the colon");
        }
        given.fields().forEach((name, item) -> {
            if (!known.contains(name)) {
                throw item.mistake("unknown key; the nearest valid key is '" + Spelling.nearest(name, known) + "'");
            }
        });
        return new LinkedHashMap<>(given.fields());
    }

    /** Turns the keys under {@code group} into keys that start with its name. */
    Item ungroup(String group) {
        if (!(content instanceof Fields given) || !given.fields().containsKey(group)) {
            return this;
        }
        Map<String, Item> fields = new LinkedHashMap<>(given.fields());
        Item grouped = Objects.requireNonNull(fields.remove(group));
        if (!(grouped.content instanceof Fields members)) {
            throw grouped.mistake("expected keys under it, such as 'url: ...'");
        }
        members.fields().forEach((name, item) -> {
            if (fields.put(group + "_" + name, item) != null) {
                throw item.mistake("this key is given twice");
            }
        });
        return new Item(place, base, new Fields(fields));
    }

    SetupException expected(String what) {
        return mistake("expected " + what + ", not '" + text() + "'");
    }
}
