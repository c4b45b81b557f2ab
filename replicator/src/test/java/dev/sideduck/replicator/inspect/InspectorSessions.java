package dev.sideduck.replicator.inspect;

import dev.sideduck.testkit.MySqlServer;
import dev.sideduck.testkit.RunSql;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;

/** Connections as the inspectors expect them, with only the grants that Sideduck asks for. */
public final class InspectorSessions {
    private InspectorSessions() {}

    public static Connection open(MySqlServer server) throws SQLException {
        Connection connection = DriverManager.getConnection(
                server.jdbcUrl("") + "&characterEncoding=UTF-8", MySqlServer.USER, MySqlServer.PASSWORD);
        RunSql.execute(connection, "SET time_zone = '+00:00', sql_mode = ''");
        return connection;
    }
}
