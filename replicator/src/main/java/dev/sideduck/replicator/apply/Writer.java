package dev.sideduck.replicator.apply;

import dev.sideduck.replicator.position.FileOffset;
import dev.sideduck.replicator.position.Position;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** How other threads get work done on the writer thread, between two source transactions. */
public interface Writer {
    /**
     * Runs work once the stream has reached an offset, or at the next boundary if there is none. The work is told the
     * stream's position, and runs again if its batch is rolled back. The future completes after the commit.
     */
    <T> CompletableFuture<T> submit(@Nullable FileOffset after, BiFunction<CopyLedger, Position, T> work);

    default void run(@Nullable FileOffset after, Consumer<CopyLedger> work) throws InterruptedException {
        call(after, (ledger, position) -> {
            work.accept(ledger);
            return position;
        });
    }

    default <T> T call(@Nullable FileOffset after, BiFunction<CopyLedger, Position, T> work)
            throws InterruptedException {
        try {
            return submit(after, work).get();
        } catch (ExecutionException e) {
            throw new IllegalStateException(e.getCause());
        }
    }
}
