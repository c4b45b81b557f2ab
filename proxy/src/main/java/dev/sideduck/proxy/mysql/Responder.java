package dev.sideduck.proxy.mysql;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.protocol.mysql.Capability;
import dev.sideduck.protocol.mysql.ColumnDefinition;
import dev.sideduck.protocol.mysql.Failure;
import dev.sideduck.protocol.mysql.FieldType;
import dev.sideduck.protocol.mysql.Ok;
import dev.sideduck.protocol.mysql.PacketWriter;
import dev.sideduck.protocol.mysql.Prepared;
import dev.sideduck.protocol.mysql.ServerStatus;
import dev.sideduck.protocol.mysql.Wire;
import dev.sideduck.proxy.engine.ClientSession;
import dev.sideduck.proxy.engine.Outcome;
import dev.sideduck.proxy.forward.Upstream;
import dev.sideduck.proxy.query.request.Description;
import dev.sideduck.proxy.result.ColumnDefinitions;
import dev.sideduck.proxy.result.DisplaySettings;
import dev.sideduck.proxy.result.RowPayloads;
import dev.sideduck.proxy.result.Rows;
import dev.sideduck.proxy.session.Preferences;
import dev.sideduck.proxy.session.SessionState;
import dev.sideduck.proxy.session.Transactions;
import dev.sideduck.proxy.sql.OutputColumn;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes the answers of one session. */
final class Responder {
    private static final int MAX_MESSAGE = 2000;
    private static final int MAX_PARAMETERS = 0xFFFF;
    private static final ColumnDefinition PARAMETER = new ColumnDefinition(
            "",
            "",
            "",
            "?",
            "",
            ColumnDefinition.BINARY_COLLATION,
            0,
            FieldType.VAR_STRING,
            ColumnDefinition.BINARY,
            0);

    private final ClientChannel link;
    private final PacketWriter writer;
    private final int capabilities;
    private final SessionState session;
    private final Transactions transactions;
    private final @Nullable Upstream upstream;

    private record Style(DisplaySettings format, boolean binary) {}

    Responder(ClientChannel link, int capabilities, ClientSession client, @Nullable Upstream upstream) {
        this.link = link;
        this.writer = link.writer();
        this.capabilities = capabilities;
        this.session = client.state();
        this.transactions = client.transactions();
        this.upstream = upstream;
    }

    void ok() {
        writer.write(Ok.of(status()));
    }

    /** Ends rows or columns. */
    void end(int extraStatus) {
        writer.write(Ok.of(status() | extraStatus).asEnd(capabilities));
    }

    void error(QueryException failure) {
        String message = String.valueOf(failure.getMessage());
        byte[] text = session.format()
                .metadataCharset()
                .encode(message.substring(0, Math.min(message.length(), MAX_MESSAGE)));
        ErrorCode code =
                failure.code() == ErrorCode.TIMED_OUT && session.settings().mariaDb()
                        ? ErrorCode.MARIADB_TIMED_OUT
                        : failure.code();
        writer.write(new Failure(code.number(), code.sqlState(), text));
    }

    /** Writes how a statement ended, unless MySQL's answer has been relayed. */
    void answer(Outcome outcome, boolean binary, int extraStatus) {
        if (outcome instanceof Outcome.Answered answered) {
            rows(answered.rows(), binary, extraStatus);
        } else if (outcome instanceof Outcome.LookedUp lookup) {
            session.endedWithRows(repeat(lookup.payloads(), lookup.columns()));
            end(extraStatus);
        } else if (outcome instanceof Outcome.Done done) {
            session.endedWithoutRows(done.affectedRows());
            writer.write(Ok.of(done.affectedRows(), done.insertId(), status() | extraStatus));
        }
    }

    /** Writes all the rows, and closes them. */
    void rows(Rows rows, boolean binary, int extraStatus) {
        try (RowCursor cursor = new RowCursor(rows, session.format(), session.cancellation())) {
            List<byte[]> packets = rows.rendered(new Style(session.format(), binary), () -> render(rows, binary));
            if (packets == null) {
                beginRows(rows.columns());
                stream(cursor, Long.MAX_VALUE, binary);
                session.endedWithRows(cursor.sent());
            } else {
                session.endedWithRows(repeat(packets, rows.columns().size()));
            }
        }
        end(extraStatus);
    }

    /** The payloads of the column definitions, and then those of the rows. */
    private List<byte[]> render(Rows rows, boolean binary) {
        List<byte[]> packets = new ArrayList<>();
        ByteBuf out = Unpooled.buffer();
        for (OutputColumn column : rows.columns()) {
            define(column, out.clear());
            packets.add(ByteBufUtil.getBytes(out));
        }
        for (RowPayloads batch = rows.next(session.format()); batch != null; batch = rows.next(session.format())) {
            for (int row = 0; row < batch.size(); row++) {
                batch.write(row, binary, out.clear());
                packets.add(ByteBufUtil.getBytes(out));
            }
        }
        return packets;
    }

    /** Returns the number of rows. */
    private int repeat(List<byte[]> packets, int columns) {
        writer.write(out -> Wire.writeLength(out, columns));
        for (int i = 0; i < packets.size(); i++) {
            writer.end(writer.begin().writeBytes(packets.get(i)));
            if (i == columns - 1) {
                endOfDefinitions();
            }
        }
        return packets.size() - columns;
    }

    void beginRows(List<OutputColumn> columns) {
        header(columns);
        endOfDefinitions();
    }

    void cursorOpened(List<OutputColumn> columns) {
        header(columns);
        end(ServerStatus.CURSOR_EXISTS);
    }

    /** Says whether the cursor may have more. */
    boolean fetch(RowCursor cursor, long limit) {
        cursor.keepAlive();
        boolean more = stream(cursor, limit, true);
        end(more ? ServerStatus.CURSOR_EXISTS : ServerStatus.LAST_ROW_SENT);
        return more;
    }

    void prepared(int id, Description description) {
        if (description.parameterCount() > MAX_PARAMETERS) {
            throw QueryException.notSupported("more than " + MAX_PARAMETERS + " parameters");
        }
        writer.write(new Prepared(id, description.columns().size(), description.parameterCount(), 0));
        for (int i = 0; i < description.parameterCount(); i++) {
            writer.write(out -> PARAMETER.writeTo(out, session.format().metadataCharset()::encode));
        }
        if (description.parameterCount() > 0) {
            endOfDefinitions();
        }
        if (!description.columns().isEmpty()) {
            definitions(description.columns(), false);
            endOfDefinitions();
        }
    }

    /** Answers COM_FIELD_LIST. */
    void fields(List<OutputColumn> columns) {
        definitions(columns, true);
        end(0);
    }

    private boolean stream(RowCursor cursor, long limit, boolean binary) {
        link.onWrites(cursor::keepAlive);
        try {
            return cursor.write(writer, limit, binary);
        } finally {
            link.onWrites(() -> {});
        }
    }

    private void header(List<OutputColumn> columns) {
        writer.write(out -> Wire.writeLength(out, columns.size()));
        definitions(columns, false);
    }

    private void definitions(List<OutputColumn> columns, boolean withDefault) {
        for (OutputColumn column : columns) {
            writer.write(out -> {
                define(column, out);
                if (withDefault) {
                    out.writeByte(Wire.NULL_VALUE);
                }
            });
        }
    }

    private void define(OutputColumn column, ByteBuf out) {
        DisplaySettings format = session.format();
        ColumnDefinitions.of(column, session.catalog(), format).writeTo(out, format.metadataCharset()::encode);
    }

    private void endOfDefinitions() {
        if (!Capability.has(capabilities, Capability.DEPRECATE_EOF)) {
            end(0);
        }
    }

    private int status() {
        Preferences preferences = session.preferences();
        int status = (preferences.autocommit() ? ServerStatus.AUTOCOMMIT : 0)
                | (preferences.backslashEscapes() ? 0 : ServerStatus.NO_BACKSLASH_ESCAPES);

        if (transactions.isOpen()) {
            status |= ServerStatus.IN_TRANSACTION
                    | (transactions.isReadOnly() ? ServerStatus.IN_READ_ONLY_TRANSACTION : 0);
        }
        return status | (upstream == null ? 0 : upstream.transactionStatus());
    }
}
