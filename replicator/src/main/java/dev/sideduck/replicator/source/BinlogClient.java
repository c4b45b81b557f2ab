package dev.sideduck.replicator.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.shyiko.mysql.binlog.BinaryLogClient;
import com.github.shyiko.mysql.binlog.event.Event;
import com.github.shyiko.mysql.binlog.event.EventHeaderV4;
import com.github.shyiko.mysql.binlog.event.EventType;
import com.github.shyiko.mysql.binlog.event.deserialization.EventDeserializer;
import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import com.github.shyiko.mysql.binlog.network.SSLMode;
import com.github.shyiko.mysql.binlog.network.ServerException;
import com.github.shyiko.mysql.binlog.network.protocol.ResultSetRowPacket;
import com.github.shyiko.mysql.binlog.network.protocol.command.QueryCommand;
import dev.sideduck.replicator.SetupException;
import dev.sideduck.replicator.SourceConfig;
import dev.sideduck.replicator.position.FileOffset;
import dev.sideduck.replicator.position.GtidSet;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.SocketException;
import java.nio.charset.Charset;
import java.security.SecureRandom;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * A connection on which the source sends its binlog, as it would to a replica. It is used once.
 *
 * <p>The library logs in, asks for the dump and frames the events. It neither decodes them nor reconnects: it verifies no
 * checksum, alters some values, drops an event whose listener fails, and replays half a transaction after a reconnect.
 *
 * @see <a href="https://dev.mysql.com/doc/dev/mysql-server/latest/page_protocol_replication.html">Replication protocol</a>
 */
public final class BinlogClient extends BinaryLogClient {
    private static final Duration HEARTBEAT = Duration.ofSeconds(1);
    private static final byte END_OF_ROWS = (byte) 0xfe;
    private static final SecureRandom RANDOM = new SecureRandom();

    // The library would print its progress to the console. Loggers keep their level only while they are referenced.
    private static final Logger LIBRARY_LOG = Logger.getLogger(BinlogClient.class.getName());

    static {
        LIBRARY_LOG.setLevel(Level.OFF);
    }

    /** Takes the events, and may block to hold the dump back. */
    public interface Listener {
        /** Reads one event to its end, and returns whether to go on. The first has a CRC-32 checksum. */
        boolean accept(InputStream event) throws IOException, InterruptedException;
    }

    private final SourceConnections connections;
    private final SourceSocket socket;
    private final String password;
    private final boolean verified;
    private @Nullable Exception failure;
    private boolean finished;

    BinlogClient(SourceConnections connections, SourceConfig config, String host, String password) {
        super(host, config.port(), config.user(), password);
        requireEncodable(config.user() + password);
        this.connections = connections;
        this.socket = connections.newSocket();
        this.password = password;
        this.verified = config.tlsMode().verifies();
        setSocketFactory(() -> {
            socket.setSoTimeout((int) SourceConnector.SILENCE_LIMIT.toMillis());
            return socket;
        });
        // The socket checks the host name. The library would check the name that a reverse look-up gives.
        setSSLMode(
                verified ? SSLMode.VERIFY_CA : SSLMode.valueOf(config.tlsMode().name()));
        setSslSocketFactory(plain -> {
            try {
                return socket.withTls();
            } catch (IOException e) {
                throw new SocketException(e.getMessage());
            }
        });
        setKeepAlive(false);
        setConnectTimeout(SourceConnector.LOG_IN_TIMEOUT.toMillis());
        setHeartbeatInterval(HEARTBEAT.toMillis());
        setNetWriteTimeout(SourceConnector.WRITE_TIMEOUT.toSeconds());
        // The source drops an older reader of the same id, so each dump draws one, far from the ids that people pick.
        setServerId(RANDOM.nextLong(1L << 30, 1L << 32));
    }

    // The library encodes in the JVM's default character set, which before Java 18 follows the locale.
    private static void requireEncodable(String logIn) {
        if (!Arrays.equals(logIn.getBytes(Charset.defaultCharset()), logIn.getBytes(UTF_8))) {
            throw new SetupException("The source's user or password is not ASCII, and Java does not run in UTF-8."
                    + " Start it with -Dfile.encoding=UTF-8.");
        }
    }

    /** Starts at an offset. The request has 32 bits for it, so a larger one starts the file again. */
    public BinlogClient from(FileOffset start) {
        setBinlogFilename(start.file());
        setBinlogPosition(start.offset() >>> 32 == 0 ? start.offset() : FileOffset.FIRST_EVENT);
        return this;
    }

    /** Starts with the first transaction that is not among these. */
    public BinlogClient after(GtidSet applied) {
        setGtidSet(applied.toString());
        return this;
    }

    /**
     * Connects, and returns only when the listener has had enough.
     *
     * @throws SQLException if the source sends an error
     */
    public void read(Listener listener) throws IOException, SQLException, InterruptedException {
        setEventDeserializer(new RawEvents(listener));
        // Once the dump has begun, the library reports failures here and returns as if all were well.
        registerLifecycleListener(new AbstractLifecycleListener() {
            @Override
            public void onCommunicationFailure(BinaryLogClient client, Exception e) {
                fail(e);
            }
        });
        try (socket) {
            connect();
        } catch (IOException e) {
            fail(e);
        }
        if (!finished) {
            throwFailure();
        }
    }

    private void fail(Exception e) {
        failure = failure == null ? e : failure;
    }

    private void throwFailure() throws IOException, SQLException, InterruptedException {
        if (failure instanceof ServerException e) {
            throw new SQLException(e.getMessage(), e.getSqlState(), e.getErrorCode());
        } else if (failure instanceof IOException e) {
            throw e;
        } else if (failure instanceof InterruptedException e) {
            throw e;
        } else if (failure instanceof RuntimeException e) {
            throw e;
        }
        throw new EOFException("the source ended the binlog stream");
    }

    /** The call for the server's greeting is the library's only hook before the log-in. */
    @Override
    protected void checkError(byte[] packet) throws IOException {
        super.checkError(packet);
        if (!(channel instanceof BinlogChannel)) {
            channel = new BinlogChannel(channel, socket, password, verified);
        }
    }

    @Override
    protected void setupConnection() throws IOException {
        super.setupConnection();
        // The library declares checksums only if the source writes them now, but an older file may have them.
        execute("SET @master_binlog_checksum = 'CRC32', @source_binlog_checksum = 'CRC32',"
                + " @source_heartbeat_period = @master_heartbeat_period");
        if (!connections.isSameServer(getMariaDB(), namesAndValues(SourceConnections.IDENTITY))) {
            throw new IOException(SourceConnections.ANOTHER_SERVER);
        }
    }

    private void execute(String sql) throws IOException {
        channel.write(new QueryCommand(sql));
        checkError(channel.read());
    }

    // The library's reader of results is private.
    private List<List<String>> namesAndValues(String sql) throws IOException {
        execute(sql);
        while (channel.read()[0] != END_OF_ROWS) {
            // The columns are known.
        }
        List<List<String>> rows = new ArrayList<>();
        for (byte[] packet = channel.read(); packet[0] != END_OF_ROWS; packet = channel.read()) {
            checkError(packet);
            rows.add(List.of(new ResultSetRowPacket(packet).getValues()));
        }
        return rows;
    }

    /** Hands each event to the listener as bytes, and to the library as one of unknown type, which it ignores. */
    private final class RawEvents extends EventDeserializer {
        private final Listener listener;
        private final Event unknown;

        RawEvents(Listener listener) {
            this.listener = listener;
            EventHeaderV4 header = new EventHeaderV4();
            header.setEventType(EventType.UNKNOWN);
            unknown = new Event(header, null);
        }

        @Override
        public Event nextEvent(ByteArrayInputStream packets) throws EOFException {
            try {
                if (listener.accept(((BinlogChannel.Packets) packets).event())) {
                    return unknown;
                }
                finished = true;
            } catch (IOException | InterruptedException | RuntimeException e) {
                fail(e);
            }
            // After any other exception the library would go on with the next event.
            throw new EOFException();
        }
    }
}
