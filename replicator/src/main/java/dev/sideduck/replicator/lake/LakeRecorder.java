package dev.sideduck.replicator.lake;

import dev.sideduck.mysql.schema.SourceServer;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.ReplicatorConfig;
import dev.sideduck.replicator.TableRule;
import dev.sideduck.replicator.change.ChangeConsumer;
import dev.sideduck.replicator.change.ChangeSet;
import dev.sideduck.replicator.lake.files.RowIdentity;
import dev.sideduck.replicator.store.ChangedKeys;
import dev.sideduck.replicator.store.Database;
import dev.sideduck.replicator.store.StoreConnection;
import dev.sideduck.replicator.tables.Selection;
import dev.sideduck.replicator.view.Publisher;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Notes in the journal which rows change. It is all that the writer does for the lake. */
public final class LakeRecorder implements ChangeConsumer {
    private final ReplicatorConfig config;
    private final Publisher publisher;
    private final StoreConnection store;
    // Tables that an earlier run published, and this one may not. They must be written anew if they come back.
    private final Set<Long> claimed;
    private final Set<Long> marked = new HashSet<>();
    private long sequence;
    private @Nullable Selection selection;

    public LakeRecorder(ReplicatorConfig config, Database database, Publisher publisher, StoreConnection store) {
        this.config = config;
        this.publisher = publisher;
        this.store = store;
        try (StoreConnection reader = database.connect()) {
            claimed = LakeJournal.claimedTables(reader);
            sequence = LakeJournal.lastSequence(reader);
        }
    }

    @Override
    public void accept(ChangeSet change) {
        if (change instanceof ChangeSet.Logged
                || change instanceof ChangeSet.Missed
                || (change instanceof ChangeSet.Altered altered && altered.keepsValues())
                || (config.lake() == null && claimed.isEmpty())) {
            return;
        }
        if (change instanceof ChangeSet.Rows rows && isPublished(rows.table())) {
            RowIdentity identity = RowIdentity.of(rows.layout());
            sequence++;
            ChangedKeys.execute(store, rows, keys -> LakeJournal.insertion(rows.table(), sequence, identity, keys));
            return;
        }
        markAll(change.table());
        if (change instanceof ChangeSet.Renamed renamed) {
            markAll(renamed.to());
        }
    }

    private void markAll(TableName table) {
        long id = LakeJournal.id(table);
        if (isPublished(table) || (claimed.contains(id) && marked.add(id))) {
            LakeJournal.markAll(store, id, ++sequence);
        }
    }

    private boolean isPublished(TableName table) {
        SourceServer server = publisher.latest().catalog().source();
        if (selection == null && server != null) {
            selection = new Selection(config.source().database(), config.rules(), server);
        }
        return config.lake() != null
                && (selection == null
                        || selection.ruleFor(table).filter(TableRule::lake).isPresent());
    }

    @Override
    public void discard() {
        marked.clear();
    }
}
