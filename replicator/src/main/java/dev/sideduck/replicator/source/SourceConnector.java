package dev.sideduck.replicator.source;

import com.mysql.cj.conf.ConnectionUrl;
import com.mysql.cj.conf.HostInfo;
import com.mysql.cj.protocol.a.authentication.MysqlClearPasswordPlugin;
import dev.sideduck.replicator.SourceConfig;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.function.Supplier;

/** Logs in to the source with Connector/J. */
public final class SourceConnector {
    /** A source that leaves a quick statement or a heartbeat unanswered for this long is taken to be gone. */
    static final Duration SILENCE_LIMIT = Duration.ofSeconds(8);

    static final Duration LOG_IN_TIMEOUT = Duration.ofSeconds(7);
    static final Duration READ_TIMEOUT = Duration.ofMinutes(5);
    static final Duration WRITE_TIMEOUT = Duration.ofHours(1);

    // The server's defaults could otherwise hide rows, change values or drop a connection that waits for DuckDB.
    private static final String SESSION = "SET NAMES utf8mb4, time_zone = '+00:00', sql_mode = 'ALLOW_INVALID_DATES',"
            + " sql_select_limit = 18446744073709551615, sql_big_selects = 1, sql_auto_is_null = 0,"
            + " wait_timeout = 86400, net_write_timeout = " + WRITE_TIMEOUT.toSeconds();

    private final SourceConfig config;

    public SourceConnector(SourceConfig config) {
        this.config = config;
    }

    SourceConfig config() {
        return config;
    }

    /** A session in UTC and utf8mb4, with no default database and no limit on the time of a statement. */
    public Connection connect() throws SQLException {
        Connection connection = connect(() -> new SourceSocket(config));
        setReadTimeout(connection, READ_TIMEOUT);
        return connection;
    }

    Connection connect(Supplier<SourceSocket> sockets) throws SQLException {
        Connection connection = logIn(Map.of(), sockets);
        try {
            Queries.execute(
                    connection,
                    SESSION + (isMariaDb(connection) ? ", max_statement_time = 0" : ", max_execution_time = 0"));
            return connection;
        } catch (SQLException e) {
            connection.close();
            throw e;
        }
    }

    static boolean isMariaDb(Connection connection) throws SQLException {
        return connection.getMetaData().getDatabaseProductVersion().contains("MariaDB");
    }

    /** A session as Connector/J leaves it, with further properties of that driver. */
    public Connection logIn(Map<String, String> extraProperties) throws SQLException {
        Connection connection = logIn(extraProperties, () -> new SourceSocket(config));
        setReadTimeout(connection, READ_TIMEOUT);
        return connection;
    }

    private Connection logIn(Map<String, String> extraProperties, Supplier<SourceSocket> sockets) throws SQLException {
        Map<String, String> properties = new HashMap<>();
        properties.put("sslMode", config.tlsMode().name());
        properties.put("allowPublicKeyRetrieval", "true");
        properties.put("connectTimeout", Long.toString(LOG_IN_TIMEOUT.toMillis()));
        properties.put("socketTimeout", Long.toString(LOG_IN_TIMEOUT.toMillis()));
        properties.put("useReadAheadInput", "false");
        properties.put("useUnbufferedInput", "false");
        properties.put("characterEncoding", "UTF-8");
        properties.put("connectionAttributes", "program_name:sideduck");
        properties.put("openTelemetry", "DISABLED");
        properties.put("socketFactory", DriverSocketFactory.class.getName());
        if (!config.tlsMode().verifies()) {
            properties.put("disabledAuthenticationPlugins", MysqlClearPasswordPlugin.class.getName());
        }
        properties.putAll(extraProperties);
        // Built from parts, so that nothing in a host name or password is read as URL syntax.
        ConnectionUrl url = ConnectionUrl.getConnectionUrlInstance("jdbc:mysql://", new Properties());
        return DriverSocketFactory.connect(
                new HostInfo(
                        url,
                        config.host(),
                        config.port(),
                        config.user(),
                        config.password().get(),
                        properties),
                sockets);
    }

    public static void setReadTimeout(Connection connection, Duration timeout) throws SQLException {
        connection.setNetworkTimeout(Runnable::run, (int) timeout.toMillis());
    }

    @Override
    public String toString() {
        return config.host() + ":" + config.port();
    }
}
