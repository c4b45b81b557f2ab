package dev.sideduck.replicator.verify;

/** Something that kept a table from being compared. The message is fit for users and logs. */
final class Interruption extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** What to do about it. */
    enum Reach {
        /** Another try may work. */
        ATTEMPT,
        TABLE,
        /** The other tables would fare no better. */
        RUN
    }

    private final Reach reach;

    Interruption(Reach reach, String message) {
        super(message, null, false, false);
        this.reach = reach;
    }

    static Interruption redefined() {
        return new Interruption(Reach.ATTEMPT, "It was altered, emptied or copied again during each try.");
    }

    Reach reach() {
        return reach;
    }
}
