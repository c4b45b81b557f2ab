package dev.sideduck.protocol.http;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads lengths of time as requests and settings spell them: {@code 250ms}, {@code 1h30m}, or bare seconds. */
public final class Durations {
    private static final String NUMBER = "\\d{1,12}(?:\\.\\d{1,24})?";
    private static final Pattern PART = Pattern.compile("\\G\\s*(" + NUMBER + ")\\s*(ms|min|sec|s|m|h|d)");
    private static final Map<String, Long> MILLIS =
            Map.of("ms", 1L, "s", 1000L, "sec", 1000L, "m", 60_000L, "min", 60_000L, "h", 3_600_000L, "d", 86_400_000L);

    /** Ten years, so that sums of nanoseconds cannot overflow. */
    private static final BigDecimal LONGEST_NANOS =
            BigDecimal.valueOf(Duration.ofDays(3650).toNanos());

    private Durations() {}

    /** Empty if the text is no length of time. */
    public static Optional<Duration> parse(String text) {
        String spelt = text.strip().toLowerCase(Locale.ROOT);
        spelt = spelt.matches(NUMBER) ? spelt + "s" : spelt;
        Matcher part = PART.matcher(spelt);
        BigDecimal millis = BigDecimal.ZERO;
        int end = 0;
        for (; part.find(); end = part.end()) {
            millis = millis.add(
                    new BigDecimal(part.group(1)).multiply(BigDecimal.valueOf(MILLIS.getOrDefault(part.group(2), 0L))));
        }
        return end == 0 || end < spelt.length()
                ? Optional.empty()
                : Optional.of(Duration.ofNanos(
                        millis.movePointRight(6).min(LONGEST_NANOS).longValue()));
    }
}
