package dev.sideduck.proxy.http;

import dev.sideduck.protocol.http.Problem;
import dev.sideduck.protocol.http.QueryBody;
import dev.sideduck.protocol.http.ResultFormat;
import dev.sideduck.proxy.auth.User;
import dev.sideduck.proxy.engine.ClientSession;
import dev.sideduck.proxy.engine.Engine;
import dev.sideduck.proxy.query.request.Dialect;
import dev.sideduck.proxy.query.request.QueryOptions;
import dev.sideduck.proxy.query.request.ResultForm;
import dev.sideduck.proxy.session.Globals;
import dev.sideduck.proxy.session.SessionState;
import dev.sideduck.proxy.session.Transactions;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.replicator.service.Replica;
import io.netty.channel.Channel;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gives each request a session of its own, with the source's global settings. */
final class QueryRequests {
    private final Replica replica;
    private final Engine engine;
    private final Globals globals;
    private final @Nullable String defaultDatabase;

    QueryRequests(Replica replica, Engine engine, @Nullable String defaultDatabase) {
        this.engine = engine;
        this.replica = replica;
        this.globals = new Globals(replica, Map.of("read_only", "ON"));
        this.defaultDatabase = defaultDatabase;
    }

    ClientSession session(QueryBody body, ResultFormat format, User user, Channel channel) {
        String host = channel.remoteAddress() instanceof InetSocketAddress address ? address.getHostString() : "";
        SessionState session = new SessionState(replica, new SessionState.Client(0, user, host), globals);
        // The name is checked with each table's, after any wait for fresh data that may create it.
        session.database(body.database() == null || body.database().isEmpty() ? defaultDatabase : body.database());
        session.serveOneRequest(new QueryOptions(
                dialect(body.dialect()),
                body.fresh(),
                body.maxLag(),
                body.timeout(),
                format == ResultFormat.ARROW ? ResultForm.ARROW : ResultForm.TEXT,
                body.mixed(),
                body.ownWrites()));
        return new ClientSession(engine, session, new Transactions(session, engine.queries()), null);
    }

    static List<Value> parameters(QueryBody body) {
        return body.params().stream().map(QueryRequests::value).toList();
    }

    private static Dialect dialect(@Nullable String name) {
        return switch (name == null ? "mysql" : name.toLowerCase(Locale.ROOT)) {
            case "mysql" -> Dialect.MYSQL;
            case "duckdb" -> Dialect.DUCKDB;
            default -> throw Problem.badRequest("\"dialect\" must be \"mysql\" or \"duckdb\"");
        };
    }

    private static Value value(@Nullable Object param) {
        if (param instanceof BigInteger number) {
            if (number.bitLength() < Long.SIZE) {
                return Value.of(number.longValue());
            }
            boolean unsigned = number.signum() > 0 && number.bitLength() == Long.SIZE;
            return unsigned ? new Value.Int(number, true) : new Value.Decimal(new BigDecimal(number));
        } else if (param instanceof BigDecimal number) {
            return new Value.Decimal(number);
        } else if (param instanceof Double number) {
            return new Value.Real(number);
        } else if (param instanceof Boolean truth) {
            return Value.of(truth ? 1 : 0);
        } else if (param instanceof String text) {
            return Value.of(text);
        }
        return param instanceof byte[] bytes ? Value.of(bytes) : Value.NULL;
    }
}
