package dev.sideduck.replicator.binlog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.replicator.position.FileOffset;
import org.junit.jupiter.api.Test;

class OffsetTrackerTest {
    private static final int SOME_ROWS_EVENT = 30;

    @Test
    void keepsCountingWhereTheHeadersOffsetWraps() {
        OffsetTracker tracker = new OffsetTracker();
        FileOffset previous = tracker.at();
        for (long offset = 4; offset < 3L << 32; offset += 999_999_999) {
            tracker.advance(event(SOME_ROWS_EVENT, offset));
            tracker.advance(event(EventType.HEARTBEAT, offset));
            assertThat(tracker.at().offset()).isEqualTo(offset);
            assertThat(previous.reaches(tracker.at())).isFalse();
            previous = tracker.at();
        }
    }

    private static Event event(int type, long nextOffset) {
        return new Event(0, type, 1, nextOffset & 0xFFFF_FFFFL, 0, 0, new byte[0], 0, null);
    }
}
