package dev.sideduck.proxy.engine;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.proxy.session.ClientMemory;
import dev.sideduck.proxy.statement.ClientStatement;
import dev.sideduck.proxy.statement.ParsedStatement;
import java.util.HashMap;
import java.util.Map;

/** The statements that a session has prepared with SQL's PREPARE. */
final class NamedStatements {

    private final Map<String, ParsedStatement> byName = new HashMap<>();
    private final ClientMemory.Account memory;

    NamedStatements(ClientMemory.Account memory) {
        this.memory = memory;
    }

    void put(String name, ParsedStatement statement) {
        if (statement.body() instanceof ClientStatement.Named) {
            throw new QueryException(
                    ErrorCode.NOT_PREPARABLE, "This command is not supported in the prepared statement protocol yet");
        }
        memory.add(statement.weight());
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
        memory.add(statement == null ? 0 : -statement.weight());
    }
}
