package dev.sideduck.proxy.mysql;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.mysql.schema.SourceServer;
import dev.sideduck.protocol.mysql.Capability;
import dev.sideduck.protocol.mysql.Login;
import dev.sideduck.proxy.engine.Engine;
import dev.sideduck.proxy.forward.Forwarding;
import dev.sideduck.proxy.session.Globals;
import dev.sideduck.proxy.session.SessionState;
import dev.sideduck.proxy.session.SystemVariables;
import dev.sideduck.replicator.service.Replica;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Begins and ends the conversations of one port. */
record Conversations(
        Replica replica,
        Globals globals,
        Engine engine,
        MySqlLimits limits,
        @Nullable Forwarding forwarding) {
    private static final Logger LOG = LoggerFactory.getLogger(Conversations.class);

    Executor workers() {
        return engine.queries().workers();
    }

    /** Writes the OK that ends the log-in. Does not block. */
    Conversation begin(ClientChannel link, Handshake.Accepted accepted) {
        SessionState session = newSession(accepted.client(), accepted.login());
        byte[] database = accepted.login().database();
        if (database.length > 0) {
            session.database(startingDatabase(
                    session, session.preferences().clientCharset().decode(database)));
        }
        link.maxPacket(Integer.parseInt(session.variables().text("max_allowed_packet")));
        return open(link, accepted.login(), session);
    }

    /** Answers COM_RESET_CONNECTION. Does not block. */
    Conversation reset(ClientChannel link, Conversation old) {
        SessionState fresh = newSession(old.session().client(), old.login());
        fresh.database(old.session().database());
        end(old);
        return open(link, old.login(), fresh);
    }

    private Conversation open(ClientChannel link, Login login, SessionState session) {
        Conversation conversation = new Conversation(link, login, session, this);
        conversation.welcome();
        engine.processes().add(conversation);
        return conversation;
    }

    /** MySQL may have a database that the copy has not. */
    private String startingDatabase(SessionState session, String name) {
        try {
            return session.checkDatabase(name);
        } catch (QueryException e) {
            if (forwarding == null || e.code() != ErrorCode.UNKNOWN_DATABASE) {
                throw e;
            }
            return name;
        }
    }

    private SessionState newSession(SessionState.Client client, Login login) {
        SessionState session = new SessionState(replica, client, globals, limits.memory());
        SystemVariables variables = session.variables();
        applyCollation(session, login);
        if (Capability.has(login.capabilities(), Capability.IGNORE_SPACE)) {
            variables.ignoreSpace();
        }
        if (Capability.has(login.capabilities(), Capability.INTERACTIVE)) {
            session.systemVariable("interactive_timeout", true)
                    .ifPresent(value -> variables.set("wait_timeout", value));
        }
        return session;
    }

    void applyCollation(SessionState session, Login login) {
        SourceServer source = globals.source();
        if (source == null) {
            session.variables().setNames(session.variables().defaultCollation("utf8mb4"));
            return;
        }
        // A newer client can ask for a collation that the source lacks, and then gets the source's default.
        Collation fallback = new Collation(source.variable("collation_connection", "utf8mb4_general_ci"));
        session.variables().setNames(source.collations().getOrDefault(login.collation(), fallback));
    }

    /** Stops the query of a client that has left. A write is left to finish, as MySQL would. Does not block. */
    void abandon(Conversation conversation) {
        conversation.cancel();
        if (forwarding != null && conversation.isReading()) {
            try {
                workers().execute(() -> {
                    try {
                        conversation.interrupt();
                    } catch (QueryException unreachable) {
                        LOG.debug("A lost client's query could not be stopped on MySQL", unreachable);
                    }
                });
            } catch (QueryException noWorker) {
                LOG.debug("A lost client's query is left to end by itself", noWorker);
            }
        }
    }

    /** Does not block, unless there is no worker to be had. */
    void end(Conversation conversation) {
        engine.processes().remove(conversation);
        try {
            workers().execute(conversation::close);
        } catch (QueryException noWorker) {
            conversation.close();
        }
    }
}
