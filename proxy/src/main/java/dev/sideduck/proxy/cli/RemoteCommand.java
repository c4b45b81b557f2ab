package dev.sideduck.proxy.cli;

import dev.sideduck.proxy.config.Layers;
import dev.sideduck.proxy.config.LogSettings;
import dev.sideduck.proxy.log.Logging;
import java.io.IOException;
import picocli.CommandLine.ParseResult;

/** A command that a running sidecar carries out. */
interface RemoteCommand extends Subcommand {
    Exit call(SidecarClient sidecar, ParseResult arguments) throws IOException;

    @Override
    default Exit run(Layers settings, ParseResult arguments) {
        // Left unconfigured, the libraries would log their details into the command's output.
        Logging.start(LogSettings.of(settings), System.err);
        try {
            return call(new SidecarClient(settings), arguments);
        } catch (IOException e) {
            System.err.println("sideduck: " + Logging.printable(String.valueOf(e.getMessage())));
            return Exit.UNREACHABLE;
        }
    }
}
