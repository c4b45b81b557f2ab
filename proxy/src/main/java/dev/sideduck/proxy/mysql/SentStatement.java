package dev.sideduck.proxy.mysql;

import dev.sideduck.proxy.engine.Forwardable;
import dev.sideduck.proxy.engine.Outcome;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The two ways in which a client's command can go to MySQL. */
record SentStatement(BooleanSupplier send, Supplier<Outcome.@Nullable LookedUp> ask) implements Forwardable {
    @Override
    public boolean forward() {
        return send.getAsBoolean();
    }

    @Override
    public Outcome.@Nullable LookedUp lookUp() {
        return ask.get();
    }
}
