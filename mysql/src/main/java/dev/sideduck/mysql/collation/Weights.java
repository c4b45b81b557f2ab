package dev.sideduck.mysql.collation;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;

/**
 * What WEIGHT_STRING gives for every character under one collation; a zero separates levels.
 *
 * <p>Each line of a table describes a run of characters, in hexadecimal: its first code point, which weight grows by
 * one from each character to the next (0 for none), and the first character's weights.
 */
final class Weights {

    private final int[][] runs;
    private final int[] starts;

    Weights(String table) {
        try (BufferedReader in = new BufferedReader(new InputStreamReader(
                new GZIPInputStream(Objects.requireNonNull(Weights.class.getResourceAsStream(table + ".gz"))),
                StandardCharsets.US_ASCII))) {
            List<int[]> lines = in.lines()
                    .map(line -> Arrays.stream(line.split(" ", -1))
                            .mapToInt(hex -> Integer.parseInt(hex, 16))
                            .toArray())
                    .toList();
            runs = lines.toArray(int[][]::new);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        starts = Arrays.stream(runs).mapToInt(run -> run[0]).toArray();
    }

    int[] of(int codePoint) {
        int found = Arrays.binarySearch(starts, codePoint);
        int[] run = runs[found >= 0 ? found : -found - 2];
        int[] weights = Arrays.copyOfRange(run, 2, run.length);
        if (run[1] > 0) {
            weights[run[1] - 1] += codePoint - run[0];
        }
        return weights;
    }

    static int[] atLevel(int[] own, int level, int levels) {
        IntStream.Builder found = IntStream.builder();
        for (int i = 0, at = 0; i < own.length; i++) {
            if (own[i] == 0 && levels > 1) {
                at++;
            } else if (at == level) {
                found.add(own[i]);
            }
        }
        return found.build().toArray();
    }
}
