package dev.sideduck.proxy.mysql;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.protocol.mysql.Bindings;
import dev.sideduck.protocol.mysql.Command;
import dev.sideduck.protocol.mysql.Parameter;
import dev.sideduck.proxy.forward.RemoteStatement;
import dev.sideduck.proxy.query.Description;
import dev.sideduck.proxy.sql.OutputColumn;
import dev.sideduck.proxy.statement.ParsedStatement;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement that a client has prepared. */
final class PreparedStatement {

    private final ParsedStatement parsed;
    private final List<OutputColumn> columns;
    private final RemoteStatement remote;
    private final Bindings bindings;
    private @Nullable RowCursor cursor;

    /** Long data has no answer, so its failure waits for the execution. */
    private @Nullable QueryException longDataFailure;

    PreparedStatement(ParsedStatement parsed, RemoteStatement remote, Description description) {
        this.columns = description.columns();
        this.parsed = parsed;
        this.remote = remote;
        this.bindings = new Bindings(description.parameterCount());
    }

    ParsedStatement parsed() {
        return parsed;
    }

    RemoteStatement remote() {
        return remote;
    }

    /** As they were described; none if they were not. */
    List<OutputColumn> columns() {
        return columns;
    }

    /** Roughly the heap that its text takes. */
    long textBytes() {
        return parsed.weight();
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
