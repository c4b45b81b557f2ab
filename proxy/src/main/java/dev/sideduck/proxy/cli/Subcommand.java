package dev.sideduck.proxy.cli;

import dev.sideduck.proxy.config.Layers;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParseResult;

/** One of the jar's commands. All of them take every setting. */
interface Subcommand {
    /** Gives the name, the description and the command's own arguments. */
    void define(CommandSpec spec);

    Exit run(Layers settings, ParseResult arguments);
}
