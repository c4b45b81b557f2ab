package dev.sideduck.benchmarks.report;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ReportTest {
    private final Report report = new Report("a test");

    @Test
    void judgesMediansInTheDirectionOfTheirUnit() {
        Section rates = report.section("Rates");
        for (double rate : new double[] {9000, 1000, 6000}) {
            rates.add("A", Unit.ROWS_PER_SECOND, rate);
        }
        rates.add("B", Unit.ROWS_PER_SECOND, 2000);
        rates.compare("A", "B", 3);
        Section delays = report.section("Delays");
        delays.add("A", Unit.MILLISECONDS, 30);
        delays.add("A", Unit.MILLISECONDS, 50);
        delays.add("B", Unit.MILLISECONDS, 20);
        delays.compare("A", "B", 2);

        assertThat(report.markdown())
                .contains("| Rates | A | B | 3x | 3x | met |")
                .contains("| A | 6,000 rows/s | 1,000 to 9,000 | 3 |")
                .contains("| Delays | A | B | 0.5x | 2x | **missed** |");
    }

    @Test
    void showsNoFigureOfAScenarioWhoseResultWasWrong() {
        report.record("copy", () -> {
            report.section("First copy").add("A", Unit.SECONDS, 1);
            throw new AssertionError("rows differ");
        });

        assertThat(report.hasFailures()).isTrue();
        assertThat(report.markdown()).contains("copy failed", "rows differ").doesNotContain("First copy");
    }
}
