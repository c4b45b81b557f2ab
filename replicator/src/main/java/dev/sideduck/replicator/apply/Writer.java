package dev.sideduck.replicator.apply;

import dev.sideduck.replicator.position.FileOffset;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/** How other threads get work done on the writer's thread. */
public interface Writer {
    /**
     * Runs a command once the stream has reached an offset, or after the open source transaction if there is none. The
     * future completes after the commit.
     */
    <T> CompletableFuture<T> submit(@Nullable FileOffset after, WriterCommand<T> command);

    /** Takes back the command that was answered with this future. False once it has begun to run. */
    boolean withdraw(CompletableFuture<?> submitted);

    default <T> T call(@Nullable FileOffset after, WriterCommand<T> command) throws InterruptedException {
        try {
            return submit(after, command).get();
        } catch (ExecutionException e) {
            throw new IllegalStateException(e.getCause());
        }
    }

    default <T> T call(WriterCommand<T> command) throws InterruptedException {
        return call(null, command);
    }
}
