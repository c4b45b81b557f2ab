package dev.sideduck.proxy.forward;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.protocol.mysql.PacketWriter;
import dev.sideduck.proxy.result.Listing;
import dev.sideduck.proxy.session.Session;
import dev.sideduck.proxy.sql.Statement;
import dev.sideduck.proxy.statement.Explain;
import dev.sideduck.proxy.statement.LocalStatements;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Tries one session's statements on the copy where that is right, and tells why the others must go to MySQL. */
public final class Forwarder {
    private final Session session;

    private final Router router;

    private final Upstream upstream;

    /** What the copy made of a statement, or else the reason to forward it. */
    public record Routed<T>(@Nullable T answer, @Nullable Reason reason) {}

    public Forwarder(
            Forwarding forwarding, Session session, LocalStatements local, PacketWriter client, int capabilities) {
        SessionMirror mirror = new SessionMirror(session, local.transactions());
        this.session = session;

        this.router = new Router(session, local, mirror);

        this.upstream = new Upstream(forwarding, session, local, mirror, new Upstream.Client(client, capabilities));
    }

    public Upstream upstream() {
        return upstream;
    }

    /** Whether the copy may answer a query without any waiting. */
    public boolean mayAnswerAtOnce(Statement query) {
        return !(upstream.isConnected() && router.straddles(query))
                && router.reasonFor(query, upstream.state()) == null;
    }

    /** Whether text with semicolons may go to MySQL whole, as the body of a stored program must. */
    public boolean takesWhole(Statement statements) {
        return session.client().user().readsEverything() && !Router.namesOwnVariable(statements);
    }

    /** Calls {@code here} unless the statement belongs on MySQL. It must not have written to the client if it fails. */
    public <T> Routed<T> route(Statement statement, Supplier<@Nullable T> here) {
        if (upstream.isConnected() && router.straddles(statement)) {
            throw new QueryException(
                    ErrorCode.NOT_SUPPORTED,
                    "This statement must run on the copy, but has variables that MySQL now holds; split it in two");
        }
        Reason reason = router.reasonFor(statement, upstream.state());
        session.forwardable(!router.staysHere(statement));
        try {
            return reason != null ? new Routed<>(null, reason) : new Routed<>(here.get(), null);
        } catch (QueryException failure) {
            session.cancellation().check();
            reason = router.reasonAfter(statement, failure);
            if (reason == null) {
                throw failure;
            }
            return new Routed<>(null, reason);
        }
    }

    /** The statement that an EXPLAIN is about, if it is one that Sideduck answers. */
    public @Nullable Statement explained(Statement statement) {
        String subject = statement.hints().contains("ROUTE_MYSQL") ? null : Explain.subject(statement);
        return subject == null ? null : Statement.of(subject, session.settings());
    }

    /** The answer to EXPLAIN for a statement that would go to MySQL. */
    public static Listing explain(Reason reason) {
        return Explain.listing("mysql", "Because " + reason.explanation() + " (" + reason.label() + ").");
    }
}
