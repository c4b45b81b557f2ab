package dev.sideduck.proxy.mysql;

import dev.sideduck.proxy.forward.Forwarder;
import dev.sideduck.proxy.forward.Forwarder.Routed;
import dev.sideduck.proxy.forward.Upstream;
import dev.sideduck.proxy.query.Description;
import dev.sideduck.proxy.result.Listing;
import dev.sideduck.proxy.result.Rows;
import dev.sideduck.proxy.session.Session;
import dev.sideduck.proxy.sql.Statement;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.proxy.statement.LocalStatements;
import dev.sideduck.proxy.statement.Scoped;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs one session's statements on the copy, or tells why they must go to MySQL.
 *
 * @param forwarder null if nothing is forwarded
 */
record Runner(
        Session session, LocalStatements local, @Nullable Forwarder forwarder) {
    /** For a statement that was given a reason to go there. */
    Upstream upstream() {
        return Objects.requireNonNull(forwarder).upstream();
    }

    boolean usesMySql() {
        return forwarder != null && forwarder.upstream().isConnected();
    }

    int statusOnMySql() {
        return usesMySql() ? upstream().transactionStatus() : 0;
    }

    /** The answer to a query, if it is at hand. Does not block. */
    @Nullable
    Rows atOnce(Statement statement, List<Value> parameters) {
        boolean allowed = local.isQuery(statement) && (forwarder == null || forwarder.mayAnswerAtOnce(statement));
        Rows rows = allowed ? local.atOnce(statement, parameters) : null;
        if (rows != null) {
            answeredLocally();
        }
        return rows;
    }

    Routed<Rows> run(Statement statement, Supplier<List<Value>> parameters) {
        Scoped scoped = forwarder == null ? null : Scoped.of(statement, session.settings());
        Statement explained = forwarder == null ? null : forwarder.explained(statement);
        Routed<Rows> routed = route(
                explained != null ? explained : scoped != null ? scoped.subject() : statement,
                () -> local.run(statement, parameters.get()));
        if (explained != null && routed.reason() != null) {
            routed = new Routed<>(Forwarder.explain(routed.reason()).open(), null);
        }
        if (routed.reason() == null) {
            answeredLocally();
        }
        return routed;
    }

    /** Statements other than queries and writes tell their columns when they run, which clients allow for. */
    Routed<Description> describe(Statement statement) {
        if (!local.isQuery(statement) && (forwarder == null || statement.kind() == Statement.Kind.OTHER)) {
            return new Routed<>(new Description(List.of(), statement.parameterCount()), null);
        }
        return route(statement, () -> {
            Listing constant = local.constant(statement);
            return constant != null ? new Description(constant.columns(), 0) : local.describe(statement);
        });
    }

    void answeredLocally() {
        if (forwarder != null) {
            forwarder.upstream().answeredLocally();
        }
    }

    private <T> Routed<T> route(Statement statement, Supplier<@Nullable T> here) {
        return forwarder == null ? new Routed<>(here.get(), null) : forwarder.route(statement, here);
    }
}
