package dev.sideduck.proxy.cli;

import static dev.sideduck.proxy.cli.CommandOptions.option;

import dev.sideduck.proxy.config.Key;
import dev.sideduck.proxy.config.Layers;
import dev.sideduck.proxy.log.Logging;
import dev.sideduck.replicator.SetupException;
import java.nio.charset.StandardCharsets;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.OverwrittenOptionException;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** The jar's entry point. */
public final class Main {
    static final String VERSION =
            Objects.requireNonNullElse(Main.class.getPackage().getImplementationVersion(), "dev");
    private static final String CONFIG = "--config";

    private Main() {}

    public static void main(String[] arguments) {
        Jvm.silenceUnsafeWarning();
        Jvm.defaultToUtf8();
        if (arguments.length > 0 && arguments[0].matches("run|sync")) {
            NativeLibraries.loadEarly();
        } else if (arguments.length > 0 && arguments[0].equals("replay")) {
            Jvm.keepHeapCloseTo(ReplayCommand.HEAP_BYTES);
        }
        System.exit(execute(arguments, System.getenv()).status());
    }

    static Exit execute(String[] arguments, Map<String, String> environment) {
        List<Subcommand> commands = List.of(
                new RunCommand(),
                new SyncCommand(),
                new CheckCommand(),
                new StatusCommand(),
                SwitchCommand.PAUSE,
                SwitchCommand.RESUME,
                new ResyncCommand(),
                new VerifyCommand(),
                new ReplayCommand(),
                new BackupCommand());
        CommandLine line = commandLine(commands);
        try {
            ParseResult parsed = line.parseArgs(arguments);
            if (CommandLine.printHelpIfRequested(parsed)) {
                return Exit.OK;
            }
            if (!parsed.hasSubcommand()) {
                line.usage(System.err);
                return Exit.USAGE;
            }
            ParseResult given = parsed.subcommand();
            Layers layers = layers(given, environment);
            layers.warnings().forEach(System.err::println);
            return ((Subcommand) given.commandSpec().userObject()).run(layers, given);
        } catch (ParameterException e) {
            return usageError(e);
        } catch (SetupException e) {
            System.err.println("sideduck: " + Logging.printable(String.valueOf(e.getMessage())));
            return Exit.FAILED;
        }
    }

    /** Writes to standard output in UTF-8, whatever the locale. */
    static void print(String text) {
        System.out.writeBytes(text.getBytes(StandardCharsets.UTF_8));
        System.out.flush();
    }

    private static CommandLine commandLine(List<Subcommand> commands) {
        CommandSpec root = CommandSpec.create().name("sideduck").version("Sideduck " + VERSION);
        root.addOption(help())
                .addOption(OptionSpec.builder("--version")
                        .versionHelp(true)
                        .description("Show the version.")
                        .build());
        root.usageMessage()
                .description("Keeps an exact DuckDB copy of MySQL and answers queries from it.")
                .footer("", "Example: sideduck run --source mysql://user:password@host:3306/shop");
        for (Subcommand command : commands) {
            CommandSpec spec = CommandSpec.wrapWithoutInspection(command).addOption(help());
            spec.usageMessage()
                    .abbreviateSynopsis(true)
                    .sortOptions(false)
                    .width(110)
                    .longOptionsMaxWidth(32)
                    .footer(
                            "",
                            "Each flag is also a key of the config file (http_port) and a variable (SIDEDUCK_HTTP_PORT).");
            command.define(spec);
            spec.addOption(option(CONFIG, "FILE", "A YAML file of settings."));
            for (Key key : Key.values()) {
                spec.addOption(option(key.flag(), key.label(), key.help()));
            }
            root.addSubcommand(spec.name(), spec);
        }
        return new CommandLine(root).setExpandAtFiles(false).setInterpolateVariables(false);
    }

    private static OptionSpec help() {
        return OptionSpec.builder("-h", "--help")
                .usageHelp(true)
                .description("Show this help.")
                .build();
    }

    private static Layers layers(ParseResult given, Map<String, String> environment) {
        Map<Key, String> flags = new EnumMap<>(Key.class);
        for (Key key : Key.values()) {
            if (given.hasMatchedOption(key.flag())) {
                flags.put(key, given.matchedOption(key.flag()).getValue());
            }
        }
        return new Layers(flags, environment, given.matchedOptionValue(CONFIG, null));
    }

    /** The parser's own messages quote the arguments, which may hold a password. */
    private static Exit usageError(ParameterException error) {
        String problem;
        if (error instanceof UnmatchedArgumentException unmatched) {
            String word = unmatched.getUnmatched().get(0).split("=", 2)[0];
            boolean safe = word.matches("--[\\w-]+") || error.getCommandLine().getParent() == null;
            problem = safe && word.matches("[\\w-]+")
                    ? "'" + word + "' is not known."
                    : "An argument belongs to no flag; a URL goes after --source.";
            if (!unmatched.getSuggestions().isEmpty()) {
                problem += " Did you mean " + unmatched.getSuggestions().get(0) + "?";
            }
        } else if (error instanceof OverwrittenOptionException repeated
                && repeated.getOverwritten() instanceof OptionSpec option) {
            problem = option.longestName() + " is given twice. Give it once"
                    + (option.longestName().equals(Key.SOURCE.flag())
                            ? "; each source needs a sidecar of its own."
                            : option.paramLabel().equals("LIST") ? ", with commas between the items." : ".");
        } else {
            problem = String.valueOf(error.getMessage()).replaceFirst("(?s) but found .*", "") + ".";
        }
        System.err.println("sideduck: " + problem + " See '"
                + error.getCommandLine().getCommandSpec().qualifiedName() + " --help'.");
        return Exit.USAGE;
    }
}
