package dev.sideduck.replicator.apply;

import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.mysql.schema.SourceServer;
import dev.sideduck.mysql.schema.StoredFunction;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.View;
import dev.sideduck.replicator.Drift;
import dev.sideduck.replicator.tables.CascadeGraph;
import dev.sideduck.replicator.tables.Contents;
import dev.sideduck.replicator.tables.CopyCause;
import dev.sideduck.replicator.tables.Definitions;
import dev.sideduck.replicator.tables.HistoryTable;
import dev.sideduck.replicator.tables.InheritedExclusion;
import dev.sideduck.replicator.tables.PendingTable;
import dev.sideduck.replicator.tables.PolledTable;
import dev.sideduck.replicator.tables.Suspect;
import dev.sideduck.replicator.tables.TrackedTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The last commit plus the open batch. A rollback throws it away whole. */
final class Draft {
    final SortedMap<TableName, TrackedTable> tables;
    final SortedMap<String, Collation> databases;
    final SortedMap<TableName, View> views;
    final SortedMap<TableName, StoredFunction> functions;
    final SortedMap<TableName, String> leftOut;
    final SortedMap<TableName, PolledTable> polled;
    final SortedMap<TableName, HistoryTable> histories;
    final List<Drift> drifts;
    final List<InheritedExclusion> exclusions;
    final Map<TableName, Contents.Rows> rows;
    final Map<TableName, PendingTable> pending;

    /** The tables whose rows the batch changes. */
    final Set<TableName> touched = new HashSet<>();
    /** The tables on which the batch failed, and which therefore take none of its changes. */
    final Map<TableName, CopyCause> failed = new HashMap<>();

    /** The bytes of the changes that each table took. */
    final Map<Suspect, Long> work = new HashMap<>();

    String discoveredFor;
    boolean redefined;
    boolean recounted;

    @Nullable
    CascadeGraph graph;

    @Nullable
    StoredNames storedNames;

    Draft(Contents committed) {
        Definitions definitions = committed.definitions();
        tables = new TreeMap<>(definitions.tables());
        databases = new TreeMap<>(definitions.databases());
        views = new TreeMap<>(definitions.views());
        functions = new TreeMap<>(definitions.functions());
        leftOut = new TreeMap<>(definitions.leftOut());
        polled = new TreeMap<>(definitions.polled());
        histories = new TreeMap<>(definitions.histories());
        drifts = new ArrayList<>(definitions.drifts());
        exclusions = new ArrayList<>(definitions.exclusions());
        rows = new HashMap<>(committed.rows());
        pending = new HashMap<>(committed.pending().tables());
        discoveredFor = definitions.discoveredFor();
    }

    Definitions definitions(SourceServer server) {
        return new Definitions(
                server,
                discoveredFor,
                new TreeMap<>(databases),
                new TreeMap<>(views),
                new TreeMap<>(functions),
                new TreeMap<>(leftOut),
                new TreeMap<>(tables),
                new TreeMap<>(polled),
                new TreeMap<>(histories),
                List.copyOf(drifts),
                List.copyOf(exclusions));
    }

    /** Goes on as the draft of the next batch, which is cheaper than making one. */
    void committed() {
        redefined = false;
        recounted = false;
        touched.clear();
        failed.clear();
        work.clear();
        storedNames = null;
    }
}
