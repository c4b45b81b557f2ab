package dev.sideduck.replicator.lake.files;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Chooses the data files whose rows are written anew, so that scans stay quick and rows are seldom rewritten. */
final class Compaction {
    static final long FILE_BYTES = 128L << 20;

    private static final long TINY_BYTES = 1L << 20;
    private static final int FILES_TO_MERGE = 4;
    private static final double MOST_DELETED = 0.2;
    private static final double MOST_DELETED_TIMES_AGE = 0.1;
    private static final long OPTIONAL_BYTES_PER_ROUND = 2 * FILE_BYTES;

    /**
     * A data file.
     *
     * @param deleted the share of its rows, with those of this round
     * @param age in rounds
     */
    record Candidate<T>(T file, long bytes, double deleted, long age) {
        /** What readers have paid for its deleted rows so far, which in time outweighs one rewrite. */
        double waste() {
            return deleted * age;
        }
    }

    private Compaction() {}

    static <T> List<T> choose(List<Candidate<T>> files) {
        List<T> chosen = new ArrayList<>();
        List<Candidate<T>> small = new ArrayList<>();
        long budget = OPTIONAL_BYTES_PER_ROUND;
        for (Candidate<T> file : files.stream()
                .sorted(Comparator.<Candidate<T>>comparingDouble(Candidate::waste)
                        .reversed())
                .toList()) {
            if (file.deleted() >= MOST_DELETED || (file.waste() >= MOST_DELETED_TIMES_AGE && budget > 0)) {
                chosen.add(file.file());
                budget -= file.bytes();
            } else if (file.bytes() < FILE_BYTES / 2) {
                small.add(file);
            }
        }
        toMerge(small).forEach(file -> chosen.add(file.file()));
        return chosen;
    }

    /** A file is merged once smaller ones add up to its size, so that each rewrite at least doubles it. */
    private static <T> List<Candidate<T>> toMerge(List<Candidate<T>> small) {
        small.sort(Comparator.comparingLong(Candidate::bytes));
        int count = 0;
        long smaller = 0;
        for (int i = 0; i < small.size(); i++) {
            if (small.get(i).bytes() <= Math.max(smaller, TINY_BYTES)) {
                count = i + 1;
            }
            smaller += small.get(i).bytes();
        }
        return small.subList(0, count < FILES_TO_MERGE ? 0 : count);
    }
}
