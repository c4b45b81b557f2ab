package dev.sideduck.proxy.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.sideduck.proxy.TestSidecar;
import dev.sideduck.proxy.auth.User;
import dev.sideduck.proxy.auth.Users;
import dev.sideduck.proxy.config.Key;
import dev.sideduck.proxy.config.Layers;
import dev.sideduck.proxy.config.SeedLocation;
import dev.sideduck.testkit.FreePorts;
import dev.sideduck.testkit.Http;
import dev.sideduck.testkit.MySqlServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.Test;

class WebSeedTest {
    private static final Users OWN = new Users(List.of(User.unrestricted("own", () -> "own-secret")));

    private static SeedLocation location(String text) {
        return SeedLocation.of(new Layers(Map.of(Key.SEED_FROM, text), Map.of(), null))
                .orElseThrow();
    }

    private static WebSeed seed(String url) {
        return new WebSeed((SeedLocation.Web) location(url), OWN, null);
    }

    @Test
    void logsInOnlyAtAPeersAddressAndNeverAfterARedirect() throws IOException {
        List<String> seen = new CopyOnWriteArrayList<>();
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            String path = exchange.getRequestURI().getPath();
            seen.add(exchange.getRequestURI() + " "
                    + exchange.getRequestHeaders().getFirst("Authorization"));
            exchange.getResponseHeaders().set("Location", path.equals("/away") ? "file:///none" : "/moved/v1/backup");
            exchange.sendResponseHeaders(path.matches("/v1/backup|/away") ? 307 : 200, -1);
            exchange.close();
        });
        server.start();
        try {
            String host = "127.0.0.1:" + server.getAddress().getPort();
            WebSeed withSecrets = seed("HTTP://me:p%40s+s@" + host + "/v1/backup?token=t");

            seed("http://" + host).open().close();
            seed("http://" + host + "/shop.zip?signature=s").open().close();
            withSecrets.open().close();

            assertThat(seen)
                    .containsExactly(
                            "/v1/backup " + Http.basic("own", "own-secret"),
                            "/moved/v1/backup null",
                            "/shop.zip?signature=s null",
                            "/v1/backup?token=t " + Http.basic("me", "p@s+s"),
                            "/moved/v1/backup null");
            assertThat(withSecrets.name()).isEqualTo("http://" + host + "/v1/backup");
            assertThatThrownBy(seed("http://" + host + "/away")::open).hasMessageContaining("less secure");
        } finally {
            server.stop(0);
        }
    }

    @Test
    void aMistakenAddressIsRefusedWithoutBeingQuoted() {
        for (String text :
                List.of("s3://key:hush@bucket/a", "http://me:hush hush@peer", "me:hush@peer:7380", "http://")) {
            assertThatThrownBy(() -> location(text))
                    .hasMessageContaining("--seed-from")
                    .hasMessageNotContaining("hush");
        }
    }

    @Test
    void saysWhyAPeerGivesNothing() throws IOException {
        MySqlServer server = MySqlServer.shared();
        String source = server.sourceUrl(server.createDatabase("peer"));
        String users = "[{name: own, password: own-secret, admin: true}, {name: guest, password: guest}]";
        try (TestSidecar peer = new TestSidecar(source, Map.of(Key.USERS, users))) {
            String host = "127.0.0.1:" + peer.port(Key.HTTP_PORT);

            try (ZipInputStream backup =
                    new ZipInputStream(seed("http://" + host).open())) {
                assertThat(backup.getNextEntry().getName()).isEqualTo("manifest.json");
            }
            assertThatThrownBy(seed("http://guest:guest@" + host)::open)
                    .hasMessageContainingAll("403", "administrator");
            assertThatThrownBy(seed("http://own:wrong@" + host)::open).hasMessageContaining("401");
            assertThatThrownBy(seed("http://" + host + "/v1/backup?format=csv")::open)
                    .hasMessageContainingAll("400", "parquet");
        }
    }

    @Test
    void aSidecarThatIsItsOwnSeedCopiesFromMySql() {
        MySqlServer server = MySqlServer.shared();
        String database = server.createDatabase("own");
        server.executeIn(database, "CREATE TABLE t (id INT PRIMARY KEY)", "INSERT INTO t VALUES (1)");
        String port = Integer.toString(FreePorts.free());

        try (TestSidecar sidecar = new TestSidecar(
                server.sourceUrl(database), Map.of(Key.HTTP_PORT, port, Key.SEED_FROM, "http://127.0.0.1:" + port))) {
            assertThat(sidecar.sidecar().replica().status().tables())
                    .singleElement()
                    .satisfies(table -> assertThat(table.rows()).isOne());
        }
    }
}
