package dev.sideduck.proxy.replay;

import java.util.Locale;

/** What became of a statement, worst first. A shape gets the worst of its examples. */
enum Verdict {
    DIFFERENT("Sideduck's answer is not MySQL's"),
    REFUSED("stays on MySQL"),
    SAME("would move"),
    UNCHECKED("could not be compared"),
    SKIPPED("not run, as it is no plain read");

    private final String meaning;

    Verdict(String meaning) {
        this.meaning = meaning;
    }

    String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    String meaning() {
        return meaning;
    }
}
