package dev.sideduck.replicator.lake.catalog;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.aws.HttpClientProperties;
import org.apache.iceberg.aws.s3.S3FileIO;
import org.apache.iceberg.aws.s3.S3FileIOProperties;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;

/** Whole files to and from S3 and what is compatible with it. Credentials are those that the AWS SDK finds. */
public final class ObjectStorage implements AutoCloseable {
    /** An address in a bucket, which has no place for secrets. */
    public static final String ADDRESS = "s3://[\\w.-]+(/[^?#]*)?";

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
        // Iceberg's own defaults take a minute to tell that a server is down.
        all.putIfAbsent(S3FileIOProperties.S3_RETRY_MIN_WAIT_MS, "100");
        all.putIfAbsent(S3FileIOProperties.S3_RETRY_MAX_WAIT_MS, "2000");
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

    /** Puts a file, or the files of a folder, at an address. No exception's message holds a secret. */
    public void put(Path local, String address) throws IOException {
        try (Stream<Path> all = Files.walk(local)) {
            // A folder's manifest lies at its top, and goes last.
            for (Path file : all.filter(Files::isRegularFile)
                    .sorted(Comparator.comparing(Path::getNameCount).reversed())
                    .toList()) {
                upload(file, io, file.equals(local) ? address : address + "/" + local.relativize(file));
            }
        } catch (RuntimeException e) {
            throw failure(e);
        }
    }

    /** Whether there is an object at the address, or under it. */
    public boolean isTaken(String address) throws IOException {
        try {
            return io.newInputFile(address).exists()
                    || io.listPrefix(address + "/").iterator().hasNext();
        } catch (RuntimeException e) {
            throw failure(e);
        }
    }

    /** Closing the stream closes this too, as does a failure. */
    public InputStream openOnce(String address) throws IOException {
        try {
            InputFile file = io.newInputFile(address);
            if (!file.exists()) {
                throw new NotFoundException("there is no such object");
            }
            return new FilterInputStream(file.newStream()) {
                @Override
                public void close() throws IOException {
                    try (io) {
                        super.close();
                    }
                }
            };
        } catch (RuntimeException e) {
            close();
            throw failure(e);
        }
    }

    private IOException failure(RuntimeException cause) {
        return new IOException(LakeSettings.describe(cause, properties));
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
