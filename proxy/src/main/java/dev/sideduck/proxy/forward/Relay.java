package dev.sideduck.proxy.forward;

import dev.sideduck.protocol.mysql.Capability;
import dev.sideduck.protocol.mysql.Failure;
import dev.sideduck.protocol.mysql.Ok;
import dev.sideduck.protocol.mysql.PacketWriter;
import dev.sideduck.protocol.mysql.Prepared;
import dev.sideduck.protocol.mysql.ServerStatus;
import dev.sideduck.protocol.mysql.Wire;
import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.util.function.LongConsumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Passes MySQL's answer to the client. Columns, rows and errors go as they are. The packets that end things are written
 * anew, because the two connections may not agree on their form.
 *
 * @param onRows hears how many rows each result has, or each write has changed
 * @param onEnd sees each OK, and gives the one that the client is to get
 */
record Relay(
        Backend backend, PacketWriter client, int clientCapabilities, LongConsumer onRows, UnaryOperator<Ok> onEnd) {
    /** Relays all the results of one command. False if the last was an error. */
    boolean results() throws IOException {
        Ok end;
        do {
            end = result();
        } while (end != null && (end.status() & ServerStatus.MORE_RESULTS) != 0);
        return end != null;
    }

    /** Relays the answer to COM_STMT_FETCH. */
    void fetched() throws IOException {
        rows(backend.read());
    }

    /**
     * Reads the answer to COM_STMT_PREPARE, and relays it if it is an error or if the client has an id for the
     * statement. Returns null after an error.
     */
    @Nullable
    Prepared prepared(@Nullable Integer clientId) throws IOException {
        ByteBuf first = backend.read();
        if (first.getUnsignedByte(0) == Failure.HEADER) {
            copy(first);
            return null;
        }
        Prepared prepared = Prepared.read(first);
        if (clientId != null) {
            client.write(new Prepared(clientId, prepared.columns(), prepared.parameters(), prepared.warnings()));
        }
        for (int count : new int[] {prepared.parameters(), prepared.columns()}) {
            definitions(count, clientId != null);
            if (count > 0 && !backend.has(Capability.DEPRECATE_EOF)) {
                backend.read();
            }
            if (count > 0 && clientId != null) {
                endOfDefinitions();
            }
        }
        return prepared;
    }

    private @Nullable Ok result() throws IOException {
        ByteBuf first = backend.read();
        int header = first.getUnsignedByte(0);
        if (header == Failure.HEADER) {
            copy(first);
            return null;
        }
        if (header == Ok.HEADER) {
            Ok ok = backend.readOk(first);
            onRows.accept(ok.affectedRows());
            client.write(onEnd.apply(ok));
            return ok;
        }
        int columns = (int) Wire.readLength(first.duplicate());
        copy(first);
        definitions(columns, true);
        ByteBuf next = backend.read();
        if (Backend.isEnd(next) && (backend.readOk(next.duplicate()).status() & ServerStatus.CURSOR_EXISTS) != 0) {
            return rows(next);
        }
        endOfDefinitions();
        return rows(backend.has(Capability.DEPRECATE_EOF) || !Backend.isEnd(next) ? next : backend.read());
    }

    private @Nullable Ok rows(ByteBuf first) throws IOException {
        ByteBuf packet = first;
        long count = 0;
        for (; !Backend.isEnd(packet); count++) {
            boolean failed = packet.getUnsignedByte(0) == Failure.HEADER;
            copy(packet);
            if (failed) {
                return null;
            }
            packet = backend.read();
        }
        onRows.accept(count);
        Ok end = backend.readOk(packet);
        client.write(onEnd.apply(end).asEnd(clientCapabilities));
        return end;
    }

    private void definitions(int count, boolean wanted) throws IOException {
        for (int i = 0; i < count; i++) {
            ByteBuf definition = backend.read();
            if (wanted) {
                copy(definition);
            }
        }
    }

    private void endOfDefinitions() {
        if (!Capability.has(clientCapabilities, Capability.DEPRECATE_EOF)) {
            client.write(
                    Ok.of(backend.lastStatus() & ~ServerStatus.MORE_RESULTS).asEnd(clientCapabilities));
        }
    }

    private void copy(ByteBuf packet) {
        client.end(client.begin().writeBytes(packet));
    }
}
