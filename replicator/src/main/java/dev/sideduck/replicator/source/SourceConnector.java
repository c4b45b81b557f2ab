package dev.sideduck.replicator.source;

import com.mysql.cj.conf.ConnectionUrl;
import com.mysql.cj.conf.HostInfo;
import com.mysql.cj.jdbc.ConnectionImpl;
import dev.sideduck.replicator.SourceConfig;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;

/** Logs in to the source. Queries, copies and the binlog all come through here, so TLS and log-in are the same for all. */
public final class SourceConnector {
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);
    private static final Duration READ_TIMEOUT = Duration.ofMinutes(5);

    // The server's defaults could otherwise hide rows, change values or drop a connection that waits for DuckDB.
    private static final String SESSION = "SET NAMES utf8mb4, time_zone = '+00:00', sql_mode = 'ALLOW_INVALID_DATES',"
            + " sql_select_limit = 18446744073709551615, sql_big_selects = 1, sql_auto_is_null = 0,"
            + " net_write_timeout = 3600, wait_timeout = 86400";

    private final SourceConfig config;

    public SourceConnector(SourceConfig config) {
        this.config = config;
    }

    /** A session in UTC and utf8mb4, with no default database and no limit on the time of a statement. */
    public Connection connect() throws SQLException {
        Connection connection = logIn(Map.of());
        try (Statement statement = connection.createStatement()) {
            boolean mariaDb =
                    connection.getMetaData().getDatabaseProductVersion().contains("MariaDB");
            statement.execute(SESSION + (mariaDb ? ", max_statement_time = 0" : ", max_execution_time = 0"));
            return connection;
        } catch (SQLException e) {
            connection.close();
            throw e;
        }
    }

    /** A session as Connector/J leaves it, with further properties of that driver. */
    public Connection logIn(Map<String, String> extraProperties) throws SQLException {
        Map<String, String> properties = new HashMap<>();
        properties.put("sslMode", config.tlsMode().name());
        properties.put("allowPublicKeyRetrieval", "true");
        properties.put("connectTimeout", Long.toString(CONNECT_TIMEOUT.toMillis()));
        properties.put("socketTimeout", Long.toString(CONNECT_TIMEOUT.toMillis()));
        properties.put("useReadAheadInput", "false");
        properties.put("useUnbufferedInput", "false");
        properties.put("characterEncoding", "UTF-8");
        properties.put("connectionAttributes", "program_name:sideduck");
        properties.put("openTelemetry", "DISABLED");
        if (config.certificateAuthority() != null) {
            properties.putAll(TrustStores.driverProperties(config.certificateAuthority()));
        }
        properties.putAll(extraProperties);
        // Built from parts, so that nothing in a host name or password is read as URL syntax.
        ConnectionUrl url = ConnectionUrl.getConnectionUrlInstance("jdbc:mysql://", new Properties());
        Connection connection = ConnectionImpl.getInstance(new HostInfo(
                url,
                config.host(),
                config.port(),
                config.user(),
                config.password().get(),
                properties));
        setReadTimeout(connection, READ_TIMEOUT);
        return connection;
    }

    public static void setReadTimeout(Connection connection, Duration timeout) throws SQLException {
        connection.setNetworkTimeout(Runnable::run, (int) timeout.toMillis());
    }

    @Override
    public String toString() {
        return config.host() + ":" + config.port();
    }
}
