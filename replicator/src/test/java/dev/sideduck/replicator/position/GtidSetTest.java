package dev.sideduck.replicator.position;

import static org.assertj.core.api.Assertions.assertThat;

import com.github.shyiko.mysql.binlog.MariadbGtidSet.MariaGtid;
import java.util.BitSet;
import java.util.List;
import java.util.UUID;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class GtidSetTest {
    private static final UUID SERVER = UUID.fromString("3e11fa47-71ca-11e1-9e33-c80aa9429562");

    @Property(seed = "1", tries = 300)
    void holdsExactlyTheRangesAddedInAnyOrderAndLeavesEarlierSetsAlone(
            @ForAll @Size(min = 1, max = 20) List<@IntRange(min = 1, max = 60) Integer> starts) {
        GtidSet set = mySql("");
        BitSet expected = new BitSet();
        for (int first : starts) {
            int last = first + (first % 4 == 0 ? first % 13 : 0);
            GtidSet earlier = set;
            String text = set.toString();
            set = set.with(SERVER, "", first, last);
            expected.set(first, last + 1);
            assertThat(earlier).hasToString(text);
        }
        StringBuilder ranges = new StringBuilder(SERVER.toString());
        for (int first = expected.nextSetBit(0);
                first >= 0;
                first = expected.nextSetBit(expected.nextClearBit(first))) {
            int last = expected.nextClearBit(first) - 1;
            ranges.append(':').append(first).append(last > first ? "-" + last : "");
        }
        assertThat(set).hasToString(ranges.toString()).isEqualTo(mySql(ranges.toString()));
    }

    @Test
    void readsAndWritesMySqlsNotationWithTags() {
        String other = "f0000000-0000-0000-0000-000000000001";
        GtidSet set = mySql(other + ":7,\n" + SERVER + ":1-11:15:night:1-2");
        assertThat(set.with(SERVER, "night", 3, 3)).hasToString(SERVER + ":1-11:15:night:1-3," + other + ":7");
        assertThat(set.containsAll(mySql(SERVER + ":night:2"))).isTrue();
        assertThat(set.containsAll(mySql(SERVER + ":night:3"))).isFalse();
    }

    @Test
    void comparesMariaDbsPositionsByDomainAndItsStateByServer() {
        GtidSet set = mariaDb("1-1-4,0-1-9").with(new MariaGtid(0, 2, 10));
        assertThat(set).hasToString("0-2-10,1-1-4");
        assertThat(set.containsAll(mariaDb("0-1-9"))).isTrue();
        assertThat(set.containsAll(mariaDb("1-1-5"))).isFalse();
        assertThat(set.isWithin(mariaDb("0-2-10,0-1-12,1-1-4"))).isTrue();
        assertThat(set.isWithin(mariaDb("0-1-12,1-1-4"))).isFalse();
        assertThat(mySql("").containsAll(set)).isFalse();
    }

    private static GtidSet mySql(String text) {
        return GtidSet.parse(false, text);
    }

    private static GtidSet mariaDb(String text) {
        return GtidSet.parse(true, text);
    }
}
