package dev.sideduck.proxy.lake;

import dev.sideduck.testkit.FreePorts;
import java.net.URI;
import java.util.Map;
import org.gaul.s3proxy.S3Proxy;
import org.gaul.s3proxy.auth.AuthenticationType;
import org.gaul.s3proxy.nio2blob.TransientNio2BlobStore;

/** S3Proxy on loopback, with one bucket in memory and static credentials. */
final class S3Server {
    static final String BUCKET = "s3://lake";
    static final String KEY_ID = "sideduck-test";
    static final String SECRET = "s3-secret-of-the-test";
    static final String REGION = "us-east-1";
    static final int PORT = start();

    private S3Server() {}

    private static int start() {
        System.setProperty("aws.disableEc2Metadata", "true");
        TransientNio2BlobStore store = new TransientNio2BlobStore();
        store.createContainer("lake");
        S3Proxy server = S3Proxy.builder()
                .blobStore(store)
                .endpoint(URI.create(endpoint(0)))
                .awsAuthentication(AuthenticationType.AWS_V4, KEY_ID, SECRET)
                .build();
        try {
            server.start();
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
        return server.getPort();
    }

    static String endpoint(int port) {
        return "http://" + FreePorts.LOOPBACK + ":" + port;
    }

    /** Iceberg's properties for this server, or for a relay to it. */
    static Map<String, String> properties(int port) {
        return Map.of(
                "s3.endpoint",
                endpoint(port),
                "s3.path-style-access",
                "true",
                "s3.access-key-id",
                KEY_ID,
                "s3.secret-access-key",
                SECRET,
                "client.region",
                REGION,
                "http-client.type",
                "urlconnection");
    }

    /** The same as the AWS SDK's variables. */
    static Map<String, String> environment() {
        return Map.of(
                "AWS_ENDPOINT_URL", endpoint(PORT),
                "AWS_ACCESS_KEY_ID", KEY_ID,
                "AWS_SECRET_ACCESS_KEY", SECRET,
                "AWS_REGION", REGION,
                "AWS_EC2_METADATA_DISABLED", "true");
    }
}
