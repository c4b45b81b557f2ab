package dev.sideduck.replicator.view;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.ReplicaStatus;
import dev.sideduck.replicator.ReplicaStatus.TableState;
import dev.sideduck.replicator.TableRule;
import dev.sideduck.replicator.tables.CopyAttempt;
import dev.sideduck.replicator.tables.CopyCause;
import dev.sideduck.replicator.tables.PolledTable;
import dev.sideduck.replicator.tables.TrackedTable;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Describes the tables of one commit. */
public final class StatusReport {
    /** How far a copy under way has come. */
    public record Progress(long copiedRows, long estimatedRows) {}

    private static final Progress NO_COPY = new Progress(0, 0);

    private final CommitView view;
    private final Map<TableName, Progress> copies;

    public StatusReport(CommitView view, Map<TableName, Progress> copies) {
        this.view = view;
        this.copies = copies;
    }

    public List<ReplicaStatus.Table> tables() {
        return Stream.concat(
                        view.binlogTables().map(this::describe),
                        view.contents().definitions().polled().values().stream().map(this::describe))
                .sorted(Comparator.comparing(ReplicaStatus.Table::name))
                .toList();
    }

    private ReplicaStatus.Table describe(TrackedTable table) {
        CopyAttempt attempt = table.attempt();
        TableState state =
                table.stored() == null ? TableState.COPYING : attempt == null ? TableState.LIVE : TableState.STALE;
        return describe(
                table.name(),
                TableRule.Mode.BINLOG,
                table.isStopped() ? TableState.STOPPED : state,
                table.copies(),
                attempt == null
                        ? hiddenParent(table)
                        : attempt.reason().equals(CopyCause.FIRST_COPY.reason()) ? null : attempt.reason());
    }

    /** A parent's own foreign keys do not show without a grant on it. */
    private @Nullable String hiddenParent(TrackedTable table) {
        return Objects.requireNonNull(table.lastSchema()).foreignKeys().stream()
                .filter(key ->
                        view.contents().definitions().tables().get(key.parent()) instanceof TrackedTable.Parent parent
                                && parent.lastSchema() == null)
                .findFirst()
                .map(
                        key -> "its parent " + key.parent()
                                + " cannot be inspected, so a cascade that reaches it from further up may be missed; grant SELECT on that table")
                .orElse(null);
    }

    private ReplicaStatus.Table describe(PolledTable table) {
        TableState state = table.stored() == null
                ? TableState.COPYING
                : table.fullAsOf() == 0 ? TableState.STALE : TableState.LIVE;
        return describe(
                table.name(),
                table.cursor() == null ? TableRule.Mode.FULL : TableRule.Mode.CURSOR,
                table.stopped() ? TableState.STOPPED : state,
                table.copies(),
                table.note());
    }

    private ReplicaStatus.Table describe(
            TableName name, TableRule.Mode mode, TableState state, int copyCount, @Nullable String problem) {
        Progress progress = state == TableState.LIVE ? NO_COPY : copies.getOrDefault(name, NO_COPY);
        return new ReplicaStatus.Table(
                name,
                mode,
                state,
                view.rowCount(name),
                view.lagSeconds(List.of(name)),
                copyCount,
                progress.copiedRows(),
                progress.estimatedRows(),
                problem);
    }
}
