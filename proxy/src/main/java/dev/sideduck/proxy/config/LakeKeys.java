package dev.sideduck.proxy.config;

import dev.sideduck.replicator.lake.catalog.LakeSettings;
import dev.sideduck.replicator.lake.catalog.ObjectStorage;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads the settings of the lake. No mistake quotes a value that may hold a secret. */
public final class LakeKeys {
    private LakeKeys() {}

    static @Nullable LakeSettings read(Layers layers) {
        Item lake = layers.find(Key.LAKE).orElse(null);
        Optional<Item> catalog = layers.find(Key.LAKE_CATALOG);
        if (lake == null) {
            if (catalog.isPresent()) {
                throw catalog.get().mistake("this needs lake, the place for the tables' files");
            }
            return null;
        }
        String location = location(lake);
        if (catalog.isEmpty() && !location.startsWith("file:")) {
            throw lake.mistake("tables in object storage need a catalog; set lake_catalog to a REST or JDBC one");
        }
        return new LakeSettings(
                location,
                catalog.map(LakeKeys::catalog).orElse(null),
                layers.get(Key.LAKE_EVERY).duration(),
                layers.find(Key.LAKE_PREFIX).map(LakeKeys::prefix).orElse(""),
                layers.get(Key.LAKE_DELETES).choice(LakeSettings.Deletes.class),
                properties(layers));
    }

    private static String location(Item lake) {
        String text = lake.text();
        if (text.matches(ObjectStorage.ADDRESS)) {
            return text.replaceFirst("/+$", "");
        } else if (text.contains("://")) {
            throw lake.mistake("expected a folder, or an address such as s3://bucket/prefix");
        }
        return "file://" + lake.path().toAbsolutePath().normalize();
    }

    private static String catalog(Item catalog) {
        if (!catalog.text().matches("(https?|jdbc:mysql)://[^/?#].*")) {
            throw catalog.mistake(
                    "expected a REST catalog's http or https address, or jdbc:mysql://host:3306/database");
        }
        return catalog.text();
    }

    private static String prefix(Item prefix) {
        if (!prefix.text().matches("\\w{1,64}")) {
            throw prefix.expected("up to 64 letters, digits and underscores, such as shard1_");
        }
        return prefix.text();
    }

    /** For Iceberg's clients, which also reach the backups in object storage. */
    public static Map<String, String> properties(Layers layers) {
        Map<String, String> properties = new HashMap<>();
        layers.find(Key.LAKE_PROPERTIES_FILE)
                .ifPresent(file -> new SecretFile(file)
                        .get()
                        .lines()
                        .filter(line -> !line.isBlank() && !line.strip().startsWith("#"))
                        .forEach(line -> put(line, file, properties)));
        layers.find(Key.LAKE_PROPERTIES)
                .ifPresent(list -> list.list().forEach(entry -> put(entry.text(), entry, properties)));
        return Map.copyOf(properties);
    }

    private static void put(String pair, Item place, Map<String, String> properties) {
        String[] parts = pair.split("=", 2);
        if (parts.length < 2 || parts[0].isBlank()) {
            throw place.mistake("expected entries such as s3.endpoint=http://minio:9000");
        }
        properties.put(parts[0].strip(), parts[1].strip());
    }
}
