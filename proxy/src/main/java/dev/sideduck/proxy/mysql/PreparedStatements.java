package dev.sideduck.proxy.mysql;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.protocol.mysql.Command;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One connection's prepared statements, within their limits. */
final class PreparedStatements implements AutoCloseable {
    private final MySqlLimits limits;
    private final Map<Integer, PreparedStatement> byId = new HashMap<>();
    private final Set<PreparedStatement> withLongData = new HashSet<>();
    private long textBytes;
    private int lastId;

    PreparedStatements(MySqlLimits limits) {
        this.limits = limits;
    }

    /** The id for a new statement of this length, if there is room for it. */
    int nextId(int bytes) {
        if (byId.size() >= limits.statements() || !fits(bytes)) {
            throw new QueryException(
                    ErrorCode.TOO_MANY_STATEMENTS,
                    "A connection may hold " + limits.statements() + " prepared statements of "
                            + limits.statementBytes() + " bytes in all; close some");
        }
        do {
            lastId = lastId == Integer.MAX_VALUE ? 1 : lastId + 1;
        } while (byId.containsKey(lastId));
        return lastId;
    }

    void put(int id, PreparedStatement statement) {
        byId.put(id, statement);
        textBytes += statement.textBytes();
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
        if (statement != null && fits(data.data().length)) {
            statement.append(data);
            withLongData.add(statement);
        } else if (statement != null) {
            statement.refuseLongData(new QueryException(
                    ErrorCode.PACKET_TOO_LARGE,
                    "The parameters that a connection sends ahead may take " + limits.statementBytes() + " bytes"));
        }
    }

    @Nullable
    PreparedStatement remove(int id) {
        PreparedStatement statement = byId.remove(id);
        if (statement != null) {
            textBytes -= statement.textBytes();
            statement.reset();
        }
        return statement;
    }

    private boolean fits(int more) {
        withLongData.removeIf(statement -> statement.longDataBytes() == 0);
        long longData = withLongData.stream()
                .mapToLong(PreparedStatement::longDataBytes)
                .sum();
        return textBytes + longData + more <= limits.statementBytes();
    }

    @Override
    public void close() {
        byId.values().forEach(PreparedStatement::reset);
    }
}
