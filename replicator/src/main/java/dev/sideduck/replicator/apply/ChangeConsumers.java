package dev.sideduck.replicator.apply;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.change.ChangeConsumer;
import dev.sideduck.replicator.change.ChangeSet;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Passes everything on to each of several consumers. */
record ChangeConsumers(List<ChangeConsumer> all) implements ChangeConsumer {
    @Override
    public void accept(ChangeSet change) {
        for (ChangeConsumer consumer : all) {
            consumer.accept(change);
        }
    }

    @Override
    public void enter(@Nullable Supplier<Commit> commit) {
        for (ChangeConsumer consumer : all) {
            consumer.enter(commit);
        }
    }

    @Override
    public boolean needsEachTransaction(TableName table) {
        return all.stream().anyMatch(consumer -> consumer.needsEachTransaction(table));
    }

    @Override
    public void flush() {
        all.forEach(ChangeConsumer::flush);
    }

    @Override
    public void discard() {
        all.forEach(ChangeConsumer::discard);
    }
}
