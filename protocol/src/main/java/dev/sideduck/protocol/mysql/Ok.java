package dev.sideduck.protocol.mysql;

import io.netty.buffer.ByteBuf;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Ends a statement that has no result, or the rows of one that has. See <a
 * href="https://dev.mysql.com/doc/dev/mysql-server/latest/page_protocol_basic_ok_packet.html">OK_Packet</a>.
 *
 * @param info such as "Rows matched: 1"; empty if there is none
 * @param variables the system variables that the statement changed, if the session is tracked; read but never written
 * @param database likewise, the new default database
 * @param transaction likewise, the eight letters that tell the state of its transaction and locks
 */
public record Ok(
        long affectedRows,
        long lastInsertId,
        int status,
        int warnings,
        String info,
        Map<String, String> variables,
        @Nullable String database,
        @Nullable String transaction)
        implements Message {
    public static final int HEADER = 0;

    /** Starts an EOF packet, or the OK packet that took its place. */
    public static final int END_HEADER = 0xFE;

    private static final int TRACKED_VARIABLE = 0;
    private static final int TRACKED_SCHEMA = 1;
    private static final int TRACKED_TRANSACTION = 5;

    public static Ok of(int status) {
        return of(0, 0, status);
    }

    public static Ok of(long affectedRows, long insertId, int status) {
        return new Ok(affectedRows, insertId, status, 0, "", Map.of(), null, null);
    }

    public Ok withStatus(int newStatus) {
        return new Ok(affectedRows, lastInsertId, newStatus, warnings, info, variables, database, transaction);
    }

    /** Reads an OK packet, or an EOF packet where the capabilities say that those are in use. */
    public static Ok read(ByteBuf in, int capabilities) {
        if (in.readUnsignedByte() == END_HEADER && !Capability.has(capabilities, Capability.DEPRECATE_EOF)) {
            int warnings = in.readUnsignedShortLE();
            return new Ok(0, 0, in.readUnsignedShortLE(), warnings, "", Map.of(), null, null);
        }
        long affectedRows = Wire.readLength(in);
        long lastInsertId = Wire.readLength(in);
        int status = in.readUnsignedShortLE();
        int warnings = in.readUnsignedShortLE();
        String info = in.isReadable() ? Wire.utf8(Wire.readSized(in)) : "";
        Map<String, String> variables = new LinkedHashMap<>();
        String database = null;
        String transaction = null;
        if ((status & ServerStatus.SESSION_STATE_CHANGED) != 0 && in.isReadable()) {
            ByteBuf changes = in.readSlice((int) Wire.readLength(in));
            while (changes.isReadable()) {
                int kind = changes.readUnsignedByte();
                ByteBuf change = changes.readSlice((int) Wire.readLength(changes));
                if (kind == TRACKED_VARIABLE) {
                    variables.put(Wire.utf8(Wire.readSized(change)), Wire.utf8(Wire.readSized(change)));
                } else if (kind == TRACKED_SCHEMA) {
                    database = Wire.utf8(Wire.readSized(change));
                } else if (kind == TRACKED_TRANSACTION) {
                    transaction = Wire.utf8(Wire.readSized(change));
                }
            }
        }
        int untracked = status & ~ServerStatus.SESSION_STATE_CHANGED;
        return new Ok(affectedRows, lastInsertId, untracked, warnings, info, variables, database, transaction);
    }

    @Override
    public void writeTo(ByteBuf out) {
        writeBody(out.writeByte(HEADER));
    }

    /** The form that follows rows, for a client with these capabilities. */
    public Message asEnd(int capabilities) {
        return Capability.has(capabilities, Capability.DEPRECATE_EOF)
                ? out -> writeBody(out.writeByte(END_HEADER))
                : out -> out.writeByte(END_HEADER).writeShortLE(warnings).writeShortLE(status);
    }

    private void writeBody(ByteBuf out) {
        Wire.writeLength(out, affectedRows);
        Wire.writeLength(out, lastInsertId);
        out.writeShortLE(status).writeShortLE(warnings);
        if (!info.isEmpty()) {
            Wire.writeSized(out, info.getBytes(StandardCharsets.UTF_8));
        }
    }
}
