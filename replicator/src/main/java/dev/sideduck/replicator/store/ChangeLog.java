package dev.sideduck.replicator.store;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.bytes.ByteReader;
import dev.sideduck.replicator.bytes.ByteSink;
import dev.sideduck.replicator.tables.Pending;
import dev.sideduck.replicator.tables.PendingTable;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps pending changes in the file. A commit appends one row for any number of tables, in place of a delete and an
 * insert for each. The latest commit's are on the heap as well, so the log is read only at a start
 * and by old snapshots.
 *
 * <p>A row holds entries, each of which either adds events to a table's pending ones or replaces them.
 */
public final class ChangeLog {
    private static final String LOG = Metadata.table("change_log");
    private static final String PAGES = Metadata.table("charset_pages");
    static final String CREATE = "CREATE TABLE IF NOT EXISTS " + LOG
            + " (log_end BIGINT, entries BLOB USING COMPRESSION uncompressed); CREATE TABLE IF NOT EXISTS " + PAGES
            + " (page VARCHAR, characters VARCHAR)";
    private static final int ROW_BYTES = 1 << 20;
    private static final long LEAST_TRIM_BYTES = 1 << 20;
    private static final PendingTable APPLIED = PendingTable.empty(0, 0);

    private final StoreConnection store;
    private final ByteSink entries = new ByteSink();
    private long end;
    private long trimmedTo;

    public ChangeLog(StoreConnection store) {
        this.store = store;
    }

    /** The {@link Pending#logEnd} of the connection's snapshot. */
    public long end() {
        return store.query("SELECT coalesce(max(log_end), 0) FROM " + LOG, row -> row.getLong(1))
                .get(0);
    }

    /** Reads the pending changes of these tables in the connection's snapshot, a row at a time. */
    public Pending load(Predicate<TableName> wanted) {
        Map<TableName, PendingTable> tables = new HashMap<>();
        store.query("SELECT entries FROM " + LOG + " ORDER BY log_end", row -> {
            read(new ByteReader(row.getBytes(1)), tables);
            return tables.keySet().removeIf(wanted.negate());
        });
        Map<String, List<byte[]>> pages = store
                .query(
                        "FROM " + PAGES,
                        row -> Map.entry(
                                row.getString(1),
                                Stream.of(row.getString(2).split(",", -1))
                                        .map(HexFormat.of()::parseHex)
                                        .toList()))
                .stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
        return new Pending(end(), tables, pages);
    }

    private static void read(ByteReader in, Map<TableName, PendingTable> tables) {
        while (in.remaining() > 0) {
            TableName name = new TableName(in.utf8(in.u16()), in.utf8(in.u16()));
            boolean adds = in.u8() == 1;
            PendingTable fresh = PendingTable.empty(in.i64(), in.i64());
            long gainedRows = in.i64();
            List<byte[]> events = new ArrayList<>();
            for (int left = in.i32(); left > 0; left--) {
                events.add(in.bytes(in.i32()));
            }
            if (events.isEmpty()) {
                tables.remove(name);
            } else {
                tables.put(name, (adds ? tables.getOrDefault(name, fresh) : fresh).plus(events, gainedRows));
            }
        }
    }

    /** Writes what differs from the last commit, and returns what the log then holds. */
    public Pending save(Pending before, Map<TableName, PendingTable> tables, Map<String, List<byte[]>> charsetPages) {
        if (before.tables().equals(tables)) {
            return before;
        }
        end = before.logEnd();
        entries.truncate(0);
        before.tables().keySet().stream()
                .filter(name -> !tables.containsKey(name))
                .forEach(name -> write(name, null, APPLIED));
        tables.forEach((name, table) -> write(name, before.tables().get(name), table));
        appendRow();
        trim(tables);
        return new Pending(end, new HashMap<>(tables), savePages(before.charsetPages(), charsetPages));
    }

    private void write(TableName name, @Nullable PendingTable earlier, PendingTable table) {
        if (table.equals(earlier)) {
            return;
        } else if (entries.size() >= ROW_BYTES) {
            appendRow();
        }
        List<byte[]> added = earlier == null ? null : table.eventsAfter(earlier);
        List<byte[]> events = added == null ? table.events() : added;
        put(name.database().getBytes(StandardCharsets.UTF_8), Short.BYTES);
        put(name.table().getBytes(StandardCharsets.UTF_8), Short.BYTES);
        entries.put(added == null ? 0 : 1);
        entries.putInteger(table.logStart(), Long.BYTES);
        entries.putInteger(table.asOf(), Long.BYTES);
        entries.putInteger(
                table.gainedRows() - (earlier == null || added == null ? 0 : earlier.gainedRows()), Long.BYTES);
        entries.putInteger(events.size(), Integer.BYTES);
        events.forEach(event -> put(event, Integer.BYTES));
    }

    private void put(byte[] bytes, int lengthBytes) {
        entries.putInteger(bytes.length, lengthBytes);
        entries.put(bytes);
    }

    private void appendRow() {
        end += entries.size();
        store.executeOften("INSERT INTO " + LOG + " VALUES (?, ?)", end, entries.toArray());
        entries.truncate(0);
    }

    /** Deletes the rows that hold only applied changes. The last one stays, as it tells where the log ends. */
    private void trim(Map<TableName, PendingTable> tables) {
        long needed =
                tables.values().stream().mapToLong(PendingTable::logStart).min().orElse(end - 1);
        if (tables.isEmpty() || needed - trimmedTo >= LEAST_TRIM_BYTES) {
            store.executeOften("DELETE FROM " + LOG + " WHERE log_end <= ?", needed);
            trimmedTo = needed;
        }
    }

    private Map<String, List<byte[]>> savePages(Map<String, List<byte[]>> saved, Map<String, List<byte[]>> learnt) {
        if (saved.keySet().containsAll(learnt.keySet())) {
            return saved;
        }
        Map<String, List<byte[]>> all = new HashMap<>(saved);
        learnt.forEach((page, characters) -> {
            if (all.putIfAbsent(page, characters) == null) {
                store.executeOften(
                        "INSERT INTO " + PAGES + " VALUES (?, ?)",
                        page,
                        characters.stream().map(HexFormat.of()::formatHex).collect(Collectors.joining(",")));
            }
        });
        return all;
    }
}
