package dev.sideduck.proxy.cli;

import dev.sideduck.proxy.http.BackupEndpoint;
import dev.sideduck.proxy.log.Logging;
import dev.sideduck.replicator.SetupException;
import dev.sideduck.replicator.backup.BackupFormat;
import dev.sideduck.replicator.backup.BackupTarget;
import dev.sideduck.replicator.backup.Manifest;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;
import picocli.CommandLine.ParseResult;

/** Saves a running sidecar's backup. */
final class BackupCommand implements RemoteCommand {
    private static final String FORMAT = "--format";
    private static final Duration SILENCE = Duration.ofMinutes(2);

    @Override
    public void define(CommandSpec spec) {
        spec.name("backup")
                .addPositional(PositionalParamSpec.builder()
                        .index("0")
                        .arity("0..1")
                        .type(Path.class)
                        .paramLabel("PATH")
                        .description("The new file, or folder for Parquet; if unset, it is named after the time.")
                        .build())
                .addOption(OptionSpec.builder(FORMAT)
                        .type(String.class)
                        .paramLabel("FORMAT")
                        .description("sideduck, for --seed-from, or parquet, for other engines. Default: sideduck")
                        .build())
                .usageMessage()
                .description("Save all tables of a running sidecar as of one commit.");
    }

    @Override
    public Exit call(SidecarClient sidecar, ParseResult arguments) throws IOException {
        BackupFormat format = BackupFormat.named(arguments.matchedOptionValue(FORMAT, BackupFormat.SIDEDUCK.word()))
                .orElseThrow(() -> new SetupException(FORMAT + ": expected sideduck or parquet"));
        Path path = arguments.matchedPositionalValue(0, defaultPath(format));
        try (BackupTarget target = new BackupTarget(path, format);
                InputStream download = sidecar.open(BackupEndpoint.PATH + "?format=" + format.word(), null, SILENCE)) {
            Manifest manifest = target.save(download);
            Main.print(Logging.printable(String.format(
                    Locale.ROOT,
                    "Wrote %s, with %,d bytes of tables as of %s%n",
                    path,
                    manifest.bytes(),
                    manifest.position())));
            return Exit.OK;
        }
    }

    private static Path defaultPath(BackupFormat format) {
        String time = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString().replaceAll("[-:]", "");
        return Path.of("sideduck-" + time + (format == BackupFormat.SIDEDUCK ? ".zip" : ""));
    }
}
