package dev.sideduck.proxy.mysql;

import static dev.sideduck.testkit.MySqlServer.PASSWORD;
import static dev.sideduck.testkit.MySqlServer.USER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sideduck.proxy.engine.Engine;
import dev.sideduck.proxy.metadata.InformationSchema;
import dev.sideduck.proxy.mysql.Twins.Driver;
import dev.sideduck.proxy.query.QueryService;
import dev.sideduck.proxy.query.request.QueryLimits;
import dev.sideduck.proxy.session.ClientMemory;
import dev.sideduck.replicator.service.Replica;
import dev.sideduck.testkit.Await;
import dev.sideduck.testkit.MySqlServer;
import dev.sideduck.testkit.RunSql;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HexFormat;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PortLimitsTest {
    /** Logs in as the user without a password, with mysql_native_password. */
    private static final String LOG_IN =
            "26000001" + "00820000" + "00000001" + "2d" + "00".repeat(23) + "6f70656e00" + "00";

    private final EventLoopGroup loops = new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory());
    private final Replica replica = Twins.SIDECAR.sidecar().replica();
    private final InformationSchema schema = new InformationSchema(replica);
    private final QueryService queries =
            new QueryService(replica, QueryLimits.DEFAULT, schema, (dialect, failure, cached, nanos) -> {});
    private MySqlPort server;

    @AfterEach
    void stop() {
        loops.shutdownGracefully(0, 1, TimeUnit.SECONDS).syncUninterruptibly();
        queries.close();
    }

    @Test
    void refusesOneConnectionTooMany() throws SQLException {
        int port = listen(new MySqlLimits(1, Duration.ofMinutes(1), 10, new ClientMemory(0)));
        try (Connection first = connect(port)) {
            assertThatThrownBy(() -> connect(port)).hasMessageContaining("Too many connections");
            assertThat(first.isValid(60)).isTrue();
        }
        Await.until("a free place", () -> server.connections() == 0);
        connect(port).close();
    }

    @Test
    void dropsAClientThatDoesNotLogIn() throws IOException {
        assertThat(exchange(listen(new MySqlLimits(5, Duration.ofMillis(1), 10, new ClientMemory(0))), ""))
                .endsWith("caching_sha2_password\0");
    }

    @Test
    void limitsPreparedStatementsAndTheirData() throws SQLException {
        try (Connection copy = Driver.PREPARED.connect(
                listen(new MySqlLimits(5, Duration.ofMinutes(1), 2, new ClientMemory(1 << 20))),
                Twins.DATABASE,
                USER,
                PASSWORD,
                "blobSendChunkSize=20000")) {
            PreparedStatement first = copy.prepareStatement("SELECT id FROM strings WHERE bl = ?");
            PreparedStatement second = copy.prepareStatement("SELECT 2");
            assertThatThrownBy(() -> copy.prepareStatement("SELECT 3")).hasMessageContaining("close some");
            second.close();
            assertThat(copy.prepareStatement("SELECT 3").executeQuery().next()).isTrue();

            first.setBinaryStream(1, new ByteArrayInputStream(new byte[400_000]));
            assertThatThrownBy(first::executeQuery).hasMessageContaining("raise the setting memory");
            first.setBytes(1, new byte[] {(byte) 0xFB});
            assertThat(first.executeQuery().next()).isTrue();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "false, ffff7f01, bigger than",
        "false, 0100000100, Malformed communication packet",
        "true, 00000000, Malformed communication packet",
        "true, 020000001701, Malformed communication packet",
        "true, 01000000630100000001, Unknown command",
        "true, 090000001c07000000010000000100000001, Unknown prepared statement",
        "true, 09000000026d697373696e670a0100000001, Unknown database",
        "true, 010000000e01000000090100000001, Questions:"
    })
    void badPacketsHarmOnlyTheirOwnConnection(boolean loggedIn, String hex, String answer) throws Exception {
        int port = listen(MySqlLimits.within(1 << 20));
        try (Connection bystander = connect(port)) {
            assertThat(exchange(port, (loggedIn ? LOG_IN : "") + hex)).contains(answer);
            assertThat(RunSql.value(bystander, "SELECT MAX(i) FROM counted")).isEqualTo("9999");
        }
    }

    @Test
    void connectionsShareOneBudgetAndGiveItBack() throws SQLException {
        int port = listen(MySqlLimits.within(3 << 20));
        String fill = "SET @a = REPEAT('x', 1000000)";
        try (Connection second = connect(port)) {
            try (Connection first = connect(port);
                    Connection third = connect(port)) {
                assertThat(Transcript.of(first, fill)).allMatch(line -> line.endsWith("OK"));
                assertThat(Transcript.of(second, fill)).allMatch(line -> line.endsWith("1037 HY001"));
                assertThatThrownBy(() -> third.createStatement().execute("DO '" + "x".repeat(600_000) + "'"))
                        .hasMessageContaining("raise the setting memory");
                assertThat(RunSql.value(second, "SELECT MAX(i) FROM counted")).isEqualTo("9999");
            }
            Await.until(
                    "the others' memory",
                    () -> Transcript.of(second, fill).get(0).endsWith("OK"));
        }
    }

    @Test
    void listsFields() throws IOException {
        String use = packet("\2" + Twins.DATABASE);

        assertThat(exchange(listen(MySqlLimits.within(1 << 20)), LOG_IN + use + packet("\4children\0") + packet("\1")))
                .containsSubsequence("line", "number_id", "doubled");
    }

    private static String packet(String payload) {
        return "%02x000000".formatted(payload.length())
                + HexFormat.of().formatHex(payload.getBytes(StandardCharsets.UTF_8));
    }

    /** Sends the bytes, and returns all that the server says until it closes the connection. */
    private static String exchange(int port, String hex) throws IOException {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            socket.setSoTimeout((int) Await.PATIENCE.toMillis());
            socket.getOutputStream().write(HexFormat.of().parseHex(hex));
            return new String(socket.getInputStream().readAllBytes(), StandardCharsets.ISO_8859_1);
        }
    }

    private static Connection connect(int port) throws SQLException {
        return Driver.PREPARED.connect(port, Twins.DATABASE, USER, PASSWORD);
    }

    private int listen(MySqlLimits limits) {
        server = new MySqlPort(
                replica,
                new Engine(queries, schema, Path.of("target")),
                Twins.SIDECAR.config().users(),
                () -> {
                    throw new AssertionError("No client here asks for TLS");
                },
                limits,
                null);
        return ((InetSocketAddress) new ServerBootstrap()
                        .group(loops)
                        .channel(NioServerSocketChannel.class)
                        .childHandler(server)
                        .bind(MySqlServer.HOST, 0)
                        .syncUninterruptibly()
                        .channel()
                        .localAddress())
                .getPort();
    }
}
