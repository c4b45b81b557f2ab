package dev.sideduck.proxy.lake;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sideduck.proxy.config.Key;
import dev.sideduck.testkit.Await;
import dev.sideduck.testkit.Http;
import dev.sideduck.testkit.MySqlServer;
import dev.sideduck.testkit.ScratchDirectory;
import dev.sideduck.testkit.SideduckProcess;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Table;
import org.apache.iceberg.aws.s3.S3FileIO;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.hadoop.HadoopCatalog;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.jdbc.JdbcCatalog;

/** An empty lake, which is read with Iceberg's own catalogs and reader. */
final class TestLake implements AutoCloseable {
    enum Kind {
        FOLDER,
        REST,
        JDBC
    }

    private final ScratchDirectory folder = new ScratchDirectory("lake");
    private final Map<Key, String> settings = new EnumMap<>(Map.of(Key.LAKE_EVERY, "300ms"));
    private final Catalog catalog;
    private RestCatalogServer rest;

    TestLake(Kind kind) {
        if (kind == Kind.FOLDER) {
            settings.put(Key.LAKE, folder.path().toString());
            catalog = new HadoopCatalog(new Configuration(), "file://" + folder.path());
            return;
        }
        MySqlServer server = MySqlServer.shared();
        String jdbc = server.jdbcUrl(server.createDatabase("catalog")) + "&user=root";
        settings.put(Key.LAKE, S3Server.BUCKET + "/" + UUID.randomUUID());
        Map<String, String> properties = new HashMap<>(S3Server.properties(S3Server.PORT));
        properties.putAll(Map.of(
                "uri",
                jdbc,
                "warehouse",
                settings.get(Key.LAKE),
                "io-impl",
                S3FileIO.class.getName(),
                "jdbc.schema-version",
                "V1",
                "jdbc.nullDatabaseMeansCurrent",
                "true"));
        catalog = new JdbcCatalog();
        catalog.initialize("lake", properties);
        rest = kind == Kind.REST ? new RestCatalogServer(catalog) : null;
        settings.put(Key.LAKE_CATALOG, rest == null ? jdbc : rest.address());
        reachStorageAt(S3Server.PORT);
    }

    TestLake reachStorageAt(int port) {
        return with(
                Key.LAKE_PROPERTIES,
                S3Server.properties(port).entrySet().stream()
                        .map(Object::toString)
                        .collect(Collectors.joining(",")));
    }

    TestLake with(Key key, String value) {
        settings.put(key, value);
        return this;
    }

    Map<Key, String> settings() {
        return settings;
    }

    Path folder() {
        return folder.path();
    }

    Catalog catalog() {
        return catalog;
    }

    RestCatalogServer rest() {
        return rest;
    }

    /** Not yet started. */
    SideduckProcess process(String sourceUrl) {
        SideduckProcess sideduck = new SideduckProcess(sourceUrl).env("AWS_EC2_METADATA_DISABLED", "true");
        settings.forEach((key, value) -> sideduck.flag(key.flag(), value));
        return sideduck;
    }

    Table table(String namespace, String name) {
        return catalog.loadTable(TableIdentifier.of(namespace, name));
    }

    List<Map<String, Object>> rows(TableIdentifier name) {
        String inFolder = Pattern.compile("[^\\w-]")
                .matcher(name.name())
                .replaceAll(odd -> "@%04x".formatted(odd.group().codePointAt(0)));
        return rows(IcebergGenerics.read(
                table(name.namespace().level(0), catalog instanceof HadoopCatalog ? inFolder : name.name())));
    }

    static List<Map<String, Object>> rows(IcebergGenerics.ScanBuilder scan) {
        List<Map<String, Object>> rows = new ArrayList<>();
        try (CloseableIterable<Record> records = scan.build()) {
            for (Record record : records) {
                Map<String, Object> row = new LinkedHashMap<>();
                record.struct().fields().stream()
                        .filter(field -> !MetadataColumns.isMetadataColumn(field.name()))
                        .forEach(field -> row.put(field.name(), plain(record.getField(field.name()))));
                rows.add(row);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return rows;
    }

    private static Object plain(Object value) {
        return value instanceof Record geometry ? List.of(geometry.get(0), geometry.get(1)) : value;
    }

    /** Waits until the lake has all that the source has committed by now, and returns its status. */
    static JsonNode awaitPublished(Http sidecar) {
        long since = System.nanoTime();
        // This only hurries replication along.
        sidecar.post("/v1/query", Map.of("sql", "SELECT 1", "fresh", true));
        JsonNode[] lake = {null};
        Await.untilPasses(Duration.ofSeconds(Long.getLong("patience", 300)), () -> {
            double waited = (System.nanoTime() - since) / 1e9;
            JsonNode status = Http.okJson(sidecar.get("/v1/status"));
            lake[0] = status.path("lake");
            assertThat(status.path("tables").findValuesAsText("state")).isSubsetOf("live");
            assertThat(lake[0].path("lag_seconds").asDouble()).as("%s", lake[0]).isLessThan(waited);
            assertThat(lake[0].hasNonNull("tag")
                            || lake[0].findValuesAsText("state").contains("standby"))
                    .isTrue();
        });
        return lake[0];
    }

    /** Compares every value of a database with MySQL's, once the sidecar has published it. */
    void assertEqual(Http sidecar, MySqlServer server, String database) {
        new LakeOracle(server, awaitPublished(sidecar)).assertEqual(database, this::rows);
    }

    @Override
    public void close() throws IOException {
        if (rest != null) {
            rest.close();
        }
        ((Closeable) catalog).close();
        folder.close();
    }
}
