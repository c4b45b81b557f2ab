package dev.sideduck.proxy.statement;

import org.jspecify.annotations.Nullable;

/** One item of a SET. Names are in lower case, and a null value stands for DEFAULT. */
public sealed interface Assignment {
    /** Whether the value may call a function or read a table. */
    default boolean isComputed() {
        Phrase value =
                this instanceof ToUser user ? user.value() : this instanceof ToSystem system ? system.value() : null;
        return value != null && value.tokens().stream().anyMatch(token -> token.is("("));
    }

    /** {@code @name = value}. */
    record ToUser(String name, Phrase value) implements Assignment {}

    /** {@code name = value} or {@code @@name = value}. */
    record ToSystem(VariableName variable, @Nullable Phrase value) implements Assignment {}

    /** SET NAMES. */
    record Names(@Nullable String charset, @Nullable String collation) implements Assignment {}

    /** SET CHARACTER SET. */
    record ClientCharacters(@Nullable String charset) implements Assignment {}

    /** SET TRANSACTION, for the session or else for its next transaction. Null leaves a characteristic as it is. */
    record TransactionMode(
            @Nullable String isolation, @Nullable Boolean readOnly, boolean forSession) implements Assignment {}
}
