package dev.sideduck.proxy.mysql;

import java.time.Duration;

/**
 * What clients of the MySQL port may use.
 *
 * @param connections open at one time, logged in or not
 * @param statements prepared statements on one connection
 * @param statementBytes memory for the text and long data of one connection's prepared statements
 */
public record MySqlLimits(int connections, Duration loginTime, int statements, long statementBytes) {
    public static final MySqlLimits DEFAULT = new MySqlLimits(500, Duration.ofSeconds(10), 16_382, 128L << 20);
}
