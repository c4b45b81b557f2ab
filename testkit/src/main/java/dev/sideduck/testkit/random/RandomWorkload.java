package dev.sideduck.testkit.random;

import dev.sideduck.testkit.MySqlServer;
import dev.sideduck.testkit.RunSql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Random;

/**
 * Random schemas, writes and schema changes on one database, the same for the same seed. Many statements are ones that
 * the server refuses, or bends to fit: it is the judge of what happened.
 */
public final class RandomWorkload implements AutoCloseable {
    private static final int NO_SUCH_TABLE = 1146;
    private static final int REMEMBERED_STATEMENTS = 12;
    private static final int REMEMBERED_CHARACTERS = 500;
    private static final int STEPS_PER_SCHEMA_CHANGE = 7;

    private final Connection connection;
    private final Dice dice;
    private final RandomDefinitions definitions;
    private final RandomWrites writes;
    private final Deque<String> recent = new ArrayDeque<>();
    private List<Table> tables = List.of();
    private long writeCount;
    private long schemaChangeCount;
    private boolean lostForeignKey;

    public RandomWorkload(MySqlServer server, String database, long seed) throws SQLException {
        connection = server.connect(database, "characterEncoding=UTF-8");
        dice = new Dice(new Random(seed));
        definitions = new RandomDefinitions(dice);
        writes = new RandomWrites(dice);
        RunSql.execute(connection, "SET sql_mode = 'STRICT_TRANS_TABLES'");
    }

    /** Runs one statement or transaction, and tells whether it changed a table's definition. */
    public boolean step() {
        if (!RandomDefinitions.suffice(tables) || dice.oneIn(STEPS_PER_SCHEMA_CHANGE)) {
            boolean done = attempt(definitions.next(tables));
            if (done) {
                schemaChangeCount++;
                tables = Table.readAll(connection);
            }
            return done;
        }
        if (dice.oneIn(12)) {
            attempt("SET SESSION " + setting());
        }
        for (String sql : writes.next(tables)) {
            writeCount += attempt(sql) && sql.matches("(?s)(INSERT|REPLACE|UPDATE|DELETE).*") ? 1 : 0;
        }
        return false;
    }

    public long writes() {
        return writeCount;
    }

    public long schemaChanges() {
        return schemaChangeCount;
    }

    /** Whether the server has applied an ALTER and then not found the table, after which InnoDB ignores its foreign keys. */
    public boolean lostForeignKey() {
        return lostForeignKey;
    }

    /** The last statements that the server accepted, for a failure's message. */
    public String recentStatements() {
        return String.join(";\n", recent);
    }

    private String setting() {
        return switch (dice.below(6)) {
            case 0 -> "binlog_row_image = " + dice.pick("FULL", "FULL", "MINIMAL", "NOBLOB");
            case 1 -> "binlog_transaction_compression = " + dice.pick("ON", "OFF");
            case 2 -> "binlog_row_value_options = " + dice.pick("''", "'PARTIAL_JSON'");
            case 3 -> "time_zone = " + dice.pick("'+00:00'", "'+05:45'", "'-09:30'", "SYSTEM");
            case 4 -> "foreign_key_checks = " + dice.pick("ON", "ON", "ON", "OFF");
            default -> "sql_mode = " + dice.pick("'STRICT_TRANS_TABLES'", "DEFAULT", "''", "'ALLOW_INVALID_DATES'");
        };
    }

    private boolean attempt(String sql) {
        try {
            RunSql.execute(connection, sql);
        } catch (IllegalStateException e) {
            lostForeignKey |= sql.startsWith("ALTER")
                    && e.getCause() instanceof SQLException cause
                    && cause.getErrorCode() == NO_SUCH_TABLE;
            if (e.getCause() instanceof SQLException refusal
                    && !String.valueOf(refusal.getSQLState()).startsWith("08")) {
                return false;
            }
            throw e;
        }
        recent.addLast(sql.substring(0, Math.min(sql.length(), REMEMBERED_CHARACTERS)));
        if (recent.size() > REMEMBERED_STATEMENTS) {
            recent.removeFirst();
        }
        return true;
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
