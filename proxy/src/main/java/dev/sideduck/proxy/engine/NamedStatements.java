package dev.sideduck.proxy.engine;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.proxy.statement.ClientStatement;
import dev.sideduck.proxy.statement.ParsedStatement;
import java.util.HashMap;
import java.util.Map;

/** The statements that a session has prepared with SQL's PREPARE. */
final class NamedStatements {
    private static final long MOST_BYTES = 32 << 20;

    private final Map<String, ParsedStatement> byName = new HashMap<>();
    private long bytes;

    void put(String name, ParsedStatement statement) {
        if (statement.body() instanceof ClientStatement.Named) {
            throw new QueryException(
                    ErrorCode.NOT_PREPARABLE, "This command is not supported in the prepared statement protocol yet");
        } else if (bytes + statement.weight() > MOST_BYTES) {
            throw new QueryException(
                    ErrorCode.TOO_MANY_STATEMENTS,
                    "A connection's PREPARE statements may take 32 MiB in all; deallocate some");
        }
        bytes += statement.weight();
        byName.put(name, statement);
    }

    ParsedStatement get(String name, String verb) {
        ParsedStatement statement = byName.get(name);
        if (statement == null) {
            throw new QueryException(
                    ErrorCode.UNKNOWN_STATEMENT, "Unknown prepared statement handler (" + name + ") given to " + verb);
        }
        return statement;
    }

    void remove(String name) {
        ParsedStatement statement = byName.remove(name);
        bytes -= statement == null ? 0 : statement.weight();
    }
}
