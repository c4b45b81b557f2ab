package dev.sideduck.proxy.replay;

/** The result of one example. A time is NaN where that server gave no answer. */
record Trial(Verdict verdict, String reason, double mysqlSeconds, double sideduckSeconds) {
    static Trial notRun(Verdict verdict, String reason) {
        return new Trial(verdict, reason, Double.NaN, Double.NaN);
    }
}
