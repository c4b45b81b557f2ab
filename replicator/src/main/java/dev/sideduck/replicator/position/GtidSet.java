package dev.sideduck.replicator.position;

/** The transactions applied so far, by their global ids. Immutable; {@code toString} gives the server's own notation. */
public sealed interface GtidSet permits MySqlGtidSet, MariaDbGtidSet {
    static GtidSet parse(boolean mariaDb, String text) {
        return mariaDb ? MariaDbGtidSet.parse(text) : MySqlGtidSet.parse(text);
    }

    boolean isEmpty();

    boolean containsAll(GtidSet other);
}
