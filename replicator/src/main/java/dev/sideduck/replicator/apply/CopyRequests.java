package dev.sideduck.replicator.apply;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.change.ChangeSet;
import dev.sideduck.replicator.tables.CopyAttempt;
import dev.sideduck.replicator.tables.CopyCause;
import dev.sideduck.replicator.tables.Ids;
import dev.sideduck.replicator.tables.PendingTable;
import dev.sideduck.replicator.tables.TrackedTable;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;

/** Moves tables of the open batch into the states in which they want a copy. */
public final class CopyRequests {
    private final Workspace workspace;
    private Consumer<ChangeSet> onMissedChanges = missed -> {};

    CopyRequests(Workspace workspace) {
        this.workspace = workspace;
    }

    /** Keeps the open batch's changes from a table on which it failed before. To be called before they are applied. */
    public void skip(NeedsCopyException failure) {
        TrackedTable table = workspace.draft().tables.get(failure.table());
        if (failure.inCopy() && table instanceof TrackedTable.Resyncing) {
            retry(table, failure.copyCause());
            return;
        }
        workspace.draft().failed.put(failure.table(), failure.copyCause());
        if (table != null) {
            copyAgain(failure.table(), failure.copyCause());
        }
        PendingTable lost = failure.inLog() ? workspace.draft().pending.remove(failure.table()) : null;
        if (lost != null && workspace.draft().tables.get(failure.table()) instanceof TrackedTable.Stale stale) {
            workspace.replace(stale.completeOnlyAt(lost.asOf()));
            workspace.newVersion(stale.name(), workspace.rowCount(stale.name()));
        }
    }

    /** Asks for a copy as changes to the rows were missed. An attempt that has not read anything yet is good enough. */
    void copyAgain(TableName name, CopyCause cause) {
        TrackedTable table = workspace.draft().tables.get(name);
        if (table == null || table.currentSchema() != null) {
            restartCopy(name, cause);
        }
    }

    /** Asks for a copy, and gives up any attempt under way, as the definition that it read may be outdated. */
    public void restartCopy(TableName name, CopyCause cause) {
        copyTogether(Set.of(name), cause);
    }

    /** Asks for copies of these tables from one snapshot, along with those that already share one with any of them. */
    public void copyTogether(Set<TableName> names, CopyCause cause) {
        Set<TableName> members = new TreeSet<>();
        names.forEach(name -> members.addAll(copiedWith(name)));
        List<TrackedTable> restarted =
                members.stream().map(name -> stopFeeding(name, cause)).toList();
        for (TrackedTable table : restarted) {
            long group = Objects.requireNonNull(restarted.get(0).attempt()).id();
            workspace.replace(
                    restarted.size() == 1
                            ? table
                            : table.withAttempt(
                                    Objects.requireNonNull(table.attempt()).inGroup(group)));
        }
    }

    private TrackedTable stopFeeding(TableName name, CopyCause cause) {
        TrackedTable table = workspace.draft().tables.getOrDefault(name, new TrackedTable.Parent(name, null));
        if (table.live() != null
                && workspace.draft().touched.contains(name)
                && !workspace.draft().failed.containsKey(name)) {
            // Its old copy must be that of a whole commit, so the batch is run again without it.
            throw new NeedsCopyException(name, cause);
        }
        if (table.attempt() == null || table.currentSchema() != null) {
            onMissedChanges.accept(new ChangeSet.Missed(name, cause.reason()));
        }
        return table.needsCopy(
                Ids.next(), cause, workspace.asOf(), workspace.epochs().ofLastChange());
    }

    /** The table, and those whose copies share its snapshot. */
    Set<TableName> copiedWith(TableName name) {
        Set<TableName> members = new TreeSet<>(Set.of(name));
        TrackedTable table = workspace.draft().tables.get(name);
        CopyAttempt attempt = table == null ? null : table.attempt();
        if (attempt != null && attempt.exact()) {
            for (TrackedTable other : workspace.draft().tables.values()) {
                CopyAttempt theirs = other.attempt();
                if (theirs != null && theirs.group() == attempt.group()) {
                    members.add(other.name());
                }
            }
        }
        return members;
    }

    /** Replaces the attempt under way, although no change was missed. */
    public void retry(TrackedTable table, CopyCause cause) {
        if (table instanceof TrackedTable.Resyncing) {
            workspace.replace(table.retry(Ids.next(), cause));
        } else {
            restartCopy(table.name(), cause);
        }
    }

    /** Hears when a table's changes can no longer be followed. */
    void onMissedChanges(Consumer<ChangeSet> action) {
        onMissedChanges = action;
    }
}
