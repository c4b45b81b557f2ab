package dev.sideduck.replicator.tables;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The committed changes that a table's stored rows still lack, as serialized rows events.
 *
 * @param bytes about what they take on the heap
 * @param gainedRows by how much they change the row count
 * @param logStart an offset in the log that lies before the first of them
 * @param asOf the last moment at which the stored rows alone were known to be complete
 */
public record PendingTable(@Nullable Link last, long bytes, long gainedRows, long logStart, long asOf) {
    private static final int BYTES_PER_LINK = 48;

    /** An event and those before it, so that each commit shares what the last one had. */
    public static final class Link {
        private final @Nullable Link previous;
        private final byte[] event;

        private Link(@Nullable Link previous, byte[] event) {
            this.previous = previous;
            this.event = event;
        }
    }

    public static PendingTable empty(long logStart, long asOf) {
        return new PendingTable(null, 0, 0, logStart, asOf);
    }

    public PendingTable plus(List<byte[]> events, long rowsGained) {
        Link link = last;
        long size = bytes;
        for (byte[] event : events) {
            link = new Link(link, event);
            size += event.length + BYTES_PER_LINK;
        }
        return new PendingTable(link, size, gainedRows + rowsGained, logStart, asOf);
    }

    /** Oldest first. */
    public List<byte[]> events() {
        return Objects.requireNonNull(eventsAfter(empty(logStart, asOf)));
    }

    /** Null unless this was made by adding to the other. */
    public @Nullable List<byte[]> eventsAfter(PendingTable earlier) {
        List<byte[]> events = new ArrayList<>();
        for (Link link = last; !Objects.equals(link, earlier.last); link = link.previous) {
            if (link == null) {
                return null;
            }
            events.add(link.event);
        }
        Collections.reverse(events);
        return events;
    }
}
