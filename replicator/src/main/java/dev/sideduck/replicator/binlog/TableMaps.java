package dev.sideduck.replicator.binlog;

import dev.sideduck.replicator.bytes.ByteReader;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The tables that the open transaction has named. The source describes a table again for each statement; sharing one
 * {@link TableMap} among those spares the collector most of the objects of a backlog of small transactions.
 */
final class TableMaps {
    private static final int ID_LENGTH = 6;
    private static final int MOST_REMEMBERED = 4096;

    private record Description(byte[] bytes, TableMap table) {}

    private final UnaryOperator<String> trackedName;
    private final Map<Long, Description> remembered = new HashMap<>();
    private final Map<Long, TableMap> named = new HashMap<>();

    TableMaps(UnaryOperator<String> trackedName) {
        this.trackedName = trackedName;
    }

    /** Takes in the body of a table map event. */
    void describe(ByteReader in) {
        Long id = in.unsigned(ID_LENGTH);
        Description known = remembered.get(id);
        if (known == null
                || !Arrays.equals(known.bytes(), 0, known.bytes().length, in.array(), in.position(), in.limit())) {
            if (remembered.size() == MOST_REMEMBERED) {
                remembered.clear();
            }
            known = new Description(
                    Arrays.copyOfRange(in.array(), in.position(), in.limit()), TableMap.read(in, trackedName));
            remembered.put(id, known);
        }
        named.put(id, known.table());
    }

    /** Reads the id that opens a rows event. */
    @Nullable
    TableMap find(ByteReader in) {
        return named.get(in.unsigned(ID_LENGTH));
    }

    void endTransaction() {
        named.clear();
    }
}
