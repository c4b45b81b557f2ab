package dev.sideduck.proxy.mysql;

import dev.sideduck.proxy.session.ClientMemory;
import java.time.Duration;

/**
 * What clients of the MySQL port may use.
 *
 * @param connections open at one time, logged in or not
 * @param statements prepared statements on one connection
 * @param memory for the statements, parameters and variables of all connections
 */
public record MySqlLimits(int connections, Duration loginTime, int statements, ClientMemory memory) {
    public static MySqlLimits within(long bytes) {
        return new MySqlLimits(500, Duration.ofSeconds(10), 16_382, new ClientMemory(bytes));
    }
}
