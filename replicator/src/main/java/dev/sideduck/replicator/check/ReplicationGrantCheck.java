package dev.sideduck.replicator.check;

import dev.sideduck.replicator.position.FileOffset;
import dev.sideduck.replicator.source.BinlogClient;
import dev.sideduck.replicator.source.Queries;
import dev.sideduck.replicator.source.SourceConnections;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Whether the account may list and read the binlog. */
record ReplicationGrantCheck(SourceConnections connections, Connection connection, Account account) {
    private static final String NAME = "replication grants";

    private static final int UNKNOWN_COMMAND = 1047;

    Finding run() throws IOException, InterruptedException {
        List<String> missing = new ArrayList<>();
        try {
            askForBinlog();
        } catch (SQLException e) {
            if (e.getErrorCode() == UNKNOWN_COMMAND) {
                return Finding.failure(
                        NAME, "the source does not send its binlog", "Point --source at MySQL itself, not at a proxy.");
            }
            if (e.getErrorCode() == 0) {
                return Finding.failure(
                        NAME,
                        "the binlog client cannot log in: " + e.getMessage(),
                        "Run on the source: ALTER USER " + account.name() + " IDENTIFIED BY '<password>';");
            }
            if (Queries.isDenial(e)) {
                missing.add("REPLICATION SLAVE");
            }
        }
        try {
            Queries.rows(connection, "SHOW BINARY LOGS");
        } catch (SQLException e) {
            if (Queries.isDenial(e)) {
                missing.add("REPLICATION CLIENT");
            }
        }
        return missing.isEmpty()
                ? Finding.ok(NAME, "REPLICATION SLAVE and REPLICATION CLIENT")
                : Finding.failure(
                        NAME,
                        account.name() + " lacks " + String.join(" and ", missing),
                        account.grant(String.join(", ", missing), "*.*"));
    }

    /** Asks, with no server id and without waiting, for a file that cannot exist. The privilege is tested first. */
    private void askForBinlog() throws SQLException, IOException, InterruptedException {
        BinlogClient client = connections.binlog().from(new FileOffset("sideduck-check", FileOffset.FIRST_EVENT));
        client.setBlocking(false);
        client.read(event -> false);
    }
}
