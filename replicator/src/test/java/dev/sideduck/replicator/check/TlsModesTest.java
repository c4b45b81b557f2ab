package dev.sideduck.replicator.check;

import static dev.sideduck.replicator.check.Finding.Status.FAILURE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sideduck.replicator.SourceConfig;
import dev.sideduck.replicator.SourceConfig.TlsMode;
import dev.sideduck.replicator.position.FileOffset;
import dev.sideduck.replicator.source.SourceConnections;
import dev.sideduck.replicator.source.SourceConnector;
import dev.sideduck.testkit.Flavor;
import dev.sideduck.testkit.MySqlServer;
import dev.sideduck.testkit.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TlsModesTest {
    private static final String STORE_PASSWORD = "throwaway";

    @TempDir
    static Path directory;

    private static Path authority;
    private static SSLContext serverTls;

    @Test
    void eachModeAcceptsAndRefusesWhatItShould() {
        assumeTrue(Flavor.selected() != Flavor.MYSQL_5_7, "its yaSSL build has no TLS that Java accepts");
        Checks checks = new Checks(directory);

        try (MySqlServer mysql = MySqlServer.start()) {
            mysql.restartWith(
                    "--ssl-cert=" + mysql.share(directory.resolve("server.pem")),
                    "--ssl-key=" + mysql.share(directory.resolve("key.pem")),
                    "--ssl-ca=" + mysql.share(authority));
            for (TlsMode mode : TlsMode.values()) {
                SourceConfig source = source(mysql, "localhost", mode, authority);
                assertThat(checks.problems(source)).isEmpty();
                assertThat(checks.all(source).get(2).detail()).startsWith(mode == TlsMode.DISABLED ? "not" : "TLSv1.");
            }
            assertThat(checks.problems(source(mysql, MySqlServer.HOST, TlsMode.VERIFY_CA, authority)))
                    .isEmpty();
            checks.expect(source(mysql, MySqlServer.HOST, TlsMode.VERIFY_IDENTITY, authority), FAILURE, "TLS", "name");
            for (Path wrong : new Path[] {null, directory.resolve("stranger.pem")}) {
                checks.expect(source(mysql, "localhost", TlsMode.VERIFY_CA, wrong), FAILURE, "TLS", "ssl-ca");
                checks.expect(source(mysql, "localhost", TlsMode.VERIFY_IDENTITY, wrong), FAILURE, "TLS", "ssl-ca");
            }
            assertThatThrownBy(() -> readBinlog(source(mysql, MySqlServer.HOST, TlsMode.VERIFY_IDENTITY, authority)))
                    .isInstanceOf(SSLException.class);
            assertThatThrownBy(() -> readBinlog(source(mysql, "localhost", TlsMode.VERIFY_CA, null)))
                    .isInstanceOf(SSLException.class);
            checks.expect(
                    source(mysql, "localhost", TlsMode.VERIFY_CA, directory.resolve("key.pem")),
                    FAILURE,
                    "settings",
                    "PEM");

            mysql.execute("SET GLOBAL require_secure_transport = ON");
            assertThat(checks.problems(source(mysql, "localhost", TlsMode.DISABLED, null)))
                    .singleElement()
                    .satisfies(finding -> assertThat(finding.remedy()).contains("requires TLS"));

            mysql.restartWith(mysql.flavor().isMariaDb() ? "--skip-ssl" : "--tls-version=");
            assertThat(checks.problems(source(mysql, "localhost", TlsMode.PREFERRED, null)))
                    .isEmpty();
            checks.expect(source(mysql, "localhost", TlsMode.REQUIRED, null), FAILURE, "TLS", "ssl_cert");
        }
    }

    @Test
    void sendsTheLatestTokenOnEachConnectionAndOnlyOverVerifiedTls() throws IOException {
        AtomicInteger rotations = new AtomicInteger();
        String token = "t".repeat(1200);
        try (TokenServer server = new TokenServer(serverTls)) {
            for (TlsMode mode : List.of(TlsMode.REQUIRED, TlsMode.VERIFY_IDENTITY)) {
                rotations.set(0);
                SourceConfig source = new SourceConfig(
                        "localhost",
                        server.port(),
                        "iam",
                        () -> token + rotations.incrementAndGet(),
                        null,
                        mode,
                        authority);
                new Checks(directory)
                        .expect(source, FAILURE, "log-in", mode.verifies() ? "password" : "VERIFY_IDENTITY");
                assertThatThrownBy(() -> readBinlog(source))
                        .hasMessageContaining(mode.verifies() ? "Access denied" : "verified TLS");
            }
            assertThat(server.tokens).containsExactly(token + 1, token + 2);
        }
    }

    /** With no other connection before it, which would fail first. */
    private static void readBinlog(SourceConfig source) throws Exception {
        try (SourceConnections connections = new SourceConnections(new SourceConnector(source))) {
            connections.binlog().from(new FileOffset("binlog.1", 4)).read(event -> false);
        }
    }

    private static SourceConfig source(MySqlServer mysql, String host, TlsMode mode, Path authority) {
        return new SourceConfig(
                host, mysql.port(), MySqlServer.USER, () -> MySqlServer.PASSWORD, null, mode, authority);
    }

    /** An authority, a certificate for localhost that it signed, and an unrelated authority. */
    @BeforeAll
    static void makeCertificates() throws IOException, GeneralSecurityException {
        Path file = directory.resolve("store.p12");
        generate(file, "-alias", "ca", "-dname", "CN=authority", "-ext", "bc:c");
        generate(file, "-alias", "stranger", "-dname", "CN=stranger", "-ext", "bc:c");
        generate(file, "-alias", "server", "-dname", "CN=localhost", "-ext", "san=dns:localhost", "-signer", "ca");
        KeyStore store = KeyStore.getInstance(file.toFile(), STORE_PASSWORD.toCharArray());
        for (String alias : List.of("ca", "stranger", "server")) {
            writePem(alias, "CERTIFICATE", store.getCertificate(alias).getEncoded());
        }
        writePem(
                "key",
                "PRIVATE KEY",
                store.getKey("server", STORE_PASSWORD.toCharArray()).getEncoded());
        authority = directory.resolve("ca.pem");
        store.deleteEntry("ca");
        store.deleteEntry("stranger");
        KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(store, STORE_PASSWORD.toCharArray());
        serverTls = SSLContext.getInstance("TLS");
        serverTls.init(keys.getKeyManagers(), null, null);
    }

    private static void generate(Path store, String... arguments) {
        String keytool = Path.of(Programs.java()).resolveSibling("keytool").toString();
        Stream<String> common = Stream.of(
                keytool, "-genkeypair", "-keyalg", "RSA", "-keystore", store.toString(), "-storepass", STORE_PASSWORD);
        Programs.output(Stream.concat(common, Stream.of(arguments)).toList(), "");
    }

    private static void writePem(String name, String kind, byte[] encoded) throws IOException {
        String body = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(encoded);
        Files.writeString(
                directory.resolve(name + ".pem"),
                "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n".formatted(kind, body));
    }
}
