package dev.sideduck.proxy.cli;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.PositionalParamSpec;
import picocli.CommandLine.ParseResult;

/** Has tables copied again. */
final class ResyncCommand implements RemoteCommand {
    private final PositionalParamSpec tables = CommandOptions.tableNames();

    @Override
    public void define(CommandSpec spec) {
        spec.name("resync")
                .addPositional(tables)
                .usageMessage()
                .description("Copy tables again in the background, while their old copies answer.");
    }

    @Override
    public Exit call(SidecarClient sidecar, ParseResult arguments) throws IOException {
        List<String> names = tables.stringValues();
        sidecar.post("/v1/resync", names.isEmpty() ? Map.of() : Map.of("tables", names));
        Main.print("Copying " + (names.isEmpty() ? "every table" : String.join(", ", names))
                + " again. Follow it with 'sideduck status'.\n");
        return Exit.OK;
    }
}
