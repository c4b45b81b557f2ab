package dev.sideduck.testkit.demo;

import dev.sideduck.testkit.MySqlServer;
import dev.sideduck.testkit.Resources;
import dev.sideduck.testkit.RunSql;
import java.sql.Connection;
import java.util.Random;

/** A shop with 100,000 orders that goes on trading. Each order's total is always the sum of its items. */
public final class SampleShop {
    private static final int CUSTOMERS = 5000;
    private static final int PRODUCTS = 200;

    private final Connection connection;
    private final Random random = new Random(1);

    /** Trades through a connection to a database that {@link #load} has filled. */
    public SampleShop(Connection connection) {
        this.connection = connection;
    }

    public static void load(MySqlServer server, String database) {
        server.runScript(database, Resources.text(SampleShop.class, "shop.sql"));
    }

    /** One transaction: a new order comes in, and earlier ones are paid, shipped or withdrawn. */
    public void trade() {
        RunSql.execute(
                connection,
                "BEGIN",
                "INSERT INTO orders VALUES (NULL, %s, 'new', 0, NOW(3))".formatted(pick(CUSTOMERS)),
                "SET @id = LAST_INSERT_ID()",
                "INSERT INTO order_items SELECT @id, id, %s, price FROM products WHERE id IN (%s, %s)"
                        .formatted(pick(3), pick(PRODUCTS), pick(PRODUCTS)),
                "UPDATE orders SET total = (SELECT SUM(quantity * price) FROM order_items WHERE order_id = @id)"
                        + " WHERE id = @id",
                "UPDATE orders SET status = 'paid' WHERE id = @id - 40 AND status = 'new'",
                "UPDATE orders SET status = 'shipped' WHERE id = @id - 400 AND status = 'paid'");
        if (pick(20) == 1) {
            RunSql.execute(
                    connection,
                    "DELETE FROM order_items WHERE order_id = @id - 10",
                    "DELETE FROM orders WHERE id = @id - 10");
        }
        RunSql.execute(connection, "COMMIT");
    }

    private int pick(int highest) {
        return 1 + random.nextInt(highest);
    }
}
