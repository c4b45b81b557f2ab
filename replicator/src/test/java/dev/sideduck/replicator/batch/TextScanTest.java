package dev.sideduck.replicator.batch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.replicator.TextFact;
import dev.sideduck.replicator.bytes.ByteSink;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.Test;

class TextScanTest {
    @Test
    void findsEveryOddByteAtEveryPlace() {
        for (String filler : new String[] {" ", "~"}) {
            for (int place = 0; place < 11; place++) {
                for (int value = 0; value < 256; value++) {
                    ByteSink text = new ByteSink();
                    text.put(filler.repeat(11));
                    text.array()[place] = (byte) value;
                    boolean plain = value >= ' ' && value <= '~';
                    Set<TextFact> facts = new HashSet<>(TextFact.all("c").toList());
                    assertThat(TextScan.check(text, "c", facts)).isEqualTo(plain);
                    assertThat(facts.contains(TextFact.plainAscii("c"))).isEqualTo(plain);
                    assertThat(facts.contains(new TextFact("c", TextFact.Kind.NO_UPPER_CASE)))
                            .isEqualTo(plain && !Character.isUpperCase(value));
                    assertThat(facts.contains(new TextFact("c", TextFact.Kind.NO_LOWER_CASE)))
                            .isEqualTo(plain && !Character.isLowerCase(value));
                    assertThat(TextScan.isUtf8(text)).isEqualTo(value < 0x80);
                }
            }
        }
    }
}
