package dev.sideduck.proxy.cli;

import java.io.IOException;
import java.util.Map;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParseResult;

/** Pauses or resumes replication. */
record SwitchCommand(String name, String description, String outcome) implements RemoteCommand {
    static final Subcommand PAUSE = new SwitchCommand(
            "pause",
            "Stop replicating until resumed, also over restarts. Queries go on, and lag grows.",
            "Paused. Go on with 'sideduck resume'.\n");
    static final Subcommand RESUME = new SwitchCommand("resume", "Go on replicating after a pause.", "Resumed.\n");

    @Override
    public void define(CommandSpec spec) {
        spec.name(name).usageMessage().description(description);
    }

    @Override
    public Exit call(SidecarClient sidecar, ParseResult arguments) throws IOException {
        sidecar.post("/v1/" + name, Map.of());
        Main.print(outcome);
        return Exit.OK;
    }
}
