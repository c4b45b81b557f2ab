package dev.sideduck.proxy.mysql;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.protocol.mysql.Failure;
import dev.sideduck.protocol.mysql.PacketWriter;
import dev.sideduck.proxy.auth.Users;
import dev.sideduck.proxy.engine.Engine;
import dev.sideduck.proxy.forward.Forwarding;
import dev.sideduck.proxy.session.Globals;
import dev.sideduck.replicator.service.Replica;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.handler.ssl.SslContext;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Serves the MySQL protocol on each channel that a server accepts. */
public final class MySqlPort extends ChannelInitializer<Channel> {
    private static final WriteBufferWaterMark WRITE_BUFFER = new WriteBufferWaterMark(128 << 10, 512 << 10);

    private final Users users;
    private final Supplier<SslContext> tls;
    private final MySqlLimits limits;
    private final Conversations conversations;
    private final AtomicInteger open = new AtomicInteger();
    private final AtomicInteger lastId = new AtomicInteger();

    /**  Without {@code forwarding}, writes are refused. */
    public MySqlPort(
            Replica replica,
            Engine engine,
            Users users,
            Supplier<SslContext> tls,
            MySqlLimits limits,
            @Nullable Forwarding forwarding) {
        this.users = users;
        this.tls = tls;
        this.limits = limits;
        Globals globals = new Globals(
                replica,
                Map.of(
                        "max_connections", String.valueOf(limits.connections()),
                        "max_prepared_stmt_count", String.valueOf(limits.statements()),
                        "connect_timeout", String.valueOf(limits.loginTime().toSeconds()),
                        "read_only", forwarding == null ? "ON" : "OFF"));
        this.conversations = new Conversations(replica, globals, engine, limits, forwarding);
    }

    public int connections() {
        return open.get();
    }

    @Override
    protected void initChannel(Channel channel) {
        channel.closeFuture().addListener(closed -> open.decrementAndGet());
        if (open.incrementAndGet() > limits.connections()) {
            refuse(channel);
            return;
        }
        channel.config().setWriteBufferWaterMark(WRITE_BUFFER);
        int id = lastId.updateAndGet(last -> last == Integer.MAX_VALUE ? 1 : last + 1);
        ClientChannel link = new ClientChannel(channel, limits.memory());
        channel.pipeline().addLast(new ClientHandler(link, new Handshake(link, id, users, tls), conversations));
    }

    private void refuse(Channel channel) {
        ErrorCode code = ErrorCode.TOO_MANY_CONNECTIONS;
        String message = "Too many connections: Sideduck takes " + limits.connections();
        PacketWriter writer = new PacketWriter(
                channel.alloc(), bytes -> channel.writeAndFlush(bytes).addListener(ChannelFutureListener.CLOSE));
        writer.write(
                new Failure(code.number(), code.sqlState(), message.getBytes(StandardCharsets.UTF_8)).beforeGreeting());
        writer.flush();
    }
}
