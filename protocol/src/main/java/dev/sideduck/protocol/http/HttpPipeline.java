package dev.sideduck.protocol.http;

import io.netty.channel.Channel;
import io.netty.channel.ChannelInitializer;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.ssl.SslContext;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Sets up the connections of an HTTP port. */
public final class HttpPipeline extends ChannelInitializer<Channel> {
    private static final int MOST_CONNECTIONS = 2048;
    private static final int HEADER_BYTES = 32 << 10;

    private final HttpService service;
    private final @Nullable SslContext tls;
    private final Duration patience;
    private final AtomicInteger connections = new AtomicInteger();

    /** {@code patience} is how long a client may take to send a request, or go without reading a response. */
    public HttpPipeline(HttpService service, @Nullable SslContext tls, Duration patience) {
        this.service = service;
        this.tls = tls;
        this.patience = patience;
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored")
    protected void initChannel(Channel channel) {
        channel.closeFuture().addListener(closed -> connections.decrementAndGet());
        if (connections.incrementAndGet() > MOST_CONNECTIONS) {
            channel.close();
            return;
        }
        if (tls != null) {
            channel.pipeline().addLast(tls.newHandler(channel.alloc()));
        }
        channel.pipeline()
                .addLast(new HttpServerCodec(new HttpDecoderConfig().setMaxHeaderSize(HEADER_BYTES)))
                .addLast(new HttpConnection(service, patience));
    }
}
