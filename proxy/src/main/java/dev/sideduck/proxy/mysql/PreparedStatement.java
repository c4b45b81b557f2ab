package dev.sideduck.proxy.mysql;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.protocol.mysql.Bindings;
import dev.sideduck.protocol.mysql.Command;
import dev.sideduck.protocol.mysql.Parameter;
import dev.sideduck.proxy.forward.RemoteStatement;
import dev.sideduck.proxy.query.request.Description;
import dev.sideduck.proxy.sql.OutputColumn;
import dev.sideduck.proxy.statement.ParsedStatement;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A statement that a client has prepared. */
final class PreparedStatement {

    private static final int OWN_BYTES = 400;
    private static final int COLUMN_BYTES = 100;

    private final Supplier<ParsedStatement> parsed;
    private final List<OutputColumn> columns;
    private final RemoteStatement remote;
    private Bindings bindings;
    private @Nullable RowCursor cursor;

    /** Long data has no answer, so its failure waits for the execution. */
    private @Nullable QueryException longDataFailure;

    PreparedStatement(Supplier<ParsedStatement> parsed, RemoteStatement remote, Description description) {
        this.columns = description.columns();
        this.parsed = parsed;
        this.remote = remote;
        this.bindings = new Bindings(description.parameterCount());
    }

    ParsedStatement parsed() {
        return parsed.get();
    }

    /** MySQL's count, for a statement that Sideduck may have been unable to read. */
    void parameterCount(int count) {
        bindings = new Bindings(count);
    }

    RemoteStatement remote() {
        return remote;
    }

    /** As they were described; none if they were not. */
    List<OutputColumn> columns() {
        return columns;
    }

    /** Roughly the heap that it takes, without long data. */
    long weight() {
        return OWN_BYTES + 2L * remote.sql().length + (long) COLUMN_BYTES * columns.size();
    }

    long longDataBytes() {
        return bindings.longDataBytes();
    }

    /** Whether binding it has nothing to use up or close, and so may be done twice. */
    boolean isIdle() {
        return cursor == null && !remote.hasCursor() && longDataFailure == null && !bindings.hasLongData();
    }

    void append(Command.LongData data) {
        if (longDataFailure == null) {
            bindings.append(data);
        }
    }

    void refuseLongData(QueryException reason) {
        bindings.dropLongData();
        longDataFailure = reason;
    }

    List<Parameter> bind(Command.Execute execute) {
        QueryException failure = longDataFailure;
        if (failure != null) {
            longDataFailure = null;
            throw failure;
        }
        return bindings.read(execute);
    }

    void open(RowCursor opened) {
        cursor = opened;
    }

    RowCursor cursor() {
        if (cursor == null) {
            throw new QueryException(ErrorCode.NO_CURSOR, "The statement has no open cursor");
        }
        return cursor;
    }

    void closeCursor() {
        if (cursor != null) {
            cursor.close();
            cursor = null;
        }
    }

    void reset() {
        closeCursor();
        bindings.dropLongData();
        longDataFailure = null;
    }
}
