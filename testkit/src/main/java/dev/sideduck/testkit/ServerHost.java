package dev.sideduck.testkit;

import java.util.List;

/** Runs one server on one port and one set of data, any number of times. */
sealed interface ServerHost permits LocalHost, ContainerHost {
    /** Launches the server without waiting for it to accept clients. */
    void launch(List<String> options);

    boolean isAlive();

    void stop();

    void kill();

    String log();

    /** Ends the server and deletes its data. */
    void destroy();
}
