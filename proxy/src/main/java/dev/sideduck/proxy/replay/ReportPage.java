package dev.sideduck.proxy.replay;

import static dev.sideduck.proxy.replay.ReplayReport.format;
import static dev.sideduck.proxy.replay.ReplayReport.percent;
import static dev.sideduck.proxy.replay.ReplayReport.time;

import dev.sideduck.proxy.replay.ReplayReport.Line;
import java.util.Comparator;
import java.util.List;

/** A report as one HTML file, which loads nothing and runs no script. */
final class ReportPage {
    private static final int CHARTED_SHAPES = 12;
    private static final String HEAD = """
            <!doctype html>
            <html lang="en">
            <meta charset="utf-8">
            <meta name="viewport" content="width=device-width, initial-scale=1">
            <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
            <title>Sideduck replay</title>
            <style>
            :root { color-scheme: light dark; font: 15px/1.45 system-ui, sans-serif; }
            body { max-width: 70rem; margin: 2rem auto; padding: 0 1rem; }
            code, pre { font-size: 13px; white-space: pre-wrap; overflow-wrap: anywhere; }
            .scroll { overflow-x: auto; }
            table { border-collapse: collapse; width: 100%; }
            th, td { border-top: 1px solid #8884; padding: .4rem .6rem; text-align: left; vertical-align: top; }
            td:first-child { white-space: nowrap; }
            td:last-child { min-width: 18rem; }
            .number { text-align: right; white-space: nowrap; }
            .stack { display: flex; height: 2rem; background: #8882; }
            .key { display: inline-block; width: .7em; height: .7em; margin-right: .4em; }
            .legend { list-style: none; padding: 0; }
            .pair { margin: .8rem 0; }
            .pair code { display: block; overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
            .bar { display: inline-block; height: .8em; min-width: 2px; margin-right: .5em; }
            .same, .sideduck { background: #2a9d6f; }
            .different { background: #d1342f; }
            .refused { background: #e09b1a; }
            .unchecked { background: #5b8bd0; }
            .skipped, .mysql { background: #8a8f98; }
            </style>
            <h1>Sideduck replay</h1>
            """;

    private final ReplayReport report;
    private final StringBuilder html = new StringBuilder(HEAD);

    private ReportPage(ReplayReport report) {
        this.report = report;
    }

    static String of(ReplayReport report) {
        ReportPage page = new ReportPage(report);
        page.summary();
        page.times();
        page.table();
        return page.html + "</html>\n";
    }

    private void summary() {
        List<String> sentences = report.summary();
        html.append("<h2>" + escape(sentences.get(0)) + "</h2>\n");
        html.append("<p>" + escape(String.join(" ", sentences.subList(1, sentences.size()))) + "</p>\n");
        StringBuilder legend = new StringBuilder();
        html.append("<div class=\"stack\" role=\"img\" aria-label=\"MySQL's query time by result\">");
        for (Verdict verdict : Verdict.values()) {
            List<Line> lines = report.with(verdict);
            String share = percent(report.share(lines));
            html.append(format("<div class=\"%s\" style=\"width:%s\"></div>", verdict.label(), share));
            legend.append(format(
                    "<li>%s: %s (%s; shapes: %,d)</li>\n",
                    key(verdict), escape(verdict.meaning()), share, lines.size()));
        }
        html.append("</div>\n<ul class=\"legend\">\n" + legend + "</ul>\n");
    }

    private void times() {
        List<Line> charted = report.with(Verdict.SAME).stream()
                .sorted(Comparator.comparingDouble(Line::totalSeconds).reversed())
                .limit(CHARTED_SHAPES)
                .toList();
        double longest = charted.stream()
                .mapToDouble(line -> Math.max(line.mysqlSeconds(), line.sideduckSeconds()))
                .max()
                .orElse(1);
        html.append(charted.isEmpty() ? "" : "<h2>One call of the heaviest shapes that would move</h2>\n");
        for (Line line : charted) {
            html.append("<div class=\"pair\"><code>" + escape(line.shape().text()) + "</code>\n");
            bar("mysql", "MySQL", line.mysqlSeconds(), longest);
            bar("sideduck", "Sideduck", line.sideduckSeconds(), longest);
            html.append("</div>\n");
        }
    }

    private void bar(String style, String server, double seconds, double longest) {
        html.append(format(
                "<div><span class=\"bar %s\" style=\"width:%s\"></span>%s %s</div>\n",
                style, percent(0.6 * seconds / longest), server, time(seconds)));
    }

    private void table() {
        html.append("<h2>All shapes</h2>\n<div class=\"scroll\"><table>\n<tr><th>Result</th>");
        for (String heading : List.of("Calls", "Share", "MySQL", "Sideduck")) {
            html.append("<th class=\"number\">" + heading + "</th>");
        }
        html.append("<th>Database</th><th>Shape</th></tr>\n");
        for (Line line : report.lines()) {
            html.append("<tr><td>" + key(line.verdict()) + "</td>");
            for (String number : List.of(
                    format("%,d", line.calls()),
                    percent(report.share(List.of(line))),
                    time(line.mysqlSeconds()),
                    time(line.sideduckSeconds()))) {
                html.append("<td class=\"number\">" + number + "</td>");
            }
            html.append("<td>" + (line.database() == null ? "" : escape(line.database())) + "</td>")
                    .append("<td><code>" + escape(line.shape().text()) + "</code><br>" + escape(line.reason()))
                    .append(line.example() == null ? "" : "<pre>" + escape(line.example()) + "</pre>")
                    .append("</td></tr>\n");
        }
        html.append("</table></div>\n");
    }

    private static String key(Verdict verdict) {
        return "<span class=\"key " + verdict.label() + "\"></span>" + verdict.label();
    }

    /** For an element's content, not for an attribute. */
    private static String escape(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
    }
}
