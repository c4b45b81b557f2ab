package dev.sideduck.proxy.lake;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sideduck.proxy.config.Config;
import dev.sideduck.proxy.config.Key;
import dev.sideduck.proxy.config.Layers;
import dev.sideduck.replicator.lake.catalog.LakeSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LakeSettingsTest {
    private static LakeSettings read(Map<Key, String> given) {
        Map<Key, String> flags = new HashMap<>(given);
        flags.put(Key.SOURCE, "mysql://reader:password@db/shop");
        return Config.of(new Layers(flags, Map.of(), null)).replicator().lake();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            s3://bucket/a           | LAKE_EVERY      | 1m                             | need a catalog
            gs://bucket             | LAKE_EVERY      | 1m                             | expected a folder
            s3://key:s3cret@bucket  | LAKE_EVERY      | 1m                             | expected a folder
            lake                    | LAKE_CATALOG    | jdbc:postgresql://h?p=s3cret   | jdbc:mysql://
            lake                    | LAKE_PROPERTIES | s3cret                         | entries such as
            lake                    | LAKE_PREFIX     | ../a                           | letters, digits
            lake                    | LAKE_DELETES    | equality                       | positions, vectors
            lake                    | TABLES          | [{name: a.b, lake: only}]      | 'only' is not supported
            """)
    void mistakesAreNamedWithoutSecrets(String lake, Key key, String value, String message) {
        assertThatThrownBy(() -> read(Map.of(Key.LAKE, lake, key, value)))
                .hasMessageContaining(message)
                .hasMessageNotContaining("s3cret");
    }

    @Test
    void failuresAreDescribedWithoutSecrets(@TempDir Path directory) throws IOException {
        Path file = Files.writeString(directory.resolve("secrets"), "# Ours\n\ntoken = s3cret=1\n");
        LakeSettings settings = read(Map.of(Key.LAKE, "lake", Key.LAKE_PROPERTIES_FILE, file.toString()));
        assertThat(settings.properties()).containsOnly(Map.entry("token", "s3cret=1"));
        assertThat(settings.describe(new IOException(
                        "jdbc:mysql://me:s3cret@db/a?password=s3cret&x=1", new IOException("bad\ns3cret=1"))))
                .isEqualTo("jdbc:mysql://***db/a?password=***&x=1 (bad ***)");
    }
}
