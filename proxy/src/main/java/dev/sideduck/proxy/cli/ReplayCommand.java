package dev.sideduck.proxy.cli;

import static dev.sideduck.proxy.cli.CommandOptions.flag;

import dev.sideduck.proxy.auth.User;
import dev.sideduck.proxy.config.Config;
import dev.sideduck.proxy.config.Layers;
import dev.sideduck.proxy.config.LogSettings;
import dev.sideduck.proxy.log.Logging;
import dev.sideduck.proxy.replay.Replay;
import dev.sideduck.proxy.replay.ReplayReport;
import dev.sideduck.replicator.SetupException;
import dev.sideduck.replicator.SourceConfig;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Comparator;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;

/** Tries logged reads on MySQL and on a running sidecar. */
final class ReplayCommand implements Subcommand {
    /** Enough for the largest workload that a replay keeps. */
    static final long HEAP_BYTES = 96 << 20;

    private static final String DIGESTS = "--digests";
    private static final String AS_JSON = "--json";
    private static final String AS_HTML = "--html";
    private static final Count SHAPES =
            new Count("--shapes", "COUNT", 500, 100_000, "How many of the heaviest reads to try.");
    private static final Count EXAMPLES =
            new Count("--examples", "COUNT", 3, 100, "How many examples of each shape to run.");
    private static final Count TIMEOUT =
            new Count("--timeout", "SECONDS", 30, 86_400, "The longest that one statement may run.");
    private static final Count LOAD =
            new Count("--load", "PERCENT", 50, 100, "How much of the time its one MySQL connection may be busy.");

    /** An option whose value is a whole number from 1 to {@code most}. */
    private record Count(String flag, String label, int fallback, int most, String help) {
        OptionSpec option() {
            return CommandOptions.option(flag, label, help + " Default: " + fallback);
        }

        int in(ParseResult arguments) {
            String text = arguments.matchedOptionValue(flag, Integer.toString(fallback));
            if (!text.matches("[1-9]\\d{0,8}") || Integer.parseInt(text) > most) {
                throw usage(arguments, flag + " takes a whole number from 1 to " + most);
            }
            return Integer.parseInt(text);
        }
    }

    @Override
    public void define(CommandSpec spec) {
        spec.name("replay")
                .addPositional(CommandOptions.argument(
                        "FILE",
                        "A slow log, a general log or a file of statements, gzipped or not; - for standard input."))
                .addOption(flag(DIGESTS, "Take the samples in performance_schema, in place of a file."))
                .addOption(flag(AS_JSON, "Print the report as JSON."))
                .addOption(flag(AS_HTML, "Print the report as a web page with a chart."))
                .addOption(SHAPES.option())
                .addOption(EXAMPLES.option())
                .addOption(TIMEOUT.option())
                .addOption(LOAD.option())
                .usageMessage()
                .description(
                        "Run logged reads on MySQL and on a running sidecar, and report what would move. Exits with 1 if answers differ.");
    }

    private static ParameterException usage(ParseResult arguments, String problem) {
        return new ParameterException(arguments.commandSpec().commandLine(), problem);
    }

    @Override
    public Exit run(Layers settings, ParseResult arguments) {
        String file = arguments.matchedPositionalValue(0, "");
        if (file.isEmpty() != arguments.hasMatchedOption(DIGESTS)) {
            throw usage(arguments, "Give either a file or --digests");
        } else if (file.contains("://")) {
            throw usage(arguments, "The argument must be a file; a URL goes after --source");
        } else if (arguments.hasMatchedOption(AS_JSON) && arguments.hasMatchedOption(AS_HTML)) {
            throw usage(arguments, "Give only one of --json and --html");
        }
        Replay.Bounds bounds = new Replay.Bounds(
                SHAPES.in(arguments),
                EXAMPLES.in(arguments),
                Duration.ofSeconds(TIMEOUT.in(arguments)),
                LOAD.in(arguments));
        Config config = Config.of(settings);
        Logging.start(LogSettings.of(settings), System.err);
        ReplayReport report;
        try (InputStream log = file.isEmpty()
                        ? InputStream.nullInputStream()
                        : file.equals("-") ? System.in : new FileInputStream(file);
                Replay replay =
                        new Replay(config.replicator().source(), sidecar(config), bounds, ReplayCommand::progress)) {
            report = file.isEmpty() ? replay.ofDigests() : replay.ofLog(log);
        } catch (IOException e) {
            throw new SetupException("Cannot read the log: " + e.getMessage(), e);
        } catch (SQLException e) {
            System.err.println("sideduck: "
                    + Logging.printable(
                            e.getMessage() + "\nReplay needs MySQL, and a sidecar that runs with the same settings."));
            return Exit.UNREACHABLE;
        }
        if (report.statements() == 0) {
            throw new SetupException(
                    "No statement was found. Give a slow log, a general log or a file of SQL statements, in UTF-8.");
        }
        Main.print(
                arguments.hasMatchedOption(AS_JSON)
                        ? report.json()
                        : Logging.printable(arguments.hasMatchedOption(AS_HTML) ? report.html() : report.text()));
        return report.foundDifferences() ? Exit.FAILED : Exit.OK;
    }

    private static void progress(String message) {
        System.err.println(message);
    }

    /** The MySQL port of the sidecar that runs with the same settings,  as a user who reads every table. */
    private static SourceConfig sidecar(Config config) {
        User user = config.users().all().stream()
                .min(Comparator.comparing(account -> !account.readsEverything()))
                .orElseThrow();
        if (!user.readsEverything()) {
            throw new SetupException(
                    "Replay compares whole answers, so it needs a user without a list of tables. Add one under users.");
        }
        InetSocketAddress port = config.listeners().mysql();
        InetAddress host = port.getAddress().isAnyLocalAddress() ? InetAddress.getLoopbackAddress() : port.getAddress();
        return new SourceConfig(
                host.getHostAddress(),
                port.getPort(),
                user.name(),
                user::password,
                null,
                SourceConfig.TlsMode.PREFERRED,
                null);
    }
}
