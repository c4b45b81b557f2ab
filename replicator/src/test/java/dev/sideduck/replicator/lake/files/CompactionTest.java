package dev.sideduck.replicator.lake.files;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CompactionTest {
    private static final long MIB = 1 << 20;

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void appendsLeaveFewSmallFilesAndAreSeldomRewritten(long seed) {
        Random random = new Random(seed);
        List<Long> files = new ArrayList<>();
        long appended = 0;
        long rewritten = 0;
        for (int round = 0; round < 2000; round++) {
            List<Long> merged = Compaction.choose(files.stream()
                    .map(bytes -> new Compaction.Candidate<>(bytes, bytes, 0, 1))
                    .toList());
            merged.forEach(files::remove);
            long old = merged.stream().mapToLong(Long::longValue).sum();
            long added = 1 + random.nextLong(seed * seed * MIB / 2);
            files.add(old + added);
            appended += added;
            rewritten += old;
            assertThat(files)
                    .filteredOn(bytes -> bytes < Compaction.FILE_BYTES / 2)
                    .hasSizeLessThan(16);
        }
        assertThat(rewritten).isLessThan(6 * appended);
    }

    @Test
    void fewDeletesAreCompactedLateAndABitAtATime() {
        assertThat(chosen(0.01, 5)).isZero();
        assertThat(chosen(0.01, 20)).isEqualTo(2);
        assertThat(chosen(0.25, 1)).isEqualTo(100);
    }

    private static int chosen(double deleted, long age) {
        return Compaction.choose(IntStream.range(0, 100)
                        .mapToObj(file -> new Compaction.Candidate<>(file, Compaction.FILE_BYTES, deleted, age))
                        .toList())
                .size();
    }
}
