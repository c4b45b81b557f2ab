package dev.sideduck.replicator.check;

import dev.sideduck.replicator.bytes.ByteSink;
import dev.sideduck.replicator.source.PacketChannel;
import dev.sideduck.replicator.source.Queries;
import dev.sideduck.replicator.source.SourceConnector;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Whether the account may list and read the binlog. */
record ReplicationGrantCheck(SourceConnector connector, Connection connection, Account account) {
    private static final String NAME = "replication grants";
    private static final int COM_BINLOG_DUMP = 0x12;
    private static final int UNKNOWN_COMMAND = 1047;

    Finding run() throws IOException {
        List<String> missing = new ArrayList<>();
        try {
            askForBinlog();
        } catch (SQLException e) {
            if (e.getErrorCode() == UNKNOWN_COMMAND) {
                return Finding.failure(
                        NAME, "the source does not send its binlog", "Point --source at MySQL itself, not at a proxy.");
            }
            if (Account.isDenial(e)) {
                missing.add("REPLICATION SLAVE");
            }
        }
        try {
            Queries.rows(connection, "SHOW BINARY LOGS");
        } catch (SQLException e) {
            if (Account.isDenial(e)) {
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
    private void askForBinlog() throws SQLException, IOException {
        Connection dump = connector.logIn(Map.of());
        try {
            ByteSink command = new ByteSink();
            command.put(COM_BINLOG_DUMP);
            command.putInteger(4, 4);
            command.putInteger(1, 2);
            command.putInteger(0, 4);
            command.put("sideduck-check");
            PacketChannel channel = new PacketChannel(dump);
            channel.send(command);
            channel.read();
        } finally {
            dump.abort(Runnable::run);
        }
    }
}
