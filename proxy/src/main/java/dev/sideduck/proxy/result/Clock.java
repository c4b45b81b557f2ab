package dev.sideduck.proxy.result;

/** The time of day, or the length of time, that ends a DATETIME or a TIME. */
final class Clock {
    static final long MICROS_PER_SECOND = 1_000_000;

    static final int MAX_FRACTION_DIGITS = 6;

    private Clock() {}

    static void text(long micros, int fractionDigits, Bytes out) {
        int seconds = (int) (micros / MICROS_PER_SECOND);
        int hours = seconds / 3600;
        if (hours > 99) {
            out.number(hours / 100);
        }
        out.threePairs(hours % 100, seconds / 60 % 60, seconds % 60, ':');
        if (fractionDigits > 0) {
            int fraction = (int) (micros % MICROS_PER_SECOND);
            out.add('.')
                    .twoDigits(fraction / 10_000)
                    .twoDigits(fraction / 100 % 100)
                    .twoDigits(fraction % 100);
            out.truncate(out.size() - MAX_FRACTION_DIGITS + fractionDigits);
        }
    }

    /** Writes less than a day, leaving out a fraction of zero. */
    static void binary(long micros, Bytes out) {
        int seconds = (int) (micros / MICROS_PER_SECOND);
        out.add(seconds / 3600).add(seconds / 60 % 60).add(seconds % 60);
        if (micros % MICROS_PER_SECOND != 0) {
            out.littleEndian(micros % MICROS_PER_SECOND, Integer.BYTES);
        }
    }
}
