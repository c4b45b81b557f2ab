package dev.sideduck.proxy.cli;

import static dev.sideduck.proxy.cli.CommandOptions.flag;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sideduck.proxy.log.Logging;
import dev.sideduck.replicator.SetupException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.PositionalParamSpec;
import picocli.CommandLine.ParseResult;

/** Has a running sidecar compare its copy with the source, and waits for the result. */
final class VerifyCommand implements RemoteCommand {
    private static final String PATH = "/v1/verify";
    private static final String REPAIR = "--repair";
    private static final String UNTHROTTLED = "--unthrottled";
    private static final String LAKE = "--against-lake";
    private static final String CANCEL = "--cancel";
    private static final String AS_JSON = "--json";
    private static final long LONGEST_POLL_MILLIS = 1000;
    private static final long PROGRESS_MILLIS = 10_000;

    private final PositionalParamSpec tables = CommandOptions.tableNames();

    @Override
    public void define(CommandSpec spec) {
        spec.name("verify")
                .addPositional(tables)
                .addOption(flag(REPAIR, "Replace the rows that differ with the source's."))
                .addOption(flag(UNTHROTTLED, "Read the source as fast as it can, whatever --verify-rate says."))
                .addOption(flag(LAKE, "Read the lake back and compare it with the copy, in place of the source."))
                .addOption(flag(AS_JSON, "Print what GET /v1/verify answers."))
                .addOption(flag(CANCEL, "End the verifications under way, and start none."))
                .usageMessage()
                .description(
                        "Compare the copy with the source. Exits with 0 if equal or repaired, and 1 if rows differ.");
    }

    @Override
    public Exit call(SidecarClient sidecar, ParseResult arguments) throws IOException {
        if (isSet(arguments, CANCEL)) {
            sidecar.post(PATH + "/cancel", Map.of());
            Main.print("Cancelled.\n");
            return Exit.OK;
        }
        Map<String, Object> request = new HashMap<>(Map.of("repair", isSet(arguments, REPAIR)));
        if (!tables.stringValues().isEmpty()) {
            request.put("tables", tables.stringValues());
        }
        JsonNode run;
        try {
            if (isSet(arguments, LAKE)) {
                run = SidecarClient.JSON.readTree(sidecar.open(PATH + "/lake", request, Duration.ZERO));
            } else {
                request.put("throttled", !isSet(arguments, UNTHROTTLED));
                run = awaitEnd(sidecar, sidecar.post(PATH, request));
            }
        } catch (SetupException e) {
            // Its usual status would say that rows differ.
            System.err.println("sideduck: " + Logging.printable(String.valueOf(e.getMessage())));
            return Exit.INCOMPLETE;
        }
        Main.print(
                isSet(arguments, AS_JSON)
                        ? run + "\n"
                        : Logging.printable(isSet(arguments, LAKE) ? lakeReport(run) : report(run)));
        return switch (run.path("state").asText()) {
            case "equal", "repaired" -> Exit.OK;
            case "different" -> Exit.FAILED;
            default -> Exit.INCOMPLETE;
        };
    }

    private static boolean isSet(ParseResult arguments, String flag) {
        return arguments.matchedOptionValue(flag, false);
    }

    private static JsonNode awaitEnd(SidecarClient sidecar, JsonNode submitted) throws IOException {
        JsonNode run = submitted;
        long waited = 0;
        while (run.path("state").asText().matches("queued|running")) {
            long pause = Math.min(LONGEST_POLL_MILLIS, 20 + waited / 20);
            try {
                Thread.sleep(pause);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new InterruptedIOException();
            }
            run = SidecarClient.JSON.readTree(sidecar.get(PATH + "?id=" + run.path("id")));
            if ((waited + pause) / PROGRESS_MILLIS > waited / PROGRESS_MILLIS) {
                System.err.println(progress(run));
            }
            waited += pause;
        }
        return run;
    }

    private static String progress(JsonNode run) {
        return run.path("state").asText().equals("queued")
                ? "Waiting for an earlier verification; 'sideduck verify --cancel' ends both."
                : run.path("tables").size() + " of " + run.path("tables_total") + " tables done, "
                        + count(run, "rows_read") + " rows read";
    }

    private static String report(JsonNode run) {
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("TABLE", "RESULT", "ROWS", "MISSING", "EXTRA", "CHANGED", ""));
        for (JsonNode table : run.path("tables")) {
            boolean counted = !table.hasNonNull("note");
            List<String> row = new ArrayList<>(
                    List.of(table.path("name").asText(), table.path("outcome").asText()));
            for (String field : List.of("rows", "missing", "extra", "changed")) {
                row.add(counted ? count(table, field) : "-");
            }
            row.add(counted ? remark(table) : table.path("note").asText());
            rows.add(row.stream().map(cell -> cell.replace('\n', ' ')).toList());
        }
        return StatusCommand.columns(rows) + "\n"
                + switch (run.path("state").asText()) {
                    case "equal" -> "No rows differ.\n";
                    case "repaired" -> "The differences were repaired.\n";
                    case "different" ->
                        run.path("repair").asBoolean()
                                ? "Rows still differ after their repair. Look for what writes them outside the binlog.\n"
                                : "The copy differs from the source. Repair it with 'sideduck verify --repair'.\n";
                    case "cancelled" -> "The verification was cancelled.\n";
                    default -> "Not every table could be compared.\n";
                };
    }

    private static String lakeReport(JsonNode run) {
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("TABLE", "RESULT", "ROWS", ""));
        run.path("tables")
                .forEach(table -> rows.add(List.of(
                        table.path("name").asText().replace('\n', ' '),
                        table.path("outcome").asText(),
                        count(table, "rows"),
                        table.path("note").asText(""))));
        return StatusCommand.columns(rows) + "\n"
                + switch (run.path("state").asText()) {
                    case "equal" -> "The lake equals the copy.\n";
                    case "repaired" -> "The tables that differed were written anew.\n";
                    case "different" ->
                        "The lake differs from the copy. With --repair those tables are written anew.\n";
                    default -> "Not every table could be compared.\n";
                };
    }

    private static String remark(JsonNode table) {
        StringJoiner keys = new StringJoiner("; ", "Keys include: ", " ").setEmptyValue("");
        table.path("keys").forEach(key -> keys.add(key.asText()));
        return keys
                + (table.path("changing").asLong() == 0
                        ? ""
                        : "(" + count(table, "changing") + " rows changed too often to be compared)");
    }

    private static String count(JsonNode owner, String field) {
        return String.format(Locale.ROOT, "%,d", owner.path(field).asLong());
    }
}
