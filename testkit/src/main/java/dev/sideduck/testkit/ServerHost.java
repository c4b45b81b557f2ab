package dev.sideduck.testkit;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;

/** Runs one server on one port and one set of data, any number of times. */
sealed interface ServerHost permits LocalHost, ContainerHost {
    /** Launches the server without waiting for it to accept clients. */
    void launch(List<String> options);

    boolean isAlive();

    void stop();

    void kill();

    String log();

    /** Where other servers of the tests reach this one. */
    InetSocketAddress addressForPeers();

    /** The path under which the server can read a file of this machine, from its next launch on. */
    String share(Path file);

    /** A file in the data directory of the running server. */
    byte[] readDataFile(String name) throws IOException;

    void writeDataFile(String name, byte[] content) throws IOException;

    /** Ends the server and deletes its data. */
    void destroy();
}
