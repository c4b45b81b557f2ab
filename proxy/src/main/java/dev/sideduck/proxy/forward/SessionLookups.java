package dev.sideduck.proxy.forward;

import dev.sideduck.protocol.mysql.Parameter;
import dev.sideduck.proxy.engine.Outcome;
import dev.sideduck.proxy.session.Preferences;
import dev.sideduck.proxy.session.SessionState;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sends one session's lookups to MySQL. For one thread at a time. */
public final class SessionLookups {
    private final LookupPool pool;
    private final SessionState session;
    private final Runnable onAnswer;
    private @Nullable Preferences known;
    private List<String> setUp = List.of();

    SessionLookups(LookupPool pool, SessionState session, Runnable onAnswer) {
        this.pool = pool;
        this.session = session;
        this.onAnswer = onAnswer;
    }

    /** Null if MySQL gave no rows quickly. Without {@code parameters}, the query is sent as text. */
    public Outcome.@Nullable LookedUp run(byte[] sql, @Nullable List<Parameter> parameters) {
        if (!session.preferences().equals(known)) {
            known = session.preferences();
            setUp = LookupConnection.setUpFor(session);
        }
        Outcome.LookedUp answer = pool.run(setUp, sql, parameters);
        if (answer != null) {
            onAnswer.run();
        }
        return answer;
    }
}
