package dev.sideduck.proxy.sql.function;

import dev.sideduck.proxy.sql.SessionValues;

/** Hands out what can differ between two runs of the same query, and remembers that it did. */
public final class Volatiles {
    private final SessionValues session;
    private boolean reusable = true;
    private boolean repeatable = true;

    public Volatiles(SessionValues session) {
        this.session = session;
    }

    /** Whatever is read from it becomes a constant of this one translation. */
    public SessionValues session() {
        markSingleUse();
        return session;
    }

    public void markSingleUse() {
        reusable = false;
    }

    /** For SQL that gives another value each time it runs. */
    public void markRandom() {
        repeatable = false;
    }

    public boolean reusable() {
        return reusable;
    }

    public boolean deterministic() {
        return reusable && repeatable;
    }
}
