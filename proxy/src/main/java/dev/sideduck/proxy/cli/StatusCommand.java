package dev.sideduck.proxy.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sideduck.proxy.log.Logging;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParseResult;

/** Shows a running sidecar's state. */
final class StatusCommand implements RemoteCommand {
    private static final String AS_JSON = "--json";

    @Override
    public void define(CommandSpec spec) {
        spec.name("status")
                .addOption(CommandOptions.flag(AS_JSON, "Print what GET /v1/status answers."))
                .usageMessage()
                .description("Show the state and lag of a running sidecar, and of each table.");
    }

    @Override
    public Exit call(SidecarClient sidecar, ParseResult arguments) throws IOException {
        String answer = sidecar.get("/v1/status");
        JsonNode status = SidecarClient.JSON.readTree(answer);
        Main.print(arguments.hasMatchedOption(AS_JSON) ? answer : Logging.printable(summary(status)));
        return status.path("state").asText().matches("stopped|connecting") ? Exit.FAILED : Exit.OK;
    }

    private static String summary(JsonNode status) {
        StringBuilder text = new StringBuilder()
                .append("State     " + status.path("state").asText() + "\n")
                .append("Lag       " + lag(status) + "\n")
                .append("Position  " + status.path("position").asText() + "\n");
        if (status.hasNonNull("problem")) {
            text.append("Problem   " + status.path("problem").asText() + "\n");
        }
        JsonNode lake = status.path("lake");
        if (lake.isObject()) {
            text.append("Lake lag  " + lag(lake)
                    + (lake.hasNonNull("problem") ? "; " + lake.path("problem").asText() : "") + "\n");
        }
        status.path("notices").forEach(notice -> text.append("Notice    " + notice.asText() + "\n"));
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("TABLE", "MODE", "STATE", "ROWS", "LAG", "COPIES", ""));
        for (JsonNode table : status.path("tables")) {
            rows.add(List.of(
                    table.path("name").asText().replace('\n', ' '),
                    table.path("mode").asText(),
                    state(table, status) + progress(table),
                    String.format(Locale.ROOT, "%,d", table.path("rows").asLong()),
                    lag(table),
                    table.path("copies").asText(),
                    table.path("problem").asText("")));
        }
        return text + "\n" + columns(rows);
    }

    /** No table is live while nothing moves. */
    private static String state(JsonNode table, JsonNode status) {
        String state = table.path("state").asText();
        String overall = status.path("state").asText();
        if (!state.equals("live") || overall.matches("streaming|copying")) {
            return state;
        }
        return overall.equals("connecting") ? "disconnected" : overall;
    }

    private static String lag(JsonNode owner) {
        JsonNode seconds = owner.path("lag_seconds");
        return seconds.isNumber() ? String.format(Locale.ROOT, "%.3f s", seconds.asDouble()) : "unknown";
    }

    private static String progress(JsonNode table) {
        long expected = table.path("estimated_rows").asLong();
        return expected <= 0 || table.path("state").asText().equals("live")
                ? ""
                : " " + Math.min(99, 100 * table.path("copied_rows").asLong() / expected) + "%";
    }

    static String columns(List<List<String>> rows) {
        int[] widths = new int[rows.get(0).size()];
        for (List<String> row : rows) {
            for (int i = 0; i < widths.length; i++) {
                widths[i] = Math.max(widths[i], row.get(i).length());
            }
        }
        StringBuilder text = new StringBuilder();
        for (List<String> row : rows) {
            StringBuilder line = new StringBuilder();
            for (int i = 0; i < widths.length; i++) {
                line.append(row.get(i)).append(" ".repeat(widths[i] - row.get(i).length() + 2));
            }
            text.append(line.toString().stripTrailing()).append('\n');
        }
        return text.toString();
    }
}
