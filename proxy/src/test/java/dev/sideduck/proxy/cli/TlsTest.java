package dev.sideduck.proxy.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sideduck.proxy.TestSidecar;
import dev.sideduck.proxy.config.Key;
import dev.sideduck.proxy.config.Layers;
import dev.sideduck.proxy.config.Listeners;
import dev.sideduck.proxy.config.SeedLocation;
import dev.sideduck.replicator.SetupException;
import dev.sideduck.testkit.MySqlServer;
import dev.sideduck.testkit.Programs;
import dev.sideduck.testkit.RunSql;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.net.ssl.SSLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TlsTest {
    private static final String STORE_PASSWORD = "unimportant";

    @TempDir
    Path directory;

    private Listeners.Certificate certificate(String name) throws Exception {
        Path store = directory.resolve(name + ".p12");
        String keytool = Path.of(Programs.java()).resolveSibling("keytool").toString();
        Programs.output(
                List.of(
                        keytool,
                        "-genkeypair",
                        "-keyalg",
                        "EC",
                        "-dname",
                        "CN=" + name,
                        "-alias",
                        name,
                        "-keystore",
                        store.toString(),
                        "-storepass",
                        STORE_PASSWORD),
                "");
        KeyStore keys = KeyStore.getInstance(store.toFile(), STORE_PASSWORD.toCharArray());
        return new Listeners.Certificate(
                pem(name + ".crt", "CERTIFICATE", keys.getCertificate(name).getEncoded()),
                pem(
                        name + ".key",
                        "PRIVATE KEY",
                        keys.getKey(name, STORE_PASSWORD.toCharArray()).getEncoded()));
    }

    private Path pem(String file, String kind, byte[] content) throws IOException {
        return Files.writeString(
                directory.resolve(file),
                "-----BEGIN " + kind + "-----\n" + Base64.getMimeEncoder().encodeToString(content) + "\n-----END "
                        + kind + "-----\n");
    }

    @Test
    void oneCertificateServesBothPorts() throws Exception {
        Listeners.Certificate own = certificate("own");
        Listeners.Certificate other = certificate("other");
        String database = MySqlServer.shared().createDatabase("tls");
        String source = MySqlServer.shared().sourceUrl(database);
        Map<Key, String> flags = new HashMap<>(Map.of(
                Key.SOURCE,
                source,
                Key.TLS_CERT,
                own.chain().toString(),
                Key.TLS_KEY,
                own.key().toString()));

        try (TestSidecar sidecar = new TestSidecar(source, flags);
                Connection jdbc = DriverManager.getConnection(
                        RunSql.jdbcUrl(sidecar.port(Key.MYSQL_PORT), database, "sslMode=REQUIRED"),
                        MySqlServer.USER,
                        MySqlServer.PASSWORD)) {
            flags.put(Key.HTTP_PORT, Integer.toString(sidecar.port(Key.HTTP_PORT)));

            assertThat(RunSql.value(jdbc, "SELECT 1")).isEqualTo("1");
            assertThat(new SidecarClient(new Layers(flags, Map.of(), null)).get("/v1/status"))
                    .contains("\"ready\":true");
            assertThatThrownBy(() -> sidecar.http().get("/v1/status")).isInstanceOf(UncheckedIOException.class);
            SeedLocation.Web peer = new SeedLocation.Web(URI.create("https://127.0.0.1:" + sidecar.port(Key.HTTP_PORT))
                    .toURL());
            try (InputStream backup = new WebSeed(peer, sidecar.config().users(), own).open()) {
                assertThat(backup).isNotEmpty();
            }
            assertThatThrownBy(new WebSeed(peer, sidecar.config().users(), other)::open)
                    .hasCauseInstanceOf(SSLException.class);
            flags.put(Key.TLS_CERT, other.chain().toString());
            assertThatThrownBy(() -> new SidecarClient(new Layers(flags, Map.of(), null)).get("/v1/status"))
                    .isInstanceOf(IOException.class);
        }
        assertThatThrownBy(() -> Certificates.serverContext(new Listeners.Certificate(own.chain(), other.key())))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("is not the key of the first certificate");
        assertThatThrownBy(() -> Certificates.serverContext(new Listeners.Certificate(own.key(), own.chain())))
                .hasMessageContaining("must hold PEM certificates");
    }

    @ParameterizedTest
    @CsvSource({"RSA, 2048, 26", "EC, 256, 28"})
    void readsTheOlderFormsOfKey(String algorithm, int bits, int wrapperBytes) throws Exception {
        KeyPairGenerator generator = KeyPairGenerator.getInstance(algorithm);
        generator.initialize(bits);
        KeyPair pair = generator.generateKeyPair();
        byte[] pkcs8 = pair.getPrivate().getEncoded();
        Path file = pem("old.key", algorithm + " PRIVATE KEY", Arrays.copyOfRange(pkcs8, wrapperBytes, pkcs8.length));

        assertThat(PrivateKeys.read(file, pair.getPublic()).getEncoded()).isEqualTo(pkcs8);
    }
}
