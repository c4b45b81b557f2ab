package dev.sideduck.replicator.lake.catalog;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.aws.HttpClientProperties;
import org.apache.iceberg.aws.s3.S3FileIO;
import org.apache.iceberg.aws.s3.S3FileIOProperties;
import org.apache.iceberg.io.FileIO;

/** Whole files to and from S3 and what is compatible with it. Credentials are those that the AWS SDK finds. */
public final class ObjectStorage implements AutoCloseable {
    private final Map<String, String> properties;
    private final S3FileIO io = new S3FileIO();

    /** Takes Iceberg's properties, such as {@code s3.endpoint}. */
    public ObjectStorage(Map<String, String> given) {
        properties = withDefaults(given);
        io.initialize(properties);
    }

    static Map<String, String> withDefaults(Map<String, String> given) {
        Map<String, String> all = new HashMap<>(given);
        all.putIfAbsent(HttpClientProperties.CLIENT_TYPE, HttpClientProperties.CLIENT_TYPE_URLCONNECTION);
        Stream.of("AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL")
                .map(System::getenv)
                .filter(url -> url != null && !url.isEmpty())
                .forEach(url -> all.putIfAbsent(S3FileIOProperties.ENDPOINT, url));
        if (all.containsKey(S3FileIOProperties.ENDPOINT)) {
            // Few servers besides Amazon's have a host name for each bucket.
            all.putIfAbsent(S3FileIOProperties.PATH_STYLE_ACCESS, "true");
        }
        return all;
    }

    public static void upload(Path file, FileIO io, String location) {
        try (OutputStream out = io.newOutputFile(location).createOrOverwrite()) {
            Files.copy(file, out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static Path download(FileIO io, String location, Path file) {
        try (InputStream in = io.newInputFile(location).newStream()) {
            Files.copy(in, file, StandardCopyOption.REPLACE_EXISTING);
            return file;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        io.close();
    }
}
