package dev.sideduck.proxy.config;

import java.util.Collection;
import java.util.Comparator;

/** Finds what a misspelt word probably meant. */
final class Spelling {
    private Spelling() {}

    static String nearest(String word, Collection<String> known) {
        return known.stream()
                .min(Comparator.comparingInt((String other) -> distance(word, other) - (other.contains(word) ? 99 : 0)))
                .orElseThrow();
    }

    /** The fewest letters to add, drop or replace. */
    static int distance(String from, String to) {
        int[] costs = new int[to.length() + 1];
        for (int j = 0; j < costs.length; j++) {
            costs[j] = j;
        }
        for (int i = 1; i <= from.length(); i++) {
            int diagonal = costs[0];
            costs[0] = i;
            for (int j = 1; j < costs.length; j++) {
                int replaced = diagonal + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
                diagonal = costs[j];
                costs[j] = Math.min(replaced, 1 + Math.min(costs[j], costs[j - 1]));
            }
        }
        return costs[to.length()];
    }
}
