package dev.sideduck.proxy.cli;

import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/** The kinds of arguments that commands share. */
final class CommandOptions {
    private CommandOptions() {}

    static OptionSpec flag(String name, String description) {
        return OptionSpec.builder(name).description(description).build();
    }

    static OptionSpec option(String name, String label, String description) {
        return OptionSpec.builder(name)
                .type(String.class)
                .paramLabel(label)
                .description(description)
                .build();
    }

    /** One argument, which may be left out. */
    static PositionalParamSpec argument(String label, String description) {
        return PositionalParamSpec.builder()
                .index("0")
                .arity("0..1")
                .type(String.class)
                .paramLabel(label)
                .description(description)
                .build();
    }

    static PositionalParamSpec tableNames() {
        return PositionalParamSpec.builder()
                .paramLabel("TABLE")
                .arity("0..*")
                .type(String[].class)
                .description("Such as shop.orders or 'shop.item_*'; all tables if none is named.")
                .build();
    }
}
