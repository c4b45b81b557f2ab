package dev.sideduck.proxy.mysql;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.protocol.mysql.Command;
import dev.sideduck.proxy.session.ClientMemory;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One connection's prepared statements, within their limits. */
final class PreparedStatements implements AutoCloseable {
    /** Long data grows in a buffer, and is copied when the statement runs. */
    private static final int LONG_DATA_COPIES = 4;

    private final int most;
    private final ClientMemory.Account memory;
    private final Map<Integer, PreparedStatement> byId = new HashMap<>();
    private final Set<PreparedStatement> withLongData = new HashSet<>();
    private long weight;
    private int lastId;

    PreparedStatements(MySqlLimits limits) {
        this.most = limits.statements();
        this.memory = limits.memory().open();
    }

    /** The id for a new statement, if there is room for one. */
    int nextId() {
        if (byId.size() >= most) {
            throw new QueryException(
                    ErrorCode.TOO_MANY_STATEMENTS,
                    "A connection may hold " + most + " prepared statements; close some");
        }
        do {
            lastId = lastId == Integer.MAX_VALUE ? 1 : lastId + 1;
        } while (byId.containsKey(lastId));
        return lastId;
    }

    /** Throws if there is no memory for it. */
    void put(int id, PreparedStatement statement) {
        reserve(statement.weight());
        byId.put(id, statement);
        weight += statement.weight();
    }

    PreparedStatement get(int id) {
        PreparedStatement statement = byId.get(id);
        if (statement == null) {
            throw new QueryException(
                    ErrorCode.UNKNOWN_STATEMENT,
                    "Unknown prepared statement handler (" + Integer.toUnsignedString(id) + ")");
        }
        return statement;
    }

    void append(Command.LongData data) {
        PreparedStatement statement = byId.get(data.statement());
        if (statement != null) {
            try {
                reserve((long) LONG_DATA_COPIES * data.data().length);
                statement.append(data);
                withLongData.add(statement);
            } catch (QueryException full) {
                statement.refuseLongData(full);
            }
        }
    }

    @Nullable
    PreparedStatement remove(int id) {
        PreparedStatement statement = byId.remove(id);
        if (statement != null) {
            weight -= statement.weight();
            statement.reset();
            reserve(0);
        }
        return statement;
    }

    /** Gives back the memory of long data that has been used or dropped. */
    void settle() {
        if (!withLongData.isEmpty()) {
            reserve(0);
        }
    }

    private void reserve(long more) {
        withLongData.removeIf(statement -> statement.longDataBytes() == 0);
        long longData = withLongData.stream()
                .mapToLong(PreparedStatement::longDataBytes)
                .sum();
        memory.set(weight + LONG_DATA_COPIES * longData + more);
    }

    @Override
    public void close() {
        byId.values().forEach(PreparedStatement::reset);
        memory.close();
    }
}
