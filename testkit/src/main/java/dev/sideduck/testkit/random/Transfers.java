package dev.sideduck.testkit.random;

import dev.sideduck.testkit.MySqlServer;
import dev.sideduck.testkit.RunSql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Moves money between a keyed table of accounts and a keyless ledger. Their sum is {@link #TOTAL} after every commit,
 * so any other sum shows part of a transaction, or a row that was lost or doubled.
 */
public final class Transfers implements AutoCloseable {
    private static final int ACCOUNTS = 100;
    private static final int OPENING_BALANCE = 1000;
    public static final long TOTAL = (long) ACCOUNTS * OPENING_BALANCE;

    private final Connection connection;
    private final String database;
    private final Random random;

    /** Creates and fills the tables. */
    public Transfers(MySqlServer server, String database, long seed) throws SQLException {
        this.connection = server.connect(database);
        this.database = database;
        this.random = new Random(seed);
        RunSql.execute(
                connection,
                "CREATE TABLE accounts (id INT PRIMARY KEY, cents BIGINT NOT NULL)",
                "CREATE TABLE ledger (cents BIGINT NOT NULL)",
                IntStream.range(0, ACCOUNTS)
                        .mapToObj(id -> "(" + id + ", " + OPENING_BALANCE + ")")
                        .collect(Collectors.joining(", ", "INSERT INTO accounts VALUES ", "")));
    }

    /** A query for the total, valid in MySQL and in DuckDB. */
    public String totalQuery() {
        return "SELECT (SELECT SUM(cents) FROM %1$s.accounts) + (SELECT COALESCE(SUM(cents), 0) FROM %1$s.ledger)"
                .formatted(database);
    }

    public void step() {
        int cents = 1 + random.nextInt(9);
        String credit = "UPDATE accounts SET cents = cents + %s WHERE id = " + random.nextInt(ACCOUNTS);
        RunSql.execute(connection, "BEGIN");
        if (random.nextInt(3) > 0) {
            RunSql.execute(connection, credit.formatted(-cents), "INSERT INTO ledger VALUES (" + cents + ")");
        } else {
            RunSql.execute(
                    connection,
                    "DELETE FROM ledger WHERE cents = " + cents + " LIMIT 2",
                    "SET @freed = ROW_COUNT() * " + cents,
                    credit.formatted("@freed"));
        }
        RunSql.execute(connection, "COMMIT");
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
