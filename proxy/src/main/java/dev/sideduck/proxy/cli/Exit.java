package dev.sideduck.proxy.cli;

/** How a command ends. */
enum Exit {
    OK(0),
    FAILED(1),
    /** The command line itself is wrong. */
    USAGE(2),
    /** No sidecar answered, or it refused the log-in. */
    UNREACHABLE(3),
    /** A verification found no difference, but could not compare everything. */
    INCOMPLETE(4);

    private final int status;

    Exit(int status) {
        this.status = status;
    }

    int status() {
        return status;
    }
}
