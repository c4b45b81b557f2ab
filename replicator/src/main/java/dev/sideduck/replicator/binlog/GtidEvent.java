package dev.sideduck.replicator.binlog;

import com.github.shyiko.mysql.binlog.MariadbGtidSet.MariaGtid;
import dev.sideduck.replicator.bytes.ByteReader;
import dev.sideduck.replicator.position.GtidSet;
import java.util.HexFormat;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The event that opens each transaction.
 *
 * @param applied the GTID set once this transaction is done; null if it has no GTID
 * @param opensGroup whether more events follow until a commit, without a BEGIN
 * @param preparedXid the id of the XA transaction that MariaDB prepares here
 * @see <a href="https://dev.mysql.com/doc/dev/mysql-server/latest/classmysql_1_1binlog_1_1event_1_1Gtid__event.html">MySQL's Gtid_event</a>
 * @see <a href="https://mariadb.com/kb/en/gtid_event/">MariaDB's GTID_EVENT</a>
 */
record GtidEvent(
        @Nullable String id,
        @Nullable GtidSet applied,
        long commitMicros,
        boolean opensGroup,
        @Nullable String preparedXid) {
    private static final int MARIADB_STANDALONE = 0x01;
    private static final int MARIADB_GROUP_COMMIT_ID = 0x02;
    private static final int MARIADB_PREPARED_XA = 0x40;
    private static final int LOGICAL_CLOCK_LENGTH = 17;
    private static final long TIMESTAMP_MASK = (1L << 55) - 1;

    static GtidEvent read(Event event, @Nullable GtidSet before) {
        // Older servers give only the second in which the statement began.
        long coarseMicros = event.seconds() * 1_000_000;
        ByteReader in = event.body();
        if (event.type() == EventType.MARIADB_GTID) {
            return readMariaDb(event, in, before, coarseMicros);
        } else if (event.type() == EventType.TAGGED_GTID) {
            return readTagged(in, before);
        }
        in.skip(1);
        UUID server = uuid(in);
        long number = in.i64();
        in.skip(LOGICAL_CLOCK_LENGTH);
        long micros = in.remaining() >= 7 ? in.unsigned(7) & TIMESTAMP_MASK : coarseMicros;
        return event.type() == EventType.ANONYMOUS_GTID
                ? new GtidEvent(null, null, micros, false, null)
                : of(server, "", number, before, micros);
    }

    private static GtidEvent readMariaDb(Event event, ByteReader in, @Nullable GtidSet before, long micros) {
        long sequence = in.i64();
        MariaGtid gtid = new MariaGtid(in.unsigned(4), event.serverId(), sequence);
        int flags = in.u8();
        in.skip((flags & MARIADB_GROUP_COMMIT_ID) == 0 ? 0 : 8);
        String xid = null;
        if ((flags & MARIADB_PREPARED_XA) != 0) {
            int format = in.i32();
            int globalLength = in.u8();
            int branchLength = in.u8();
            HexFormat hex = HexFormat.of();
            xid = "X'" + hex.formatHex(in.bytes(globalLength)) + "',X'" + hex.formatHex(in.bytes(branchLength)) + "',"
                    + format;
        }
        GtidSet applied = before == null ? null : before.with(gtid);
        return new GtidEvent(
                gtid.getDomainId() + "-" + gtid.getServerId() + "-" + Long.toUnsignedString(sequence),
                applied,
                micros,
                (flags & MARIADB_STANDALONE) == 0,
                xid);
    }

    // A header of three numbers, then fields that each follow their number: flags, uuid, number, tag, two clocks, time.
    private static GtidEvent readTagged(ByteReader in, @Nullable GtidSet before) {
        skipNumbers(in, 6);
        byte[] uuid = new byte[16];
        for (int i = 0; i < uuid.length; i++) {
            uuid[i] = (byte) number(in);
        }
        skipNumbers(in, 1);
        long number = number(in) >>> 1;
        skipNumbers(in, 1);
        String tag = in.utf8((int) number(in));
        skipNumbers(in, 5);
        return of(uuid(new ByteReader(uuid)), tag, number, before, number(in));
    }

    /** Adds what a Previous_gtids event lists, which also covers transactions that never were in a binlog. */
    static GtidSet addPrevious(Event event, @Nullable GtidSet before) {
        GtidSet set = before == null ? GtidSet.parse(false, "") : before;
        ByteReader in = event.body();
        long header = in.i64();
        boolean tagged = header >>> 56 != 0;
        for (long origins = tagged ? header << 8 >>> 16 : header; origins > 0; origins--) {
            UUID server = uuid(in);
            String tag = tagged ? in.utf8((int) number(in)) : "";
            for (long ranges = in.i64(); ranges > 0; ranges--) {
                set = set.with(server, tag, in.i64(), in.i64() - 1);
            }
        }
        return set;
    }

    private static GtidEvent of(UUID server, String tag, long number, @Nullable GtidSet before, long micros) {
        GtidSet applied = before == null ? null : before.with(server, tag, number, number);
        return new GtidEvent(server + (tag.isEmpty() ? ":" : ":" + tag + ":") + number, applied, micros, false, null);
    }

    private static UUID uuid(ByteReader in) {
        return new UUID(in.bigEndian(8), in.bigEndian(8));
    }

    // The trailing ones of the first byte count the bytes that follow.
    private static long number(ByteReader in) {
        int length = Integer.numberOfTrailingZeros(~in.peek()) + 1;
        return length > Long.BYTES ? in.seek(in.position() + 1).i64() : in.unsigned(length) >>> length;
    }

    private static void skipNumbers(ByteReader in, int count) {
        for (int i = 0; i < count; i++) {
            number(in);
        }
    }
}
