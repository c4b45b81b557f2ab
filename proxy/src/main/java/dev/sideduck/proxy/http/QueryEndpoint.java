package dev.sideduck.proxy.http;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.protocol.http.Exchange;
import dev.sideduck.protocol.http.JsonStreams;
import dev.sideduck.protocol.http.QueryBody;
import dev.sideduck.protocol.http.ResponseStream;
import dev.sideduck.protocol.http.ResultFormat;
import dev.sideduck.proxy.auth.User;
import dev.sideduck.proxy.engine.ClientSession;
import dev.sideduck.proxy.engine.Engine;
import dev.sideduck.proxy.engine.Outcome;
import dev.sideduck.proxy.engine.QueryRows;
import dev.sideduck.proxy.query.QueryResult;
import dev.sideduck.proxy.query.QueryService;
import dev.sideduck.proxy.query.execution.Failures;
import dev.sideduck.proxy.result.Rows;
import dev.sideduck.proxy.session.SessionState;
import dev.sideduck.proxy.sql.Value;
import io.netty.handler.codec.http.HttpHeaderNames;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Supplier;

/** {@code POST /v1/query}. */
final class QueryEndpoint implements Endpoint {
    /** Proxies refuse long headers, and a GTID set can grow without bound. */
    private static final int LONGEST_POSITION_HEADER = 2048;

    private final QueryRequests requests;
    private final QueryService queries;

    private record Style(ResultFormat format, ZoneId zone) {}

    QueryEndpoint(QueryRequests requests, QueryService queries) {
        this.requests = requests;
        this.queries = queries;
    }

    @Override
    public void answer(Exchange exchange, User user) {
        ResultFormat format = ResultFormat.accepted(exchange.request().headers().get(HttpHeaderNames.ACCEPT));
        QueryBody body = QueryBody.parse(exchange.body());
        try {
            ClientSession session = requests.session(body, format, user, exchange.channel());
            List<Value> parameters = QueryRequests.parameters(body);
            Rows hit = body.sql().length() > Engine.SHORT_STATEMENT
                    ? null
                    : session.cached(session.parse(body.sql()), parameters);
            if (hit != null) {
                send(exchange, format, session.state(), () -> hit);
                return;
            }
            exchange.onLeave(session.state().cancellation()::cancel);
            queries.workers()
                    .execute(() -> send(exchange, format, session.state(), () -> {
                        Outcome outcome = session.run(session.parse(body.sql()), () -> parameters, () -> false);
                        return ((Outcome.Answered) outcome).rows();
                    }));
        } catch (QueryException e) {
            throw Problems.of(e);
        }
    }

    private void send(Exchange exchange, ResultFormat format, SessionState session, Supplier<Rows> query) {

        try (Rows rows = query.get();
                QueryResult result =
                        rows instanceof QueryRows own ? own.result() : queries.resultOf(rows, session.format());
                ResponseStream body = new ResponseStream(exchange, format.mediaType(), result::keepAlive)) {
            describe(exchange, result);
            ZoneId zone = rows instanceof QueryRows own
                    ? own.zone()
                    : session.format().zone();
            RowsWriter writer = switch (format) {
                case JSON -> new JsonRows(result, zone, false);
                case NDJSON -> new JsonRows(result, zone, true);
                case CSV -> new CsvRows(result, zone, true);
                case RAW_CSV -> new CsvRows(result, zone, false);
                case ARROW -> new ArrowRows(result, zone);
            };
            List<byte[]> rendered =
                    writer.repeats() ? result.rendered(new Style(format, zone), () -> render(writer)) : null;
            if (rendered == null) {
                writer.writeTo(body);
            } else {
                body.write(rendered.get(0));
            }
            writer.finish(body);
            body.finish();
        } catch (IOException clientIsGone) {
            exchange.drop();
        } catch (RuntimeException | OutOfMemoryError e) {
            exchange.send(Problems.of(Failures.of(e)));
        }
    }

    private static List<byte[]> render(RowsWriter writer) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try {
            writer.writeTo(out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return List.of(out.toByteArray());
    }

    private static void describe(Exchange exchange, QueryResult result) {
        if (Double.isFinite(result.lagSeconds())) {
            exchange.headers().set("sideduck-lag-seconds", JsonStreams.seconds(result.lagSeconds()));
        }
        String position = result.position();
        if (position.length() <= LONGEST_POSITION_HEADER && position.chars().allMatch(c -> c > ' ' && c <= '~')) {
            exchange.headers().set("sideduck-position", position);
        }
        exchange.headers().set("sideduck-cache", result.cached() ? "hit" : "miss");
    }
}
