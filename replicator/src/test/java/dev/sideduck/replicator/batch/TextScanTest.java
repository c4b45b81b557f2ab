package dev.sideduck.replicator.batch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.replicator.bytes.ByteSink;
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
                    assertThat(TextScan.isPlainAscii(text)).isEqualTo(value >= ' ' && value <= '~');
                    assertThat(TextScan.isUtf8(text)).isEqualTo(value < 0x80);
                }
            }
        }
    }
}
