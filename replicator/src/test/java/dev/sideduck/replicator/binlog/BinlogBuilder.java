package dev.sideduck.replicator.binlog;

import com.github.luben.zstd.Zstd;
import dev.sideduck.replicator.bytes.ByteSink;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.zip.CRC32;

/** Writes events as MySQL 8 sends them. */
final class BinlogBuilder {
    static final String FILE = "binlog.000007";
    static final String UUID = "3e11fa47-71ca-11e1-9e33-c80aa9429562";

    final List<byte[]> events = new ArrayList<>();
    private final boolean checksummed;
    private long offset = 4;

    private BinlogBuilder(boolean checksummed) {
        this.checksummed = checksummed;
    }

    /** The two events that open every dump. */
    static BinlogBuilder dump() {
        BinlogBuilder binlog = new BinlogBuilder(true).event(EventType.ROTATE, body -> {
            body.putInteger(4, 8);
            body.put(FILE);
        });
        binlog.offset = 4;
        return binlog.event(EventType.FORMAT_DESCRIPTION, body -> {
            body.putZeros(57);
            body.put(1);
        });
    }

    long offset() {
        return offset;
    }

    BinlogBuilder gtid(long number) {
        return event(EventType.GTID, body -> {
            body.put(0);
            body.put(HexFormat.of().parseHex(UUID.replace("-", "")));
            body.putInteger(number, 8);
            body.putZeros(17);
        });
    }

    BinlogBuilder query(String sql) {
        return event(EventType.QUERY, body -> {
            body.putZeros(14);
            body.put(sql);
        });
    }

    /** Inserts one row of random bytes into a table of the database {@code shop}. */
    BinlogBuilder insert(String table, int bytes) {
        byte[] row = new byte[bytes];
        new Random(bytes).nextBytes(row);
        event(EventType.TABLE_MAP, body -> {
            body.putInteger(table.hashCode(), 6);
            body.putZeros(2);
            for (String name : List.of("shop", table)) {
                body.put(name.length());
                body.put(name);
                body.put(0);
            }
            body.put(new byte[] {1, (byte) 252, 1, 4, 0});
        });
        return event(EventType.WRITE_ROWS, body -> {
            body.putInteger(table.hashCode(), 6);
            body.put(new byte[] {0, 0, 2, 0, 1, 1});
            body.put(row);
        });
    }

    BinlogBuilder commit() {
        return event(EventType.XID, body -> body.putZeros(8));
    }

    BinlogBuilder compressed(Consumer<BinlogBuilder> transaction) {
        BinlogBuilder inner = new BinlogBuilder(false);
        transaction.accept(inner);
        ByteSink all = new ByteSink();
        inner.events.forEach(all::put);
        return event(EventType.TRANSACTION_PAYLOAD, body -> {
            body.put(new byte[] {2, 1, 0, 0});
            body.put(Zstd.compress(all.toArray()));
        });
    }

    BinlogBuilder event(int type, Consumer<ByteSink> content) {
        ByteSink body = new ByteSink();
        content.accept(body);
        int length = Event.HEADER_LENGTH + body.size() + (checksummed ? 4 : 0);
        offset += length;
        ByteSink event = new ByteSink();
        event.putInteger(1_700_000_000, 4);
        event.put(type);
        event.putInteger(1, 4);
        event.putInteger(length, 4);
        event.putInteger(offset, 4);
        event.putZeros(2);
        event.put(body.toArray());
        if (checksummed) {
            CRC32 crc = new CRC32();
            crc.update(event.toArray());
            event.putInteger(crc.getValue(), 4);
        }
        events.add(event.toArray());
        return this;
    }
}
