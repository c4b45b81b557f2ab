package dev.sideduck.benchmarks.report;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalDouble;

/** The readings of one piece of work. Readings under one name form a series. */
public final class Section {
    private record Series(Unit unit, Samples values, Samples cpuSeconds, Samples peakMebibytes) {}

    private final String title;
    private final Map<String, Series> series = new LinkedHashMap<>();
    private final List<Ratio> ratios = new ArrayList<>();

    Section(String title) {
        this.title = title;
    }

    public void add(String name, Unit unit, double value) {
        seriesOf(name, unit).values().add(value);
        System.err.println("  " + name + ": " + Report.number(value) + " " + unit);
    }

    public void add(String name, Unit unit, double value, Usage usage) {
        add(name, unit, value);
        seriesOf(name, unit).cpuSeconds().add(usage.cpuSeconds());
        seriesOf(name, unit).peakMebibytes().add(usage.peakMebibytes());
    }

    private Series seriesOf(String name, Unit unit) {
        return series.computeIfAbsent(name, unused -> new Series(unit, new Samples(), new Samples(), new Samples()));
    }

    /** Puts the ratio of two series in the summary, unless one of them was left out of this run. */
    public void compare(String subject, String baseline) {
        compare(subject, baseline, OptionalDouble.empty());
    }

    /** The same with a target, in times better: 0.5 allows twice the baseline's time. */
    public void compare(String subject, String baseline, double target) {
        compare(subject, baseline, OptionalDouble.of(target));
    }

    private void compare(String subject, String baseline, OptionalDouble target) {
        double ratio = timesBetter(subject, baseline);
        if (!Double.isNaN(ratio)) {
            ratios.add(new Ratio(title, subject, baseline, ratio, target));
        }
    }

    /** The ratio of two medians; NaN if a series was left out of this run. */
    public double timesBetter(String subject, String baseline) {
        Series ours = series.get(subject);
        Series theirs = series.get(baseline);
        return ours == null || theirs == null
                ? Double.NaN
                : ours.unit()
                        .timesBetter(ours.values().median(), theirs.values().median());
    }

    public double median(String name) {
        return Objects.requireNonNull(series.get(name)).values().median();
    }

    /** Puts a series in the summary beside a fixed figure that it has to match. */
    public void compareWithLimit(String subject, double limit) {
        Series ours = Objects.requireNonNull(series.get(subject));
        double ratio = ours.unit().timesBetter(ours.values().median(), limit);
        ratios.add(new Ratio(title, subject, Report.number(limit) + " " + ours.unit(), ratio, OptionalDouble.of(1)));
    }

    List<Ratio> ratios() {
        return ratios;
    }

    String markdown() {
        StringBuilder text = new StringBuilder("### " + title + "\n\n");
        text.append(Report.header("", "Median", "Lowest to highest", "Runs", "CPU s", "Peak MiB"));
        series.forEach((name, readings) -> text.append(Report.row(
                name,
                median(readings.values()) + " " + readings.unit(),
                Report.number(readings.values().quantile(0)) + " to "
                        + Report.number(readings.values().quantile(1)),
                Integer.toString(readings.values().count()),
                median(readings.cpuSeconds()),
                median(readings.peakMebibytes()))));
        return text.toString();
    }

    private static String median(Samples samples) {
        return samples.count() == 0 ? "" : Report.number(samples.median());
    }
}
