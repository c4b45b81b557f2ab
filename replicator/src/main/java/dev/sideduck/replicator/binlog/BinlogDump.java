package dev.sideduck.replicator.binlog;

import dev.sideduck.replicator.bytes.ByteReader;
import dev.sideduck.replicator.bytes.ByteSink;
import dev.sideduck.replicator.position.FileOffset;
import dev.sideduck.replicator.position.GtidSet;
import dev.sideduck.replicator.position.MySqlGtidSet;
import dev.sideduck.replicator.source.PacketChannel;
import dev.sideduck.replicator.source.Queries;
import dev.sideduck.replicator.source.SourceConnector;
import java.io.IOException;
import java.security.SecureRandom;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.zip.CRC32;

/** A connection on which the source sends its binlog, as it would to a replica. */
public final class BinlogDump {
    private static final Duration HEARTBEAT = Duration.ofSeconds(1);
    private static final Duration SILENCE_LIMIT = HEARTBEAT.multipliedBy(8);
    private static final int COM_BINLOG_DUMP = 0x12;
    private static final int COM_BINLOG_DUMP_GTID = 0x1e;
    private static final int THROUGH_GTID = 4;
    private static final int CHECKSUM_LENGTH = 4;
    private static final SecureRandom RANDOM = new SecureRandom();

    private final Connection connection;
    private final PacketChannel channel;
    private final CRC32 crc = new CRC32();
    private boolean checksummed;

    /** Takes over a connection, which the caller closes. */
    public BinlogDump(Connection connection) throws SQLException, IOException {
        this.connection = connection;
        Queries.execute(connection, """
                SET @master_binlog_checksum = @@global.binlog_checksum, @source_binlog_checksum = @@global.binlog_checksum,
                @master_heartbeat_period = %1$s, @source_heartbeat_period = %1$s, @mariadb_slave_capability = 4""".formatted(HEARTBEAT.toNanos()));
        checksummed =
                !Queries.value(connection, "SELECT @master_binlog_checksum").equals("NONE");
        SourceConnector.setReadTimeout(connection, SILENCE_LIMIT);
        channel = new PacketChannel(connection);
    }

    /** Asks for the events from an offset on. The command has 32 bits for it, so a larger one starts the file again. */
    public void start(FileOffset from) throws IOException {
        ByteSink command = new ByteSink();
        command.put(COM_BINLOG_DUMP);
        command.putInteger(from.offset() >>> 32 == 0 ? from.offset() : FileOffset.FIRST_EVENT, 4);
        command.putInteger(0, 2);
        command.putInteger(serverId(), 4);
        command.put(from.file());
        channel.send(command);
    }

    /** Asks for all transactions but these. */
    public void start(GtidSet applied) throws IOException, SQLException {
        if (!(applied instanceof MySqlGtidSet set)) {
            Queries.execute(connection, "SET @slave_connect_state = '" + applied + "'");
            start(new FileOffset("", FileOffset.FIRST_EVENT));
            return;
        }
        byte[] encoded = set.encode();
        ByteSink command = new ByteSink();
        command.put(COM_BINLOG_DUMP_GTID);
        command.putInteger(THROUGH_GTID, 2);
        command.putInteger(serverId(), 4);
        command.putInteger(0, 4);
        command.putInteger(FileOffset.FIRST_EVENT, 8);
        command.putInteger(encoded.length, 4);
        command.put(encoded);
        channel.send(command);
    }

    /** The second in which the source opened a file. This uses up the dump. */
    public long creationSecond(String file) throws IOException, SQLException {
        start(new FileOffset(file, FileOffset.FIRST_EVENT));
        Event event = next();
        while (event.type() != EventType.FORMAT_DESCRIPTION) {
            event = next();
        }
        return event.seconds();
    }

    // The source drops an older reader of the same id, so each dump draws one, far from the ids that people pick.
    private static long serverId() {
        return RANDOM.nextLong(1L << 30, 1L << 32);
    }

    Event next() throws IOException, SQLException {
        ByteReader packet = channel.read();
        if (packet.u8() != 0) {
            throw new IOException("the source ended the binlog stream");
        }
        if (!channel.ownsArray()) {
            packet = new ByteReader(packet.bytes(packet.remaining()));
        }
        byte[] bytes = packet.array();
        int start = packet.position();
        int end = packet.limit();
        if (end - start < Event.HEADER_LENGTH) {
            throw new DamagedBinlogException("an event is shorter than its header", null);
        }
        if (bytes[start + 4] == EventType.FORMAT_DESCRIPTION) {
            // It names the algorithm for its file, just before a checksum that the server may have outdated.
            checksummed = bytes[end - CHECKSUM_LENGTH - 1] != 0;
        } else if (checksummed) {
            end -= CHECKSUM_LENGTH;
            crc.reset();
            crc.update(bytes, start, end - start);
            if ((int) crc.getValue() != packet.seek(end).i32()) {
                throw new DamagedBinlogException("an event fails its checksum", null);
            }
        }
        return Event.of(bytes, start, end);
    }
}
