package dev.sideduck.replicator.position;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.BitSet;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class MySqlGtidSetTest {
    private static final MySqlGtidSet.Origin ORIGIN =
            new MySqlGtidSet.Origin("3e11fa47-71ca-11e1-9e33-c80aa9429562", "");

    @Property(seed = "1", tries = 300)
    void holdsExactlyTheNumbersAddedInAnyOrder(
            @ForAll @Size(max = 30) List<@IntRange(min = 1, max = 40) Integer> numbers) {
        MySqlGtidSet set = MySqlGtidSet.EMPTY;
        BitSet expected = new BitSet();
        for (int number : numbers) {
            set = set.with(ORIGIN, new MySqlGtidSet.Range(number, number));
            expected.set(number);
        }
        for (int first = 1; first <= 40; first++) {
            MySqlGtidSet pair = MySqlGtidSet.EMPTY.with(ORIGIN, new MySqlGtidSet.Range(first, first + 1));
            assertThat(set.containsAll(pair)).isEqualTo(expected.get(first) && expected.get(first + 1));
        }
        assertThat(MySqlGtidSet.parse(set.toString())).isEqualTo(set);
    }

    @Test
    void readsAndWritesTheServersNotationWithTags() {
        String other = "f0000000-0000-0000-0000-000000000001";
        MySqlGtidSet set = MySqlGtidSet.parse(other + ":7,\n" + ORIGIN.uuid() + ":1-3:5:night:1-2");

        assertThat(set).hasToString(ORIGIN.uuid() + ":1-3:5:night:1-2," + other + ":7");
        assertThat(set.containsAll(MySqlGtidSet.parse(ORIGIN.uuid() + ":night:2")))
                .isTrue();
        assertThat(set.containsAll(MySqlGtidSet.parse(ORIGIN.uuid() + ":night:3")))
                .isFalse();
    }
}
