package dev.sideduck.proxy.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.sideduck.protocol.http.Exchange;
import dev.sideduck.protocol.http.JsonStreams;
import dev.sideduck.proxy.auth.User;
import dev.sideduck.proxy.engine.ForwardedReads;
import dev.sideduck.proxy.log.RecentLog;
import dev.sideduck.replicator.ReplicaStatus;
import dev.sideduck.replicator.service.Replica;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** {@code GET /v1/events}: the recent lag, then the status every second and, for administrators, the log. */
@SuppressWarnings("FutureReturnValueIgnored")
final class EventStream implements Endpoint, AutoCloseable {
    private static final String MEDIA_TYPE = "text/event-stream";
    private static final int HISTORY_SECONDS = 300;
    private static final int LONGEST_STALL_SECONDS = 60;

    private final Replica replica;
    private final RecentLog log;
    private final ForwardedReads forwardedReads;
    private final ScheduledExecutorService thread =
            Executors.newSingleThreadScheduledExecutor(task -> new Thread(task, "events"));

    // Only that thread touches these.
    private final Deque<Double> lags = new ArrayDeque<>();
    private final Map<Exchange, Listener> listeners = new HashMap<>();

    private static final class Listener {
        final User user;
        long lastEntry;
        int stalledSeconds;

        Listener(User user) {
            this.user = user;
        }
    }

    EventStream(Replica replica, RecentLog log, ForwardedReads forwardedReads) {
        this.forwardedReads = forwardedReads;
        this.replica = replica;
        this.log = log;
        thread.scheduleAtFixedRate(this::tick, 0, 1, TimeUnit.SECONDS);
    }

    @Override
    public void answer(Exchange exchange, User user) {
        if (exchange.request().method().equals(HttpMethod.HEAD)) {
            exchange.send(HttpResponseStatus.OK, MEDIA_TYPE, new byte[0]);
            return;
        }
        thread.execute(() -> {
            Listener listener = new Listener(user);
            listeners.put(exchange, listener);
            send(exchange, "history", json -> writeLags(json, user));
            update(exchange, listener, replica.status());
        });
    }

    /** {@code GET /v1/history}: what a stream starts with, as one document, for a client that polls. */
    void answerHistory(Exchange exchange, User user) {
        thread.execute(() -> exchange.send(json -> {
            writeLags(json, user);
            json.writeArrayFieldStart("log");
            if (user.administrator()) {
                for (RecentLog.Entry entry : log.after(0)) {
                    json.writeStartObject();
                    write(entry, json);
                    json.writeEndObject();
                }
            }
            json.writeEndArray();
        }));
    }

    private void writeLags(JsonGenerator json, User user) throws IOException {
        json.writeBooleanField("admin", user.administrator());
        json.writeArrayFieldStart("lag_seconds");
        for (double lag : lags) {
            json.writeRawValue(Double.isFinite(lag) ? JsonStreams.seconds(lag) : "null");
        }
        json.writeEndArray();
    }

    private static void write(RecentLog.Entry entry, JsonGenerator json) throws IOException {
        json.writeNumberField("number", entry.number());
        json.writeStringField("time", entry.time().toString());
        json.writeStringField("level", entry.level());
        json.writeStringField("message", entry.message());
    }

    private void tick() {
        lags.add(replica.lagSeconds());
        if (lags.size() > HISTORY_SECONDS) {
            lags.remove();
        }
        listeners.keySet().removeIf(exchange -> !exchange.channel().isActive());
        if (!listeners.isEmpty()) {
            ReplicaStatus status = replica.status();
            listeners.forEach((exchange, listener) -> update(exchange, listener, status));
        }
    }

    private void update(Exchange exchange, Listener listener, ReplicaStatus status) {
        if (!exchange.channel().isWritable()) {
            if (++listener.stalledSeconds > LONGEST_STALL_SECONDS) {
                exchange.drop();
            }
            return;
        }
        listener.stalledSeconds = 0;
        send(exchange, "status", StatusJson.of(status, listener.user, forwardedReads.notices(listener.user)));
        if (listener.user.administrator()) {
            for (RecentLog.Entry entry : log.after(listener.lastEntry)) {
                listener.lastEntry = entry.number();
                send(exchange, "log", json -> write(entry, json));
            }
        }
    }

    private static void send(Exchange exchange, String event, JsonStreams.Fields data) {
        byte[] head = ("event: " + event + "\ndata: ").getBytes(UTF_8);
        exchange.sendPart(MEDIA_TYPE, Unpooled.wrappedBuffer(head, JsonStreams.object(data), new byte[] {'\n'}));
    }

    @Override
    public void close() {
        thread.shutdownNow();
    }
}
