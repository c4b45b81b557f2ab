package dev.sideduck.proxy.cli;

import dev.sideduck.proxy.config.Config;
import dev.sideduck.proxy.config.Layers;
import dev.sideduck.proxy.config.Listeners;
import dev.sideduck.proxy.config.LogSettings;
import dev.sideduck.proxy.log.Logging;
import dev.sideduck.replicator.check.Finding;
import dev.sideduck.replicator.check.Preflight;
import dev.sideduck.replicator.lake.LakeCheck;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParseResult;

/** Tests the settings and the source, and changes nothing. */
final class CheckCommand implements Subcommand {
    @Override
    public void define(CommandSpec spec) {
        spec.name("check")
                .usageMessage()
                .description(
                        "Test the settings, the source and the data directory, and print a remedy for each problem.");
    }

    @Override
    public Exit run(Layers settings, ParseResult arguments) {
        Config config = Config.of(settings);
        Logging.start(LogSettings.of(settings), System.err);
        Listeners.Certificate certificate = config.listeners().certificate();
        if (certificate != null) {
            Certificates.serverContext(certificate);
        }
        List<Finding> findings = new ArrayList<>(Preflight.run(config.replicator()));
        Optional.ofNullable(config.replicator().lake()).ifPresent(lake -> findings.add(LakeCheck.run(lake)));
        findings.forEach(finding -> Main.print(Logging.printable(describe(finding))));
        long problems = findings.stream().filter(CheckCommand::isProblem).count();
        Main.print(problems == 0 ? "\nReady to run.\n" : "\nProblems to put right: " + problems + "\n");
        return problems == 0 ? Exit.OK : Exit.FAILED;
    }

    static boolean isProblem(Finding finding) {
        return finding.status() == Finding.Status.UNREACHABLE || finding.status() == Finding.Status.FAILURE;
    }

    private static String describe(Finding finding) {
        String mark = switch (finding.status()) {
            case OK -> "ok    ";
            case WARNING -> "warn  ";
            case UNREACHABLE, FAILURE -> "FAIL  ";
        };
        return mark + finding.name() + ": " + finding.detail() + "\n"
                + finding.remedy().indent(mark.length());
    }
}
