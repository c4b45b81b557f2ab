package dev.sideduck.benchmarks.report;

/** What a sample counts, and which direction is better. */
public enum Unit {
    ROWS_PER_SECOND("rows/s", true),
    QUERIES_PER_SECOND("queries/s", true),
    TRANSACTIONS_PER_SECOND("transactions/s", true),
    SECONDS("s", false),
    MILLISECONDS("ms", false),
    PERCENT_OF_A_CORE("% of a core", false),
    MEBIBYTES("MiB", false);

    private final String symbol;
    private final boolean moreIsBetter;

    Unit(String symbol, boolean moreIsBetter) {
        this.symbol = symbol;
        this.moreIsBetter = moreIsBetter;
    }

    double timesBetter(double subject, double baseline) {
        return moreIsBetter ? subject / baseline : baseline / subject;
    }

    @Override
    public String toString() {
        return symbol;
    }
}
