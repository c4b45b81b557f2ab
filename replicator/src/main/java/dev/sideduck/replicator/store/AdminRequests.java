package dev.sideduck.replicator.store;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.Drift;
import dev.sideduck.replicator.DriftPolicy;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What administrators have asked for. It is saved apart from the writer's commits, since no writer may be running. */
public final class AdminRequests {
    private static final String TABLE = Metadata.table("orders");
    static final String CREATE = "CREATE TABLE " + TABLE + " (definition VARCHAR)";

    /**
     * The requests in force.
     *
     * @param blocking the new columns that caused a pause; once resumed, they are let through
     * @param resyncs tables that wait for a resync to begin
     * @param startOver whether to accept the source whatever its history, and copy all tables
     */
    public record State(
            boolean paused,
            List<Drift> blocking,
            @Nullable PolicyChange policy,
            List<TableName> resyncs,
            boolean startOver) {
        public State withPause(boolean newPaused, List<Drift> newBlocking) {
            return new State(newPaused, newBlocking, policy, resyncs, startOver);
        }

        public State withPolicy(PolicyChange change) {
            return new State(paused, blocking, change, resyncs, startOver);
        }

        public State withResyncs(List<TableName> tables, boolean newStartOver) {
            return new State(paused, blocking, policy, tables, newStartOver);
        }
    }

    /** A drift policy set at run time. It holds until the configured one, which it replaced, is itself changed. */
    public record PolicyChange(DriftPolicy from, DriftPolicy to) {}

    private final Database database;
    private final DriftPolicy configured;
    private volatile State state;

    public AdminRequests(Database database, DriftPolicy configured) {
        this.database = database;
        this.configured = configured;
        try (StoreConnection store = database.connect()) {
            state =
                    store
                            .query(
                                    "SELECT definition FROM " + TABLE,
                                    row -> StateJson.read(row.getString(1), State.class))
                            .stream()
                            .findFirst()
                            .orElse(new State(false, List.of(), null, List.of(), false));
        }
    }

    public State state() {
        return state;
    }

    public synchronized void change(UnaryOperator<State> change) {
        State changed = change.apply(state);
        if (!changed.equals(state)) {
            save(changed, database);
            state = changed;
        }
    }

    /** Puts these requests in place of those that came with a seed. */
    public void saveIn(Database seeded) {
        save(state, seeded);
    }

    private static void save(State state, Database target) {
        try (StoreConnection store = target.connect().transactional()) {
            store.execute("DELETE FROM " + TABLE);
            store.executeOften("INSERT INTO " + TABLE + " VALUES (?)", StateJson.write(state));
            store.commit();
        }
    }

    public DriftPolicy driftPolicy() {
        PolicyChange change = state.policy();
        return change != null && change.from() == configured ? change.to() : configured;
    }

    public void setDriftPolicy(DriftPolicy policy) {
        change(old -> old.withPolicy(new PolicyChange(configured, policy)));
    }
}
