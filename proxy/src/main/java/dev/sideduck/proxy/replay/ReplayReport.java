package dev.sideduck.proxy.replay;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.google.errorprone.annotations.FormatMethod;
import dev.sideduck.protocol.http.JsonStreams;
import dev.sideduck.proxy.statement.StatementShape;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What a replay found, as text, JSON or a page. */
public final class ReplayReport {
    private static final int SKIPPED_IN_TEXT = 20;

    private final List<Line> lines;
    private final boolean timed;
    private final long unlistedCalls;
    private final double unlistedSeconds;
    private final long unreadableLines;

    /**
     * One shape.
     *
     * @param totalSeconds MySQL's time for all calls: as logged, or else as measured
     * @param mysqlSeconds the mean over its examples; NaN if none was answered
     * @param example with its literals, if the answers differ
     */
    record Line(
            StatementShape shape,
            @Nullable String database,
            long calls,
            double totalSeconds,
            Verdict verdict,
            String reason,
            double mysqlSeconds,
            double sideduckSeconds,
            @Nullable String example) {}

    /** {@code lines} come heaviest first. The unlisted statements are those of the shapes that were too light to try. */
    ReplayReport(List<Line> lines, boolean timed, long unlistedCalls, double unlistedSeconds, long unreadableLines) {
        this.lines = List.copyOf(lines);
        this.timed = timed;
        this.unlistedCalls = unlistedCalls;
        this.unlistedSeconds = unlistedSeconds;
        this.unreadableLines = unreadableLines;
    }

    public boolean foundDifferences() {
        return !with(Verdict.DIFFERENT).isEmpty();
    }

    public long statements() {
        return unlistedCalls + lines.stream().mapToLong(Line::calls).sum();
    }

    /** Worst verdict first, and within it heaviest first. */
    List<Line> lines() {
        return lines.stream().sorted(Comparator.comparing(Line::verdict)).toList();
    }

    List<Line> with(Verdict verdict) {
        return lines.stream().filter(line -> line.verdict() == verdict).toList();
    }

    private static double seconds(List<Line> some) {
        return some.stream().mapToDouble(Line::totalSeconds).sum();
    }

    /** Their part of MySQL's time, from 0 to 1. */
    double share(List<Line> some) {
        double total = seconds(lines) + unlistedSeconds;
        return total == 0 ? 0 : seconds(some) / total;
    }

    /** MySQL's time for the shapes that would move, over what Sideduck would take for them; NaN if there are none. */
    private double speedup() {
        List<Line> moving = with(Verdict.SAME);
        return seconds(moving)
                / moving.stream()
                        .mapToDouble(line -> line.totalSeconds() * line.sideduckSeconds() / line.mysqlSeconds())
                        .sum();
    }

    /** The headline, and then what qualifies it. */
    List<String> summary() {
        List<String> sentences = new ArrayList<>();
        sentences.add(percent(share(with(Verdict.SAME))) + " of MySQL's query time would move"
                + (Double.isNaN(speedup()) ? "." : ", and run " + ratio(speedup()) + "."));
        List<Line> slower = with(Verdict.SAME).stream()
                .filter(line -> line.sideduckSeconds() > line.mysqlSeconds())
                .toList();
        if (!slower.isEmpty()) {
            sentences.add(format(
                    "Shapes that are quicker on MySQL: %,d of those, with %s of its time.",
                    slower.size(), percent(share(slower))));
        }
        sentences.add(format(
                "Statements: %,d. Shapes: %,d. Unreadable lines: %,d.", statements(), lines.size(), unreadableLines));
        if (!timed) {
            sentences.add("The input has no times, so shares count only the reads that were run, as measured here.");
        }
        if (unlistedCalls > 0) {
            sentences.add(format(
                    "%,d statements of lighter shapes were not tried, and count as staying. See --shapes.",
                    unlistedCalls));
        }
        return sentences;
    }

    public String text() {
        StringBuilder text = new StringBuilder(
                format("%-9s  %9s  %6s  %9s  %9s  SHAPE\n", "RESULT", "CALLS", "SHARE", "MYSQL", "SIDEDUCK"));
        String indent = " ".repeat(text.indexOf("SHAPE"));
        int skipped = 0;
        for (Line line : lines()) {
            if (line.verdict() == Verdict.SKIPPED && ++skipped > SKIPPED_IN_TEXT) {
                text.append("(--json and --html list more of the skipped shapes)\n");
                break;
            }
            text.append(format(
                    "%-9s  %,9d  %6s  %9s  %9s  %s\n",
                    line.verdict().label(),
                    line.calls(),
                    percent(share(List.of(line))),
                    time(line.mysqlSeconds()),
                    time(line.sideduckSeconds()),
                    oneLine((line.database() == null ? "" : line.database() + ": ")
                            + line.shape().text())));
            text.append(line.reason().isEmpty() ? "" : indent + "-- " + oneLine(line.reason()) + "\n");
            text.append(line.example() == null ? "" : line.example().indent(indent.length()));
        }
        text.append('\n');
        for (Verdict verdict : Verdict.values()) {
            text.append(format(
                    "%-9s  %,9d  %6s  %s\n",
                    verdict.label(), with(verdict).size(), percent(share(with(verdict))), verdict.meaning()));
        }
        return text + "\n" + String.join("\n", summary()) + "\n";
    }

    private static String oneLine(String text) {
        return text.replace('\n', ' ');
    }

    public String html() {
        return ReportPage.of(this);
    }

    public String json() {
        return new String(
                JsonStreams.object(json -> {
                    json.writeNumberField("statements", statements());
                    json.writeNumberField("untried_statements", unlistedCalls);
                    json.writeNumberField("unreadable_lines", unreadableLines);
                    json.writeStringField("times", timed ? "logged" : "measured");
                    JsonStreams.writeSeconds(json, "mysql_seconds", seconds(lines) + unlistedSeconds);
                    json.writeNumberField("moving_share", share(with(Verdict.SAME)));
                    json.writeFieldName("speedup");
                    json.writeRawValue(Double.isFinite(speedup()) ? format("%.3f", speedup()) : "null");
                    json.writeArrayFieldStart("shapes");
                    for (Line line : lines()) {
                        write(line, json);
                    }
                    json.writeEndArray();
                }),
                UTF_8);
    }

    private static void write(Line line, JsonGenerator json) throws IOException {
        json.writeStartObject();
        json.writeStringField("id", line.shape().id());
        json.writeStringField("shape", line.shape().text());
        json.writeStringField("database", line.database());
        json.writeStringField("result", line.verdict().label());
        json.writeStringField("reason", line.reason().isEmpty() ? null : line.reason());
        json.writeNumberField("calls", line.calls());
        JsonStreams.writeSeconds(json, "total_seconds", line.totalSeconds());
        JsonStreams.writeSeconds(json, "mysql_seconds", line.mysqlSeconds());
        JsonStreams.writeSeconds(json, "sideduck_seconds", line.sideduckSeconds());
        json.writeStringField("example", line.example());
        json.writeEndObject();
    }

    static String percent(double share) {
        return format("%.1f%%", 100 * share);
    }

    static String time(double seconds) {
        return Double.isNaN(seconds)
                ? "-"
                : seconds < 1 ? format("%.1f ms", seconds * 1000) : format("%.2f s", seconds);
    }

    private static String ratio(double speedup) {
        return speedup >= 1 ? format("%.1f times as fast", speedup) : format("%.1f times as slowly", 1 / speedup);
    }

    @FormatMethod
    static String format(String pattern, Object... values) {
        return String.format(Locale.ROOT, pattern, values);
    }
}
