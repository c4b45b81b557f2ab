package dev.sideduck.proxy.forward;

import com.mysql.cj.jdbc.JdbcConnection;
import dev.sideduck.protocol.mysql.Capability;
import dev.sideduck.protocol.mysql.Command;
import dev.sideduck.protocol.mysql.Failure;
import dev.sideduck.protocol.mysql.Message;
import dev.sideduck.protocol.mysql.Ok;
import dev.sideduck.protocol.mysql.Packet;
import dev.sideduck.protocol.mysql.Parameter;
import dev.sideduck.protocol.mysql.ServerStatus;
import dev.sideduck.protocol.mysql.Wire;
import dev.sideduck.replicator.bytes.ByteReader;
import dev.sideduck.replicator.bytes.ByteSink;
import dev.sideduck.replicator.source.PacketChannel;
import dev.sideduck.replicator.source.SourceConnector;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One client's connection to MySQL. Connector/J logs it in, and from then on it carries raw packets. */
final class Backend implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Backend.class);

    private final Connection connection;
    private final PacketChannel packets;
    private final int capabilities;
    private final long id;
    private int status;
    private boolean multiStatements;

    private Backend(Connection connection) throws SQLException, IOException {
        JdbcConnection driver = connection.unwrap(JdbcConnection.class);
        this.connection = connection;
        this.packets = new PacketChannel(connection);
        this.capabilities = (int) driver.getSession().getServerSession().getClientParam();
        this.id = driver.getId();
        SourceConnector.setReadTimeout(connection, Duration.ZERO);
    }

    static Backend open(SourceConnector connector, int clientCapabilities) throws SQLException, IOException {
        Connection connection = connector.logIn(Map.of(
                "useAffectedRows", String.valueOf(!Capability.has(clientCapabilities, Capability.FOUND_ROWS)),
                "trackSessionState", "true",
                "jdbcCompliantTruncation", "false"));
        try {
            return new Backend(connection);
        } catch (SQLException | IOException e) {
            discard(connection);
            throw e;
        }
    }

    /** Closes the socket without a word, as the driver no longer knows the connection's state. */
    static void discard(Connection connection) {
        try {
            connection.abort(Runnable::run);
        } catch (SQLException e) {
            LOG.debug("A connection to MySQL did not close cleanly", e);
        }
    }

    void readTimeout(Duration limit) throws SQLException {
        SourceConnector.setReadTimeout(connection, limit);
    }

    long id() {
        return id;
    }

    boolean has(int capability) {
        return Capability.has(capabilities, capability);
    }

    int lastStatus() {
        return status;
    }

    /** The status bits that say whether a transaction is open, and of which kind. */
    int transactionStatus() {
        return status & (ServerStatus.IN_TRANSACTION | ServerStatus.IN_READ_ONLY_TRANSACTION);
    }

    void send(int command, Message arguments) throws IOException {
        ByteBuf body = Unpooled.buffer().writeByte(command);
        arguments.writeTo(body);
        ByteSink payload = new ByteSink();
        payload.put(body.array(), body.arrayOffset(), body.readableBytes());
        packets.send(payload);
    }

    void sendQuery(byte[] sql) throws IOException {
        // With query attributes, there follow their number, 0, and that of their sets, 1.
        byte[] head = has(Capability.QUERY_ATTRIBUTES) ? new byte[] {Command.QUERY, 0, 1} : new byte[] {Command.QUERY};
        ByteSink payload = new ByteSink();
        payload.put(head, 0, head.length);
        payload.put(sql, 0, sql.length);
        packets.send(payload);
    }

    void sendExecute(int statement, boolean cursor, List<Parameter> parameters) throws IOException {
        send(Command.STMT_EXECUTE, out -> {
            out.writeIntLE(statement).writeBoolean(cursor).writeIntLE(1);
            Parameter.writeAll(out, parameters, has(Capability.QUERY_ATTRIBUTES));
        });
    }

    /** The next payload, valid until the next call. */
    ByteBuf read() throws IOException {
        ByteReader packet = packets.readAny();
        return Unpooled.wrappedBuffer(packet.array(), packet.position(), packet.remaining());
    }

    Ok readOk(ByteBuf packet) {
        Ok ok = Ok.read(packet, capabilities);
        status = ok.status();
        return ok;
    }

    /** Runs a statement of our own that has no result. */
    Ok execute(byte[] sql) throws IOException, SQLException {
        sendQuery(sql);
        return expectOk();
    }

    /** Reads the answer to a query of our own, and gives its first row. Values are taken for ASCII, and NULL is empty. */
    List<String> readFirstRow(Consumer<Ok> onEnd) throws IOException, SQLException {
        long columns = Wire.readLength(readUnlessFailure());
        for (long i = has(Capability.DEPRECATE_EOF) ? 0 : -1; i < columns; i++) {
            read();
        }
        List<String> row = new ArrayList<>();
        ByteBuf packet = readUnlessFailure();
        while (!isEnd(packet)) {
            while (row.size() < columns) {
                boolean isNull = packet.getUnsignedByte(packet.readerIndex()) == Wire.NULL_VALUE;
                row.add(isNull ? "" : new String(Wire.readSized(packet), StandardCharsets.ISO_8859_1));
                packet.skipBytes(isNull ? 1 : 0);
            }
            packet = readUnlessFailure();
        }
        onEnd.accept(readOk(packet));
        return row;
    }

    /** A row starts with the same byte only if its first value takes 16 MiB. */
    static boolean isEnd(ByteBuf packet) {
        return packet.getUnsignedByte(0) == Ok.END_HEADER && packet.readableBytes() < Packet.MAX_FRAME;
    }

    void allowMultiStatements(boolean allowed) throws IOException, SQLException {
        if (allowed != multiStatements) {
            send(Command.SET_OPTION, out -> out.writeShortLE(allowed ? 0 : 1));
            expectOk();
            multiStatements = allowed;
        }
    }

    Ok ping() throws IOException, SQLException {
        send(Command.PING, out -> {});
        return expectOk();
    }

    Ok expectOk() throws IOException, SQLException {
        return readOk(readUnlessFailure());
    }

    ByteBuf readUnlessFailure() throws IOException, SQLException {
        ByteBuf packet = read();
        if (packet.getUnsignedByte(0) == Failure.HEADER) {
            Failure failure = Failure.read(packet);
            String message = new String(failure.message(), StandardCharsets.UTF_8);
            throw new SQLException(message, failure.sqlState(), failure.number());
        }
        return packet;
    }

    /** MySQL rolls back what is open. */
    @Override
    public void close() {
        try {
            send(Command.QUIT, out -> {});
        } catch (IOException e) {
            LOG.debug("MySQL had closed the connection already", e);
        }
        discard(connection);
    }
}
