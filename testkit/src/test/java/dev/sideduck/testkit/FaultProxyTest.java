package dev.sideduck.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.SocketTimeoutException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class FaultProxyTest {
    @AutoClose
    private final FaultProxy proxy = new FaultProxy(MySqlServer.shared().port());

    private Connection connect() throws SQLException {
        return DriverManager.getConnection(RunSql.jdbcUrl(proxy.port(), ""), "root", "");
    }

    private void assertWorks() throws SQLException {
        try (Connection connection = connect()) {
            assertThat(RunSql.value(connection, "SELECT 7")).isEqualTo("7");
        }
    }

    @Test
    void cutsOnceAfterExactlyTheGivenBytes() throws SQLException {
        try (Connection connection = connect()) {
            long before = proxy.bytesToClients();
            proxy.cutAfter(100_000);
            assertThatThrownBy(() -> RunSql.value(connection, "SELECT REPEAT('x', 500000)"))
                    .hasCauseInstanceOf(SQLException.class);
            assertThat(proxy.bytesToClients() - before).isEqualTo(100_000);
        }
        assertWorks();
    }

    @Test
    void swallowsTrafficUntilHealed() throws SQLException {
        try (Connection connection = connect()) {
            connection.setNetworkTimeout(Runnable::run, 200);
            proxy.swallow();
            assertThatThrownBy(() -> RunSql.value(connection, "SELECT 1"))
                    .hasRootCauseInstanceOf(SocketTimeoutException.class);
        }
        proxy.heal();
        assertWorks();
    }

    @Test
    void refusesAndRetargets() throws SQLException {
        proxy.refuse();
        assertThatThrownBy(this::connect).isInstanceOf(SQLException.class);
        proxy.heal();
        try (FaultProxy second = new FaultProxy(MySqlServer.shared().port())) {
            proxy.retarget(second.port());
            assertWorks();
            assertThat(second.connections()).isEqualTo(1);
        }
    }
}
