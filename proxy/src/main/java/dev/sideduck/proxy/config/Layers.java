package dev.sideduck.proxy.config;

import dev.sideduck.replicator.SetupException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The settings as given. A flag wins over a variable, and a variable over the file. */
public final class Layers {
    public static final String CONFIG_VARIABLE = "SIDEDUCK_CONFIG";
    private static final Path WORKING_DIRECTORY = Path.of("");

    private final List<Map<Key, Item>> layers = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();

    public Layers(Map<Key, String> flags, Map<String, String> environment, @Nullable String configFile) {
        Map<Key, Item> fromFlags = new EnumMap<>(Key.class);
        flags.forEach((key, text) -> fromFlags.put(key, text(key.flag(), text)));
        layers.add(fromFlags);
        layers.add(variables(environment));
        String file = configFile != null ? configFile : environment.getOrDefault(CONFIG_VARIABLE, "");
        if (!file.isBlank()) {
            layers.add(file(text("--config", file).path()));
        }
    }

    private static Item text(String place, String text) {
        return new Item(place, WORKING_DIRECTORY, new Item.Text(text));
    }

    private Map<Key, Item> variables(Map<String, String> environment) {
        Map<Key, Item> found = new EnumMap<>(Key.class);
        for (Key key : Key.values()) {
            String text = environment.getOrDefault(key.variable(), "");
            // Kubernetes sets NAME_PORT=tcp://... for each Service, and one may well be called sideduck-metrics.
            if (!text.isEmpty() && !text.startsWith("tcp://")) {
                found.put(key, text(key.variable(), text));
            }
        }
        List<String> known = Arrays.stream(Key.values()).map(Key::variable).toList();
        for (String name : environment.keySet()) {
            if (name.startsWith("SIDEDUCK_") && !known.contains(name)) {
                String nearest = Spelling.nearest(name, known);
                if (Spelling.distance(name, nearest) <= 2) {
                    warnings.add("The variable " + name + " is ignored; did you mean " + nearest + "?");
                }
            }
        }
        return found;
    }

    private static Map<Key, Item> file(Path file) {
        Map<String, Item> fields = YamlItems.read(file)
                .ungroup("proxy")
                .fields(Arrays.stream(Key.values()).map(Key::fileKey).toList());
        Map<Key, Item> found = new EnumMap<>(Key.class);
        for (Key key : Key.values()) {
            Optional.ofNullable(fields.get(key.fileKey())).ifPresent(item -> found.put(key, item));
        }
        return found;
    }

    public List<String> warnings() {
        return warnings;
    }

    Optional<Item> find(Key key) {
        return layers.stream()
                .map(layer -> layer.get(key))
                .filter(Objects::nonNull)
                .findFirst();
    }

    /** A setting that has a default. */
    Item get(Key key) {
        return find(key).orElseGet(() -> text(key.flag(), Objects.requireNonNull(key.fallback())));
    }

    /** A secret that is given either as it is or in a file, from the first layer that has one of the two. */
    Optional<Supplier<String>> secret(Key plain, Key file) {
        return layers.stream()
                .flatMap(layer -> secret(layer.get(plain), layer.get(file)).stream())
                .findFirst();
    }

    static Optional<Supplier<String>> secret(@Nullable Item plain, @Nullable Item file) {
        if (plain != null && file != null) {
            throw new SetupException("Give only one of these: " + plain.place() + "; " + file.place());
        }
        if (plain != null) {
            String secret = plain.exactText();
            return Optional.of(() -> secret);
        }
        return Optional.ofNullable(file).map(SecretFile::new);
    }
}
