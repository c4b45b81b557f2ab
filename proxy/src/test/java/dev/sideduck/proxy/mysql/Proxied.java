package dev.sideduck.proxy.mysql;

import dev.sideduck.proxy.TestSidecar;
import dev.sideduck.proxy.config.Key;
import dev.sideduck.proxy.mysql.Twins.Driver;
import dev.sideduck.testkit.FaultProxy;
import dev.sideduck.testkit.MySqlServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;

/** A sidecar that forwards, shared by the tests of forwarding. */
final class Proxied {
    static final MySqlServer MYSQL = MySqlServer.shared();
    static final String DATABASE = MYSQL.createDatabase("proxied");
    static final String WRITER = DATABASE + "_writer";
    static final String PASSWORD = "secret";

    /** Lies between Sideduck and MySQL for forwarded statements. */
    static final FaultProxy WRITE_PATH = new FaultProxy(MYSQL.port());

    static final TestSidecar SIDECAR = start();
    static final int PORT = SIDECAR.port(Key.MYSQL_PORT);

    private Proxied() {}

    private static TestSidecar start() {
        MYSQL.executeIn(
                DATABASE,
                "CREATE TABLE notes (id INT PRIMARY KEY AUTO_INCREMENT, body VARBINARY(8), n INT)",
                "CREATE TABLE fixed (id INT PRIMARY KEY, at TIMESTAMP NULL)",
                "INSERT INTO fixed VALUES (1, '2024-01-01'), (2, NULL), (3, NULL)",
                "CREATE TABLE accounts (id INT PRIMARY KEY, hash TEXT)",
                "INSERT INTO accounts VALUES (1, 'hidden')",
                "CREATE TABLE audit (id INT)",
                "INSERT INTO audit VALUES (5)",
                "CREATE VIEW notes_view AS SELECT * FROM accounts",
                "CREATE FUNCTION peek() RETURNS TEXT READS SQL DATA RETURN (SELECT hash FROM accounts)",
                "CREATE PROCEDURE twice() BEGIN SELECT 1; SELECT 2; SET time_zone = '+05:00'; END",
                "CREATE PROCEDURE half_done() BEGIN INSERT INTO notes (n) VALUES (-2); INSERT INTO fixed (id) VALUES (1); END",
                "CREATE TABLE notes_private (id INT PRIMARY KEY, hash TEXT)",
                "INSERT INTO notes_private VALUES (1, 'hidden')",
                "CREATE PROCEDURE shade() CREATE TEMPORARY TABLE fixed SELECT 777 AS id",
                "CREATE PROCEDURE quietly() BEGIN SET session_track_system_variables = ''; SET time_zone = '+02:00'; END",
                "CREATE FUNCTION shift() RETURNS INT NO SQL BEGIN SET time_zone = '+04:00'; RETURN 1; END",
                "CREATE FUNCTION bump() RETURNS INT DETERMINISTIC BEGIN INSERT INTO notes (n) VALUES (-9); RETURN 1; END",
                "CREATE TABLE watched (id INT)",
                "CREATE TRIGGER shading AFTER INSERT ON watched FOR EACH ROW CREATE TEMPORARY TABLE fixed SELECT 778 AS id",
                "CREATE USER " + WRITER + " IDENTIFIED BY '" + PASSWORD + "'",
                "GRANT ALL ON " + DATABASE + ".* TO " + WRITER);
        return new TestSidecar(
                MYSQL.sourceUrl(DATABASE),
                Map.of(
                        Key.PROXY_URL,
                        "mysql://%s:%s@%s:%d".formatted(WRITER, PASSWORD, MySqlServer.HOST, WRITE_PATH.port()),
                        Key.TABLES,
                        "[{name: %1$s.audit, mode: 'off'}, {name: %1$s.*, exclude_columns: [hash]}]"
                                .formatted(DATABASE),
                        Key.USERS,
                        ("[{name: app, password: %1$s}, {name: reports, password: %1$s, read_only: true},"
                                        + " {name: notebook, password: %1$s},  {name: limited, password: %1$s, tables: [%2$s.notes*]}]")
                                .formatted(PASSWORD, DATABASE)));
    }

    static Connection connect(Driver driver, String... settings) throws SQLException {
        return driver.connect(PORT, DATABASE, "app", PASSWORD, settings);
    }
}
