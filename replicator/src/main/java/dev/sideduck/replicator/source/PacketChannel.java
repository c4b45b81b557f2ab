package dev.sideduck.replicator.source;

import com.mysql.cj.NativeSession;
import com.mysql.cj.jdbc.JdbcConnection;
import com.mysql.cj.protocol.SocketConnection;
import dev.sideduck.replicator.bytes.ByteReader;
import dev.sideduck.replicator.bytes.ByteSink;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.sql.Connection;
import java.sql.SQLException;

/**
 * Raw packets on a connection that Connector/J has logged in. The connection serves JDBC again once a whole response
 * has been read.
 */
public final class PacketChannel {
    private static final int HEADER = 4;
    private static final int MAX_PAYLOAD = 0xffffff;
    private static final int BUFFER_BYTES = 256 * 1024;

    private final InputStream in;
    private final OutputStream out;
    private final byte[] buffer = new byte[BUFFER_BYTES];
    private final ByteReader packet = new ByteReader(buffer);
    private int start;
    private int end;

    public PacketChannel(Connection connection) throws SQLException, IOException {
        NativeSession session =
                (NativeSession) connection.unwrap(JdbcConnection.class).getSession();
        SocketConnection socket = session.getProtocol().getSocketConnection();
        in = socket.getMysqlInput();
        out = socket.getMysqlOutput();
    }

    /** Sends one command. */
    public void send(ByteSink command) throws IOException {
        int sent = 0;
        int length = MAX_PAYLOAD;
        for (int sequence = 0; length == MAX_PAYLOAD; sequence++) {
            length = Math.min(MAX_PAYLOAD, command.size() - sent);
            out.write(new byte[] {(byte) length, (byte) (length >> 8), (byte) (length >> 16), (byte) sequence});
            out.write(command.array(), sent, length);
            sent += length;
        }
        out.flush();
    }

    /**
     * The next payload, valid until the next call.
     *
     * @throws SQLException if it is the server's error
     */
    public ByteReader read() throws IOException, SQLException {
        readAny();
        if (packet.remaining() > 0 && packet.peek() == 0xff) {
            throw error();
        }
        return packet;
    }

    /** The next payload even if it is an error, valid until the next call. */
    public ByteReader readAny() throws IOException {
        int length = readHeader();
        if (length <= BUFFER_BYTES) {
            fill(length);
            packet.wrap(buffer, start, start + length);
            start += length;
        } else {
            readLarge(length);
        }
        return packet;
    }

    /** Whether the last payload has an array of its own, which the caller may keep. */
    public boolean ownsArray() {
        return packet.array() != buffer;
    }

    private int readHeader() throws IOException {
        fill(HEADER);
        int length = (buffer[start] & 0xff) | (buffer[start + 1] & 0xff) << 8 | (buffer[start + 2] & 0xff) << 16;
        start += HEADER;
        return length;
    }

    private void readLarge(int firstLength) throws IOException {
        ByteSink whole = new ByteSink();
        for (int length = firstLength; ; length = readHeader()) {
            int offset = whole.size();
            whole.putZeros(length);
            int buffered = Math.min(length, end - start);
            System.arraycopy(buffer, start, whole.array(), offset, buffered);
            start += buffered;
            if (in.readNBytes(whole.array(), offset + buffered, length - buffered) < length - buffered) {
                throw closed();
            }
            if (length < MAX_PAYLOAD) {
                packet.wrap(whole.array(), 0, whole.size());
                return;
            }
        }
    }

    private void fill(int needed) throws IOException {
        if (end - start >= needed) {
            return;
        }
        System.arraycopy(buffer, start, buffer, 0, end - start);
        end -= start;
        start = 0;
        while (end < needed) {
            int read = in.read(buffer, end, BUFFER_BYTES - end);
            if (read < 0) {
                throw closed();
            }
            end += read;
        }
    }

    private SQLException error() {
        packet.skip(1);
        int number = packet.u16();
        String state = packet.utf8(6).substring(1);
        return new SQLException(packet.utf8(packet.remaining()), state, number);
    }

    private static EOFException closed() {
        return new EOFException("the server closed the connection");
    }
}
