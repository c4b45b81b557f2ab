package dev.sideduck.replicator.source;

import com.mysql.cj.NativeSession;
import com.mysql.cj.jdbc.JdbcConnection;
import com.mysql.cj.protocol.SocketConnection;
import dev.sideduck.replicator.bytes.ByteReader;
import dev.sideduck.replicator.bytes.ByteSink;
import dev.sideduck.replicator.types.RowTooLargeException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/**
 * Raw packets on a connection that Connector/J has logged in. The connection serves JDBC again once a whole response
 * has been read.
 *
 * @see <a href="https://dev.mysql.com/doc/dev/mysql-server/latest/page_protocol_basic_packets.html">Packets</a>
 */
public final class PacketChannel {
    private static final int HEADER = 4;
    private static final int MAX_PAYLOAD = 0xffffff;
    private static final int BUFFER_BYTES = 256 * 1024;

    private final InputStream in;
    private final OutputStream out;
    private final byte[] buffer = new byte[BUFFER_BYTES];
    private final ByteReader packet = new ByteReader(buffer);
    private final long mostBytes;
    private int start;
    private int end;

    public PacketChannel(Connection connection) throws SQLException, IOException {
        this(connection, Long.MAX_VALUE);
    }

    /** For rows that may be too large to hold. */
    public PacketChannel(Connection connection, long mostBytes) throws SQLException, IOException {
        this.mostBytes = mostBytes;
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
     * @throws RowTooLargeException without reading on, so that the connection is of no more use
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

    private int readHeader() throws IOException {
        fill(HEADER);
        int length = (buffer[start] & 0xff) | (buffer[start + 1] & 0xff) << 8 | (buffer[start + 2] & 0xff) << 16;
        start += HEADER;
        return length;
    }

    private void readLarge(int firstLength) throws IOException {
        List<byte[]> parts = new ArrayList<>();
        long total = 0;
        for (int length = MAX_PAYLOAD; length == MAX_PAYLOAD; ) {
            length = parts.isEmpty() ? firstLength : readHeader();
            total += length;
            if (total > mostBytes) {
                throw new RowTooLargeException(mostBytes);
            }
            parts.add(readPart(length));
        }
        byte[] whole = parts.get(0);
        if (parts.size() > 1) {
            ByteBuffer joined = ByteBuffer.allocate(Math.toIntExact(total));
            parts.forEach(joined::put);
            whole = joined.array();
        }
        packet.wrap(whole, 0, whole.length);
    }

    private byte[] readPart(int length) throws IOException {
        byte[] part = new byte[length];
        int buffered = Math.min(length, end - start);
        System.arraycopy(buffer, start, part, 0, buffered);
        start += buffered;
        if (in.readNBytes(part, buffered, length - buffered) < length - buffered) {
            throw closed();
        }
        return part;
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
