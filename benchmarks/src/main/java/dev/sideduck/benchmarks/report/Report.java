package dev.sideduck.benchmarks.report;

import dev.sideduck.testkit.Await;
import java.math.BigDecimal;
import java.math.MathContext;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** All that one run found, as Markdown. */
public final class Report {
    private final String setting;
    private final List<Section> sections = new ArrayList<>();
    private final List<String> failures = new ArrayList<>();

    /** @param setting the command, the hardware and the versions */
    public Report(String setting) {
        this.setting = setting;
    }

    public Section section(String title) {
        System.err.println(title);
        Section section = new Section(title);
        sections.add(section);
        return section;
    }

    /** Runs a scenario. If it fails, a wrong result included, the report says so and shows none of its figures. */
    public void record(String scenario, Await.Check work) {
        int before = sections.size();
        try {
            work.run();
        } catch (Exception | AssertionError e) {
            System.err.println(scenario + " failed:");
            e.printStackTrace(System.err);
            sections.subList(before, sections.size()).clear();
            failures.add("**" + scenario + " failed:** "
                    + e.toString().lines().findFirst().orElse(""));
        }
    }

    public boolean hasFailures() {
        return !failures.isEmpty();
    }

    public String markdown() {
        StringBuilder text = new StringBuilder("## Results\n\n" + setting + "\n\n");
        failures.forEach(failure -> text.append(failure).append("\n\n"));
        text.append(header("Work", "Measured", "Baseline", "Times better", "Target", ""));
        sections.forEach(section -> section.ratios().forEach(ratio -> text.append(ratio.row())));
        sections.forEach(section -> text.append('\n').append(section.markdown()));
        return text.toString();
    }

    /** Three significant digits. */
    public static String number(double value) {
        DecimalFormat format = new DecimalFormat("#,##0.######", DecimalFormatSymbols.getInstance(Locale.ROOT));
        return Double.isFinite(value) ? format.format(BigDecimal.valueOf(value).round(new MathContext(3))) : "-";
    }

    static String header(String... titles) {
        return row(titles) + "|---".repeat(titles.length) + "|\n";
    }

    static String row(String... cells) {
        return "| " + String.join(" | ", cells) + " |\n";
    }
}
