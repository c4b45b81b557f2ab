package dev.sideduck.proxy.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sideduck.proxy.TestSidecar;
import dev.sideduck.proxy.config.Key;
import dev.sideduck.testkit.MySqlServer;
import dev.sideduck.testkit.Resources;
import dev.sideduck.testkit.RunSql;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/** One database on MySQL and in a sidecar, shared by the tests of the MySQL port. */
final class Twins {
    static final MySqlServer MYSQL = MySqlServer.shared();
    static final String DATABASE = MYSQL.createDatabase("wire");

    /** May read {@code children} and {@code counted}. */
    static final String LIMITED = "limited";

    static final String NO_PASSWORD = "open";
    static final TestSidecar SIDECAR = start();
    static final int PORT = SIDECAR.port(Key.MYSQL_PORT);

    /** The ways in which drivers send a query. */
    enum Driver {
        TEXT("mysql"),
        PREPARED("mysql", "useServerPrepStmts=true", "emulateUnsupportedPstmts=false"),
        CURSOR("mysql", "useCursorFetch=true", "defaultFetchSize=2", "emulateUnsupportedPstmts=false"),
        MARIADB_TEXT("mariadb"),
        MARIADB_PREPARED("mariadb", "useServerPrepStmts=true"),
        MARIADB_WITH_EOF("mariadb", "useServerPrepStmts=true", "deprecateEof=false");

        private final String scheme;
        private final String settings;

        Driver(String scheme, String... settings) {
            this.scheme = scheme;
            this.settings = String.join("&", settings);
        }

        Connection connect(int port, String database, String user, String password, String... more)
                throws SQLException {
            String plain = scheme.equals("mysql") ? "sslMode=DISABLED" : "sslMode=disable";
            String url = "jdbc:%s://%s:%d/%s?allowPublicKeyRetrieval=true&%s&%s&%s"
                    .formatted(scheme, MySqlServer.HOST, port, database, plain, settings, String.join("&", more));
            return DriverManager.getConnection(url, user, password);
        }
    }

    /** Calls on a connection, and what they showed. */
    interface Calls {
        List<String> on(Connection connection) throws SQLException;
    }

    private Twins() {}

    private static TestSidecar start() {
        MYSQL.runScript(DATABASE, Resources.text(Twins.class, "shop.sql"));
        String users = "[{name: %s, password: %s}, {name: %s, password: ''}, {name: %s, password: %s, tables: [%s.c*]}]"
                .formatted(
                        MySqlServer.USER, MySqlServer.PASSWORD, NO_PASSWORD, LIMITED, MySqlServer.PASSWORD, DATABASE);
        return new TestSidecar(MYSQL.sourceUrl(DATABASE), Map.of(Key.USERS, users));
    }

    static Connection sideduck(String... settings) throws SQLException {
        return Driver.TEXT.connect(PORT, DATABASE, MySqlServer.USER, MySqlServer.PASSWORD, settings);
    }

    static Connection limited() throws SQLException {
        return Driver.TEXT.connect(PORT, DATABASE, LIMITED, MySqlServer.PASSWORD);
    }

    static void assertSame(Driver driver, Calls calls, String... settings) throws SQLException {
        try (Connection mysql =
                        driver.connect(MYSQL.port(), DATABASE, MySqlServer.USER, MySqlServer.PASSWORD, settings);
                Connection copy = driver.connect(PORT, DATABASE, MySqlServer.USER, MySqlServer.PASSWORD, settings)) {
            assertThat(calls.on(copy)).isNotEmpty().containsExactlyElementsOf(calls.on(mysql));
        }
    }

    /** For what follows the form of MySQL 8 and later, whatever the source is. */
    static void assumeMySql8() {
        assumeTrue(SIDECAR.sidecar().replica().latest().catalog().source().isMySqlAtLeast(80000));
    }

    /** Writes on MySQL, and waits for the copy. */
    static void write(String sql) throws SQLException {
        MYSQL.executeIn(DATABASE, sql);
        try (Connection copy = sideduck()) {
            RunSql.value(copy, "SELECT /*+ FRESH */ COUNT(*) FROM events");
        }
    }
}
