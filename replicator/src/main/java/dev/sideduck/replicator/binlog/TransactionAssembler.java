package dev.sideduck.replicator.binlog;

import dev.sideduck.mysql.schema.SourceServer;
import dev.sideduck.replicator.bytes.ByteReader;
import dev.sideduck.replicator.ddl.LoggedStatement;
import dev.sideduck.replicator.position.FileOffset;
import dev.sideduck.replicator.position.GtidSet;
import dev.sideduck.replicator.position.Position;
import dev.sideduck.replicator.source.BinlogClient;
import dev.sideduck.replicator.types.Charsets;
import dev.sideduck.replicator.types.UndecodableException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Groups a dump's events into transactions. A position is given out only between transactions. */
public final class TransactionAssembler {

    /** Takes the transactions, and may block to hold the dump back. */
    public interface Sink {
        void accept(SourceTransaction transaction) throws InterruptedException;
    }

    private final SourceServer server;
    private final Charsets charsets;
    private final long partBytes;
    private final long maxEventBytes;
    private final EventReader reader;
    private final Sink sink;
    private final OffsetTracker offsets = new OffsetTracker();
    private final OpenTransaction open = new OpenTransaction();
    private final TableMaps tables;
    private @Nullable FileOffset skipUntil;
    private @Nullable GtidSet gtids;
    private @Nullable GtidEvent opener;
    private @Nullable String xid;
    private @Nullable FileOffset lastGiven;
    private boolean inGroup;
    private volatile @Nullable Origin lastWrite;

    /**
     * Starts between transactions.
     *
     * @param resumeAt events up to here are applied already; null on a server whose files are new to us
     * @param partBytes a larger transaction is handed on in parts
     * @param maxEventBytes a larger event, or an update of twice that size, is skipped and reported as {@link Change.TooLarge}
     */
    public TransactionAssembler(
            SourceServer server,
            Charsets charsets,
            @Nullable FileOffset resumeAt,
            @Nullable GtidSet gtids,
            long partBytes,
            long maxEventBytes,
            Sink sink) {
        this.server = server;
        this.charsets = charsets;
        this.skipUntil = resumeAt;
        this.gtids = gtids;
        this.partBytes = partBytes;
        this.maxEventBytes = maxEventBytes;
        this.reader = new EventReader(maxEventBytes, true, this::awaitRoom);
        this.sink = sink;
        this.tables = new TableMaps(server::trackedName);
    }

    /** Runs until the connection fails. */
    public void follow(BinlogClient client) throws IOException, SQLException, InterruptedException {
        client.read(in -> {
            accept(in);
            return true;
        });
    }

    /** Where the latest rows that were read come from. Safe from any thread. */
    public @Nullable Origin lastWrite() {
        return lastWrite;
    }

    /** The second in which the source opened a file. */
    public static long creationSecond(BinlogClient client, String file)
            throws IOException, SQLException, InterruptedException {
        EventReader reader = new EventReader(0, true, () -> {});
        OffsetTracker offsets = new OffsetTracker();
        client.from(new FileOffset(file, FileOffset.FIRST_EVENT)).read(in -> {
            offsets.advance(next(reader, in));
            return !offsets.isDescribed();
        });
        return offsets.fileCreated();
    }

    private static Event next(EventReader reader, InputStream in) throws IOException, InterruptedException {
        Event event = reader.read(in);
        if (event == null || (event.isWhole() && in.read() >= 0)) {
            throw new DamagedBinlogException("an event does not have the length that its header gives", null);
        }
        return event;
    }

    /** Takes an input that holds one event. */
    void accept(InputStream in) throws IOException, InterruptedException {
        Event event = next(reader, in);
        if (event.type() != EventType.TRANSACTION_PAYLOAD) {
            event.skipRest();
        }
        accept(event);
        // A payload may have been passed over, and an event that fills its last packet is followed by an empty one.
        if (!event.isWhole()) {
            in.transferTo(OutputStream.nullOutputStream());
        }
    }

    private void accept(Event event) throws IOException, InterruptedException {
        if (event.type() == EventType.ROTATE && (inGroup || opener != null)) {
            throw new DamagedBinlogException("a binlog file ends inside a transaction", null);
        }
        offsets.advance(event);
        if (skipUntil != null) {
            if (!offsets.isDescribed() || !offsets.at().reaches(skipUntil)) {
                return;
            }
            // The writer must be told the boundary before the first transaction.
            FileOffset boundary = skipUntil;
            skipUntil = null;
            if (boundary.file().equals(offsets.at().file())) {
                give(boundary, null, null);
            }
            if (boundary.equals(offsets.at())) {
                return;
            }
        }
        try {
            interpret(event);
        } catch (IndexOutOfBoundsException | NegativeArraySizeException | UndecodableException e) {
            throw new DamagedBinlogException("an event of type " + event.type() + " is malformed", e);
        }
        if (opener == null && !inGroup && offsets.isDescribed() && !offsets.at().equals(lastGiven)) {
            finish(null);
        }
    }

    private void interpret(Event event) throws IOException, InterruptedException {
        switch (event.type()) {
            case EventType.GTID, EventType.ANONYMOUS_GTID, EventType.TAGGED_GTID, EventType.MARIADB_GTID -> {
                opener = GtidEvent.read(event, gtids);
                inGroup = opener.opensGroup();
                xid = opener.preparedXid() == null ? null : normalize(opener.preparedXid());
            }
            case EventType.PREVIOUS_GTIDS -> gtids = GtidEvent.addPrevious(event, gtids);
            case EventType.QUERY, EventType.EXECUTE_LOAD_QUERY, EventType.MARIADB_COMPRESSED_QUERY -> query(event);
            case EventType.TABLE_MAP -> tables.describe(event.body());
            case EventType.WRITE_ROWS,
                    EventType.UPDATE_ROWS,
                    EventType.DELETE_ROWS,
                    EventType.PARTIAL_UPDATE_ROWS,
                    EventType.WRITE_ROWS_V1,
                    EventType.UPDATE_ROWS_V1,
                    EventType.DELETE_ROWS_V1,
                    EventType.MARIADB_COMPRESSED_WRITE_ROWS,
                    EventType.MARIADB_COMPRESSED_UPDATE_ROWS,
                    EventType.MARIADB_COMPRESSED_DELETE_ROWS -> rows(event);
            case EventType.XID -> finish(null);
            case EventType.XA_PREPARE ->
                finish(xa(
                        event.body().u8() == 0 ? SourceTransaction.Xa.Step.PREPARE : SourceTransaction.Xa.Step.COMMIT));
            case EventType.TRANSACTION_PAYLOAD -> {
                try (CompressedTransaction inner =
                        new CompressedTransaction(event, new EventReader(maxEventBytes, false, this::awaitRoom))) {
                    for (Event next = inner.next(); next != null; next = inner.next()) {
                        interpret(next);
                    }
                }
            }
            case EventType.INCIDENT -> add(new Change.Gap("the source logged an incident: it lost some changes"), 0);
            case EventType.STOP,
                    EventType.ROTATE,
                    EventType.FORMAT_DESCRIPTION,
                    EventType.HEARTBEAT,
                    EventType.IGNORABLE,
                    EventType.ROWS_QUERY,
                    EventType.INTVAR,
                    EventType.RAND,
                    EventType.USER_VAR,
                    EventType.BEGIN_LOAD_QUERY,
                    EventType.APPEND_BLOCK,
                    EventType.DELETE_FILE,
                    EventType.TRANSACTION_CONTEXT,
                    EventType.VIEW_CHANGE,
                    EventType.MARIADB_ANNOTATE_ROWS,
                    EventType.MARIADB_CHECKPOINT,
                    EventType.MARIADB_GTID_LIST,
                    EventType.MARIADB_START_ENCRYPTION -> {}
            default -> {
                if (!event.isIgnorable()) {
                    add(new Change.Gap("the binlog has an event of unknown type " + event.type()), 0);
                }
            }
        }
    }

    private void rows(Event event) throws InterruptedException {
        Origin last = lastWrite;
        if (last == null || last.serverId() != event.serverId() || last.second() != event.seconds()) {
            lastWrite = new Origin(event.serverId(), event.seconds());
        }
        ByteReader in = event.body();
        TableMap table = tables.find(in);
        if (table == null) {
            add(new Change.Gap("the binlog has rows of a table that it does not name"), 0);
        } else {
            Change change = RowsEvent.read(event, table, in, maxEventBytes);
            add(change, change instanceof RowsEvent rows ? rows.bytes().length : 0);
        }
    }

    private void query(Event event) throws InterruptedException {
        if (event.isWhole()
                && (event.type() != EventType.MARIADB_COMPRESSED_QUERY || inflatedLength(event) <= maxEventBytes)) {
            statement(QueryEvent.read(event, server, charsets));
        } else {
            addStatement(new Change.Gap("the binlog has a statement too large for the memory budget"), 0);
        }
    }

    private static long inflatedLength(Event compressedQuery) {
        ByteReader in = compressedQuery.body();
        in.skip(8);
        int databaseLength = in.u8();
        in.skip(2);
        in.skip(in.u16() + databaseLength + 1);
        return RowsEvent.inflatedLength(in);
    }

    private void addStatement(Change change, int bytes) throws InterruptedException {
        add(change, bytes);
        if (!inGroup) {
            finish(null);
        }
    }

    // The server writes these control statements itself, always in this spelling.
    private void statement(LoggedStatement statement) throws InterruptedException {
        String sql = statement.sql();
        if (sql.equals("BEGIN")) {
            inGroup = true;
        } else if (sql.equals("COMMIT")) {
            finish(null);
        } else if (sql.equals("ROLLBACK")) {
            open.rollBackTo(0);
            finish(xid == null ? null : xa(SourceTransaction.Xa.Step.ROLLBACK));
        } else if (sql.startsWith("SAVEPOINT ")) {
            open.savepoint(normalize(sql.substring("SAVEPOINT ".length())));
        } else if (sql.startsWith("ROLLBACK TO ")) {
            open.rollBackTo(normalize(sql.substring("ROLLBACK TO ".length())));
        } else if (sql.startsWith("XA ")) {
            xaStatement(sql.split(" ", 3));
        } else {
            // CREATE TABLE ... SELECT is logged as a creation that opens the transaction of its rows.
            inGroup |= sql.startsWith("CREATE TABLE") && sql.endsWith(" START TRANSACTION");
            addStatement(new Change.Statement(statement), 2 * sql.length());
        }
    }

    private void xaStatement(String[] words) throws InterruptedException {
        xid = normalize(words[2].replace(" ONE PHASE", ""));
        switch (words[1]) {
            case "COMMIT" -> finish(xa(SourceTransaction.Xa.Step.COMMIT));
            case "ROLLBACK" -> finish(xa(SourceTransaction.Xa.Step.ROLLBACK));
            default -> inGroup = true;
        }
    }

    private static String normalize(String name) {
        return name.replace("`", "").replace("\"", "").toLowerCase(Locale.ROOT);
    }

    private SourceTransaction.Xa xa(SourceTransaction.Xa.Step step) {
        return new SourceTransaction.Xa(Objects.requireNonNullElse(xid, ""), step);
    }

    private void add(Change change, int bytes) throws InterruptedException {
        if (open.heapBytes() >= partBytes) {
            handOnPart();
        }
        open.add(change, bytes);
    }

    // The sink takes a part only once the one before has gone on, so at most two large events are in memory.
    private void awaitRoom() throws InterruptedException {
        if (inGroup) {
            if (open.heapBytes() > 0) {
                handOnPart();
            }
            handOnPart();
        }
    }

    private void handOnPart() throws InterruptedException {
        sink.accept(open.take(null, xid == null ? null : xa(SourceTransaction.Xa.Step.PREPARE), opener));
    }

    private void finish(SourceTransaction.@Nullable Xa xa) throws InterruptedException {
        GtidEvent finished = opener;
        if (finished != null) {
            gtids = finished.applied();
        }
        opener = null;
        xid = null;
        inGroup = false;
        tables.endTransaction();
        give(offsets.at(), xa, finished);
    }

    private void give(FileOffset end, SourceTransaction.@Nullable Xa xa, @Nullable GtidEvent finished)
            throws InterruptedException {
        lastGiven = end;
        sink.accept(open.take(new Position(end, offsets.fileCreated(), gtids), xa, finished));
    }
}
