package dev.sideduck.proxy.mysql;

import static dev.sideduck.proxy.mysql.Twins.DATABASE;
import static dev.sideduck.proxy.mysql.Twins.PORT;
import static dev.sideduck.testkit.MySqlServer.PASSWORD;
import static dev.sideduck.testkit.MySqlServer.USER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.mysql.cj.jdbc.JdbcConnection;
import com.zaxxer.hikari.HikariDataSource;
import dev.sideduck.proxy.mysql.Twins.Driver;
import dev.sideduck.testkit.Await;
import dev.sideduck.testkit.MySqlClient;
import dev.sideduck.testkit.Programs;
import dev.sideduck.testkit.RunSql;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConnectionTest {
    private static final String ENDLESS = "SELECT MAX(a.i + b.i + c.i) FROM counted a, counted b, counted c";

    @ParameterizedTest
    @ValueSource(strings = {"caching_sha2_password", "mysql_native_password", "sha256_password"})
    void logsInWhicheverPluginTheClientStartsWith(String plugin) throws SQLException {
        try (Connection copy = Twins.sideduck("defaultAuthenticationPlugin=" + plugin)) {
            assertThat(RunSql.value(copy, "SELECT CURRENT_USER()")).isEqualTo(USER + "@%");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"TEXT", "MARIADB_TEXT"})
    void logsInWithoutAPassword(Driver driver) throws SQLException {
        try (Connection copy = driver.connect(PORT, "", Twins.NO_PASSWORD, "")) {
            assertThat(RunSql.column(copy, "SELECT DATABASE()")).containsExactly("NULL");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "1045, replicator, wrong, ''",
        "1045, replicator, '', ''",
        "1045, nobody, unknown, ''",
        "1045, open, something, ''",
        "1049, open, '', missing",
        "1044, limited, repl-secret, mysql"
    })
    void refusesALogIn(int error, String user, String password, String database) {
        for (Driver driver : new Driver[] {Driver.TEXT, Driver.MARIADB_TEXT}) {
            assertThatThrownBy(() -> driver.connect(PORT, database, user, password))
                    .isInstanceOfSatisfying(
                            SQLException.class,
                            e -> assertThat(e.getErrorCode()).isEqualTo(error));
        }
    }

    @Test
    void changingUserChangesRightsAndDropsState() throws SQLException {
        try (Connection copy = Twins.sideduck()) {
            JdbcConnection driver = copy.unwrap(JdbcConnection.class);
            RunSql.execute(copy, "SET @a = 1");
            driver.changeUser(Twins.LIMITED, PASSWORD);

            assertThat(RunSql.column(copy, "SELECT @a")).containsExactly("NULL");
            assertThat(RunSql.column(copy, "SHOW TABLES")).containsExactly("children", "counted");
            assertThatThrownBy(() -> driver.changeUser(USER, "wrong")).hasMessageContaining("Access denied");
        }
    }

    @Test
    void resettingDropsStateButKeepsTheDatabase() throws SQLException {
        try (Connection copy = Twins.sideduck()) {
            RunSql.execute(copy, "SET @a = 1, time_zone = '+03:00'");
            copy.unwrap(JdbcConnection.class).resetServerState();

            assertThat(RunSql.rows(copy, "SELECT @a, @@time_zone, DATABASE()").get(0))
                    .containsExactly(null, "SYSTEM", DATABASE);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"TEXT", "PREPARED", "MARIADB_TEXT"})
    void aQueryTimeoutStopsTheQueryAndKeepsTheConnection(Driver driver) throws SQLException {
        Twins.assertSame(driver, connection -> {
            PreparedStatement statement = connection.prepareStatement(ENDLESS);
            statement.setQueryTimeout(1);
            Throwable stopped = catchThrowable(statement::executeQuery);
            return List.of(stopped.getClass().getName(), RunSql.value(connection, "SELECT MAX(i) FROM counted"));
        });
    }

    @Test
    void aUserKillsOnlyTheirOwnConnections() throws SQLException {
        try (Connection victim = Twins.sideduck();
                Connection owner = Twins.sideduck();
                Connection other = Twins.limited()) {
            String id = RunSql.value(victim, "SELECT CONNECTION_ID()");

            assertThat(RunSql.column(other, "SHOW PROCESSLIST")).doesNotContain(id);
            assertThat(Transcript.of(other, "KILL QUERY " + id, "KILL " + id))
                    .allMatch(line -> line.contains("-> 1095"));
            assertThat(victim.isValid(60)).isTrue();
            RunSql.execute(owner, "KILL " + id);
            Await.until("the connection's end", () -> !victim.isValid(60));
        }
    }

    @Test
    void anIdleConnectionEndsAfterItsWaitTimeout() throws SQLException {
        try (Connection idle = Twins.sideduck();
                Connection watcher = Twins.sideduck()) {
            String id = RunSql.value(idle, "SELECT CONNECTION_ID()");
            RunSql.execute(idle, "SET wait_timeout = 1");

            Await.until(
                    "the connection's end",
                    () -> !RunSql.column(watcher, "SHOW PROCESSLIST").contains(id));
            assertThat(idle.isValid(60)).isFalse();
        }
    }

    @Test
    void worksUnderHikariCp() {
        try (HikariDataSource pool = new HikariDataSource()) {
            pool.setJdbcUrl(RunSql.jdbcUrl(PORT, DATABASE, "useServerPrepStmts=true", "cachePrepStmts=true"));
            pool.setUsername(USER);
            pool.setPassword(PASSWORD);
            pool.setMaximumPoolSize(4);
            pool.setReadOnly(true);
            pool.setAutoCommit(false);
            pool.setTransactionIsolation("TRANSACTION_READ_COMMITTED");

            assertThat(IntStream.range(0, 60)
                            .parallel()
                            .map(i -> lookUp(pool, i))
                            .sum())
                    .isEqualTo(59 * 60 / 2);
        }
    }

    private static int lookUp(HikariDataSource pool, int key) {
        try (Connection connection = pool.getConnection();
                PreparedStatement statement = connection.prepareStatement("SELECT i FROM counted WHERE i = ?")) {
            statement.setInt(1, key);
            ResultSet row = statement.executeQuery();
            return row.next() ? row.getInt(1) : -1;
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    @Test
    void theMysqlClientPrintsTheSame() {
        Twins.assumeMySql8();
        String script = "USE " + DATABASE + ";\n"
                + "SELECT * FROM numbers ORDER BY id; SELECT * FROM fractions ORDER BY id; SELECT * FROM times ORDER BY id;"
                + "SELECT * FROM odd_times ORDER BY id; SELECT c, exact, west, b, e, s, j, g FROM strings ORDER BY id;";
        String[] options = {"--table", "--column-type-info", "--binary-as-hex", "--default-character-set=utf8mb4"};

        Programs.Outcome copy = MySqlClient.run(PORT, USER, PASSWORD, script, options);

        assertThat(copy.output()).contains("18446744073709551615");
        assertThat(copy.output().lines())
                .containsExactlyElementsOf(MySqlClient.run(Twins.MYSQL.port(), USER, PASSWORD, script, options)
                        .output()
                        .lines()
                        .toList());
    }

    @Test
    void theMysqlClientShowsStatus() {
        assertThat(MySqlClient.run(PORT, USER, PASSWORD, "status\n", "--loose-commands", DATABASE)
                        .output())
                .contains(DATABASE, "Sideduck", "Uptime:");
    }
}
