package dev.sideduck.testkit.random;

import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Seeded choices. */
record Dice(Random random) {
    int below(int limit) {
        return random.nextInt(limit);
    }

    boolean oneIn(int times) {
        return below(times) == 0;
    }

    <T> T pick(List<T> choices) {
        return choices.get(below(choices.size()));
    }

    String pick(String... choices) {
        return pick(List.of(choices));
    }

    /** From one to {@code most} pieces, joined. */
    String some(int most, String separator, Supplier<String> piece) {
        return Stream.generate(piece).limit(1 + below(most)).collect(Collectors.joining(separator));
    }
}
