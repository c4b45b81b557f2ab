package dev.sideduck.proxy.config;

import dev.sideduck.replicator.lake.catalog.ObjectStorage;
import java.net.MalformedURLException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** Where {@code seed_from} points. */
public sealed interface SeedLocation {
    /** A backup on disk. */
    record File(Path path) implements SeedLocation {}

    /** A backup in object storage, with the properties of the lake's client. */
    record Storage(String address, Map<String, String> properties) implements SeedLocation {
        @Override
        public String toString() {
            return address;
        }
    }

    /** A peer, or a backup on any web server. */
    record Web(URL url) implements SeedLocation {
        /** Without the user and the query, which may hold secrets. */
        @Override
        public String toString() {
            return url.getProtocol() + "://" + url.getHost() + (url.getPort() < 0 ? "" : ":" + url.getPort())
                    + url.getPath();
        }
    }

    /** No mistake quotes the value. */
    private static SeedLocation parse(Item setting, Layers layers) {
        String text = setting.text();
        if (text.matches(ObjectStorage.ADDRESS)) {
            return new Storage(text, LakeKeys.properties(layers));
        } else if (!text.contains("://")) {
            if (text.matches("[^/]+:\\d+/?")) {
                throw setting.mistake("put http:// or https:// before a peer's address");
            }
            return new File(setting.path());
        }
        try {
            URI uri = new URI(text);
            if ("file".equalsIgnoreCase(uri.getScheme())) {
                return new File(Path.of(uri));
            }
            if (text.matches("(?is)https?://[^/?#].*") && uri.toURL().getPort() <= 0xffff) {
                return new Web(uri.toURL());
            }
        } catch (URISyntaxException | MalformedURLException | IllegalArgumentException e) {
            // Refused below.
        }
        throw setting.mistake(
                "expected a backup file, s3://bucket/key, or an http or https URL such as http://peer:7380");
    }

    static Optional<SeedLocation> of(Layers layers) {
        return layers.find(Key.SEED_FROM).map(setting -> parse(setting, layers));
    }
}
