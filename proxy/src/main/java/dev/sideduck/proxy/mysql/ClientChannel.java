package dev.sideduck.proxy.mysql;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.protocol.mysql.Packet;
import dev.sideduck.protocol.mysql.PacketDecoder;
import dev.sideduck.protocol.mysql.PacketWriter;
import dev.sideduck.proxy.session.ClientMemory;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslHandler;
import java.net.InetSocketAddress;
import java.time.Duration;
import javax.net.ssl.SSLSession;
import org.jspecify.annotations.Nullable;

/** One client's channel. A worker that writes to it waits while the client is behind; the event loop never waits. */
final class ClientChannel {
    private static final int MAX_LOGIN_PACKET = 128 << 10;
    /** A packet is copied as it is put together, read and passed on. */
    private static final int PACKET_COPIES = 4;

    private static final long CHECK_MILLIS = 1000;

    private final Channel channel;
    private final PacketWriter writer;
    private final ClientMemory.Account memory;
    private PacketDecoder decoder = new PacketDecoder(MAX_LOGIN_PACKET, this::arriving);

    // The bytes of the packet that is arriving, and of those that are not yet answered. For the event loop alone.
    private long arriving;
    private long unanswered;

    private Duration patience = Duration.ofMinutes(1);
    private Runnable whileWaiting = () -> {};

    ClientChannel(Channel channel, ClientMemory shared) {
        this.memory = shared.open();
        channel.closeFuture().addListener(closed -> memory.close());
        this.channel = channel;
        this.writer = new PacketWriter(channel.alloc(), this::send);
        channel.pipeline().addLast(decoder);
    }

    Channel channel() {
        return channel;
    }

    PacketWriter writer() {
        return writer;
    }

    String host() {
        return channel.remoteAddress() instanceof InetSocketAddress address
                        && !address.getAddress().isLoopbackAddress()
                ? address.getAddress().getHostAddress()
                : "localhost";
    }

    private void arriving(int bytes) {
        arriving = bytes;
        reserve();
    }

    /** Throws if there is no memory for the packet. */
    void received(Packet packet) {
        arriving = 0;
        unanswered += packet.payload().length;
        reserve();
    }

    void answered(int bytes) {
        unanswered -= bytes;
        reserve();
    }

    /** Small packets always pass, since a refused one ends its connection. */
    private void reserve() {
        memory.set(channel.isOpen() ? PACKET_COPIES * Math.max(0, arriving + unanswered - MAX_LOGIN_PACKET) : 0);
    }

    void maxPacket(int bytes) {
        decoder.maxPayload(bytes);
    }

    /** Sets how long a write may wait for the client. */
    void patience(Duration limit) {
        patience = limit;
    }

    /** Sets what is done at each write, and each second of waiting. */
    void onWrites(Runnable action) {
        whileWaiting = action;
    }

    /** The old decoder may already hold the start of the TLS handshake, and passes it on when it is removed. */
    void startTls(SslContext tls) {
        PacketDecoder plain = decoder;
        decoder = new PacketDecoder(MAX_LOGIN_PACKET, this::arriving);
        String name = channel.pipeline().context(plain).name();
        channel.pipeline().addAfter(name, null, decoder).addAfter(name, null, tls.newHandler(channel.alloc()));
        channel.pipeline().remove(plain);
    }

    /** Null without TLS. */
    @Nullable
    SSLSession tlsSession() {
        SslHandler handler = channel.pipeline().get(SslHandler.class);
        return handler == null ? null : handler.engine().getSession();
    }

    /** Closes once what was flushed is sent. */
    void finish() {
        channel.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(ChannelFutureListener.CLOSE);
    }

    void abort() {
        var unused = channel.close();
    }

    synchronized void wake() {
        notifyAll();
    }

    private void send(ByteBuf chunk) {
        var unused = channel.writeAndFlush(chunk, channel.voidPromise());
        if (!channel.eventLoop().inEventLoop()) {
            whileWaiting.run();
            if (!channel.isWritable()) {
                awaitClient();
            }
        }
    }

    private synchronized void awaitClient() {
        long deadline = System.nanoTime() + patience.toNanos();
        try {
            while (channel.isActive() && !channel.isWritable() && deadline - System.nanoTime() > 0) {
                wait(CHECK_MILLIS);
                whileWaiting.run();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        if (!channel.isWritable()) {
            abort();
            throw new QueryException(ErrorCode.INTERRUPTED, "The client stopped reading");
        }
    }
}
