package dev.sideduck.proxy.cli;

import dev.sideduck.proxy.config.LakeKeys;
import dev.sideduck.proxy.config.Layers;
import dev.sideduck.proxy.http.BackupEndpoint;
import dev.sideduck.proxy.log.Logging;
import dev.sideduck.replicator.SetupException;
import dev.sideduck.replicator.backup.BackupFormat;
import dev.sideduck.replicator.backup.BackupTarget;
import dev.sideduck.replicator.backup.Manifest;
import dev.sideduck.replicator.lake.catalog.ObjectStorage;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParseResult;

/** Saves a running sidecar's backup. */
final class BackupCommand implements RemoteCommand {
    private static final String FORMAT = "--format";
    private static final Duration SILENCE = Duration.ofMinutes(2);

    private Map<String, String> storageProperties = Map.of();

    @Override
    public void define(CommandSpec spec) {
        spec.name("backup")
                .addPositional(CommandOptions.argument(
                        "PATH",
                        "The new file, folder for Parquet, or s3://bucket/key; if unset, it is named after the time."))
                .addOption(CommandOptions.option(
                        FORMAT,
                        "FORMAT",
                        "sideduck, for --seed-from, or parquet, for other engines. Default: sideduck"))
                .usageMessage()
                .description("Save all tables of a running sidecar as of one commit.");
    }

    @Override
    public Exit run(Layers settings, ParseResult arguments) {
        storageProperties = LakeKeys.properties(settings);
        return RemoteCommand.super.run(settings, arguments);
    }

    @Override
    public Exit call(SidecarClient sidecar, ParseResult arguments) throws IOException {
        BackupFormat format = BackupFormat.named(arguments.matchedOptionValue(FORMAT, BackupFormat.SIDEDUCK.word()))
                .orElseThrow(() -> new SetupException(FORMAT + ": expected sideduck or parquet"));
        String place = arguments.matchedPositionalValue(0, defaultPath(format).toString());
        Manifest manifest = place.contains("://")
                ? upload(sidecar, format, place.replaceFirst("/+$", ""))
                : save(sidecar, format, Path.of(place));
        Main.print(Logging.printable(String.format(
                Locale.ROOT,
                "Wrote %s, with %,d bytes of tables as of %s%n",
                place,
                manifest.bytes(),
                manifest.position())));
        return Exit.OK;
    }

    /** Goes by way of a local file, so that only a whole and checked backup is uploaded. */
    private Manifest upload(SidecarClient sidecar, BackupFormat format, String address) throws IOException {
        if (!address.matches(ObjectStorage.ADDRESS) || !address.matches(".*//.+/.+")) {
            throw new SetupException("Give the backup a path, or an address such as s3://bucket/shop.zip");
        }
        try (ObjectStorage storage = new ObjectStorage(storageProperties)) {
            if (storage.isTaken(address)) {
                throw new SetupException(address + " exists already. Give the backup a new name.");
            }
            Path local = Path.of(System.getProperty("java.io.tmpdir"), "sideduck-backup-" + UUID.randomUUID());
            try {
                Manifest manifest = save(sidecar, format, local);
                storage.put(local, address);
                return manifest;
            } finally {
                BackupTarget.delete(local);
            }
        }
    }

    private static Manifest save(SidecarClient sidecar, BackupFormat format, Path path) throws IOException {
        try (BackupTarget target = new BackupTarget(path, format);
                InputStream download = sidecar.open(BackupEndpoint.PATH + "?format=" + format.word(), null, SILENCE)) {
            return target.save(download);
        }
    }

    private static Path defaultPath(BackupFormat format) {
        String time = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString().replaceAll("[-:]", "");
        return Path.of("sideduck-" + time + (format == BackupFormat.SIDEDUCK ? ".zip" : ""));
    }
}
