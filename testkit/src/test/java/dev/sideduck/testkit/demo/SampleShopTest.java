package dev.sideduck.testkit.demo;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.testkit.MySqlServer;
import dev.sideduck.testkit.RunSql;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

class SampleShopTest {
    @Test
    void totalsMatchTheItemsAfterTrading() throws SQLException {
        MySqlServer server = MySqlServer.shared();
        String database = server.createDatabase("shop");
        SampleShop.load(server, database);
        try (Connection connection = server.connect(database)) {
            SampleShop shop = new SampleShop(connection);
            for (int i = 0; i < 100; i++) {
                shop.trade();
            }
            assertThat(RunSql.column(connection, "SELECT DISTINCT status FROM orders"))
                    .hasSize(4);
            assertThat(RunSql.value(connection, "SELECT SUM(total) FROM orders"))
                    .isEqualTo(RunSql.value(connection, "SELECT SUM(quantity * price) FROM order_items"));
        }
    }
}
