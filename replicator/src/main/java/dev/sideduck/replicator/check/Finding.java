package dev.sideduck.replicator.check;

/**
 * The outcome of one check.
 *
 * @param remedy empty where all is well; may have several lines
 */
public record Finding(String name, Status status, String detail, String remedy) {
    /** From best to worst. */
    public enum Status {
        OK,
        /** Replication works, with a drawback. */
        WARNING,
        /** The source did not answer. That may pass, so a sidecar can start and keep trying. */
        UNREACHABLE,
        /** Replication cannot work, or would miss changes, until someone acts. */
        FAILURE
    }

    public boolean isRefusedLogIn() {
        return status == Status.FAILURE && name.equals(ConnectionCheck.LOG_IN);
    }

    /** The cause and the remedy as one text. */
    public String asProblem() {
        return "The check of " + name + " fails: " + detail + ". " + remedy.replace('\n', ' ');
    }

    static Finding ok(String name, String detail) {
        return new Finding(name, Status.OK, detail, "");
    }

    static Finding warning(String name, String detail, String remedy) {
        return new Finding(name, Status.WARNING, detail, remedy);
    }

    static Finding failure(String name, String detail, String remedy) {
        return new Finding(name, Status.FAILURE, detail, remedy);
    }
}
