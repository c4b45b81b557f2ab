package dev.sideduck.replicator.batch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.replicator.TextFact;
import dev.sideduck.replicator.bytes.ByteSink;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class TextScanTest {
    @Test
    void takesForUtf8WhatJavaDoes() {
        int[] edges = {
            0x41, 0x7f, 0x80, 0x8f, 0x90, 0x9f, 0xa0, 0xbf, 0xc1, 0xc2, 0xdf, 0xe0, 0xe1, 0xed, 0xef, 0xf0, 0xf4, 0xf5
        };
        Random random = new Random(1);
        for (int round = 0; round < 200_000; round++) {
            ByteSink text = new ByteSink();
            text.put("a".repeat(random.nextInt(10)));
            random.ints(1 + random.nextInt(4), 0, edges.length).forEach(edge -> text.put(edges[edge]));
            text.put("é中😀 and more".substring(0, 4 * random.nextInt(3)));
            boolean valid = Arrays.equals(text.toString().getBytes(StandardCharsets.UTF_8), text.toArray());
            assertThat(TextScan.isUtf8(text))
                    .as("%s", Arrays.toString(text.toArray()))
                    .isEqualTo(valid);
        }
    }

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
