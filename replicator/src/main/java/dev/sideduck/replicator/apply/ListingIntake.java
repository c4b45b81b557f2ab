package dev.sideduck.replicator.apply;

import dev.sideduck.mysql.schema.StoredFunction;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.View;
import dev.sideduck.replicator.ddl.LeftOutReasons;
import dev.sideduck.replicator.tables.CopyCause;
import dev.sideduck.replicator.tables.TrackedTable;
import java.util.Set;
import java.util.TreeSet;

/** Brings what is tracked in line with a listing. What the binlog told of and the account cannot see stays as it is. */
record ListingIntake(Workspace workspace, SchemaChanges schemaChanges, PollLedger polls) {
    void takeIn(SourceListing listing) {
        workspace.editDatabases().clear();
        workspace.editDatabases().putAll(listing.databases());
        listing.leftOut().forEach(this::leaveOut);
        for (View view : listing.views()) {
            workspace.editLeftOut().remove(view.name());
            workspace.editViews().put(view.name(), view);
        }
        for (StoredFunction function : listing.functions()) {
            workspace
                    .editFunctions()
                    .merge(
                            function.name(),
                            function,
                            (held, listed) -> listed.body().isEmpty() ? held : listed);
        }
        Set<TableName> usable = new TreeSet<>(listing.tables());
        listing.leftOut().forEach((name, reason) -> {
            if (!(workspace.selection().polls(name) && LeftOutReasons.allowsPolling(reason))) {
                usable.remove(name);
            }
        });
        polls.list(usable, listing.moment());
        for (TableName name : usable) {
            if (!listing.leftOut().containsKey(name)) {
                workspace.editLeftOut().remove(name);
            }
            TrackedTable table = workspace.table(name);
            if (workspace.selection().includes(name) && (table == null || table instanceof TrackedTable.Parent)) {
                workspace.copies().restartCopy(name, CopyCause.FIRST_COPY);
            }
        }
        askAgainForHiddenParents();
        workspace.discoveredFor(listing.fingerprint());
    }

    private void leaveOut(TableName name, String reason) {
        boolean knownFromBinlog = workspace.views().containsKey(name) && reason.equals(LeftOutReasons.hiddenView(name));
        if (!knownFromBinlog && !reason.equals(workspace.leftOut().get(name))) {
            schemaChanges.foundUnfit(name, reason);
        }
    }

    /** A grant may have come since their definitions were last asked for. */
    private void askAgainForHiddenParents() {
        workspace.all().stream()
                .filter(table -> table instanceof TrackedTable.Parent && table.lastSchema() == null)
                .map(TrackedTable::name)
                .toList()
                .forEach(name -> workspace.copies().restartCopy(name, CopyCause.FIRST_COPY));
    }
}
