package dev.sideduck.proxy.engine;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.proxy.auth.User;
import dev.sideduck.proxy.result.Listing;
import dev.sideduck.proxy.session.SessionState;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.replicator.ReplicaStatus;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The answers to the SHOW statements that are about the server and not about tables. */
final class ServerListings {
    private static final String CREATED_WITH = ", character_set_client, collation_connection, Database Collation";

    // The copy has none of these.
    static final Listing PLUGINS = empty("Name, Status, Type, Library, License");
    static final Listing TRIGGERS =
            empty("Trigger, Event, Table, Statement, Timing, Created, sql_mode, Definer" + CREATED_WITH);
    static final Listing ROUTINES =
            empty("Db, Name, Type, Language, Definer, Modified, Created, Security_type, Comment" + CREATED_WITH);
    static final Listing EVENTS = empty("Db, Name, Definer, Time zone, Type, Execute at, Interval value, "
            + "Interval field, Starts, Ends, Status, #Originator" + CREATED_WITH);

    private static final String REPLICA_STATUS = "Replica_IO_State, Replica_IO_Running, Replica_SQL_Running, "
            + "Relay_Source_Log_File, #Exec_Source_Log_Pos, #Seconds_Behind_Source, Last_Error, Executed_Gtid_Set";

    private ServerListings() {}

    private static Listing empty(String labels) {
        return Listing.of(labels, List.of());
    }

    static Listing variables(SessionState session, boolean global) {
        return Listing.of(
                "Variable_name, Value",
                session.variables().globals().names().stream()
                        .map(name -> Listing.row(name, shown(session, name, global)))
                        .toList());
    }

    private static String shown(SessionState session, String name, boolean global) {
        Value value = session.systemVariable(name, global).orElse(Value.NULL);
        if (value instanceof Value.Real real) {
            return String.format(Locale.ROOT, "%.6f", real.value());
        }
        return value instanceof Value.Text text
                ? text.value()
                : session.variables().find(name, global).orElse("");
    }

    static Listing errors(@Nullable QueryException error) {
        return Listing.of(
                "Level, #Code, Message",
                error == null
                        ? List.of()
                        : List.of(Listing.row("Error", error.code().number(), error.getMessage())));
    }

    /** The lag is given even while the source is out of reach, where MySQL gives NULL. A problem may name any table. */
    static Listing replicaStatus(ReplicaStatus status, User user, boolean oldNames) {
        boolean applying =
                status.state() != ReplicaStatus.State.PAUSED && status.state() != ReplicaStatus.State.STOPPED;
        String position = status.position();
        boolean inFile = position.matches(".*\\.\\d+:\\d+");
        int colon = position.lastIndexOf(':');
        return Listing.of(
                oldNames ? REPLICA_STATUS.replace("Replica", "Slave").replace("Source", "Master") : REPLICA_STATUS,
                List.of(Listing.row(
                        status.state().name().toLowerCase(Locale.ROOT),
                        status.connected() ? "Yes" : applying ? "Connecting" : "No",
                        applying ? "Yes" : "No",
                        inFile ? position.substring(0, colon) : "",
                        inFile ? Long.parseLong(position.substring(colon + 1)) : 0,
                        Double.isFinite(status.lagSeconds()) ? (Object) (long) status.lagSeconds() : null,
                        status.problem() == null || !user.readsEverything() ? "" : status.problem(),
                        inFile ? "" : position)));
    }
}
