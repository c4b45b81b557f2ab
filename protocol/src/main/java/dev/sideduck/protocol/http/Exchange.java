package dev.sideduck.protocol.http;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelOption;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.DefaultLastHttpContent;
import io.netty.handler.codec.http.EmptyHttpHeaders;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** One request and its response. Any one thread at a time may answer it. */
@SuppressWarnings("FutureReturnValueIgnored")
public final class Exchange {
    private final Channel channel;
    private final HttpRequest request;
    private final ByteArrayOutputStream body;
    private final Duration patience;
    private final Runnable onDone;
    private final HttpHeaders headers = new DefaultHttpHeaders()
            .set(HttpHeaderNames.CACHE_CONTROL, HttpHeaderValues.NO_STORE)
            .set("x-content-type-options", "nosniff");
    private Runnable onLeave = () -> {};
    private boolean keepAlive;
    private boolean streaming;
    private volatile boolean answered;

    Exchange(Channel channel, HttpRequest request, ByteArrayOutputStream body, Duration patience, Runnable onDone) {
        this.channel = channel;
        this.request = request;
        this.body = body;
        this.patience = patience;
        this.onDone = onDone;
        this.keepAlive = HttpUtil.isKeepAlive(request);
    }

    public HttpRequest request() {
        return request;
    }

    public byte[] body() {
        return body.toByteArray();
    }

    public Channel channel() {
        return channel;
    }

    /** The response's headers, until its first bytes are sent. */
    public HttpHeaders headers() {
        return headers;
    }

    /** Runs on the event loop if the client leaves before the response is whole. Set it there too. */
    public void onLeave(Runnable action) {
        onLeave = action;
    }

    public void send(HttpResponseStatus status, String mediaType, byte[] content) {
        send(status, mediaType, Unpooled.wrappedBuffer(content));
    }

    public void send(JsonStreams.Fields fields) {
        send(HttpResponseStatus.OK, JsonStreams.MEDIA_TYPE, JsonStreams.object(fields));
    }

    /** If part of another response has gone out, breaks the connection instead, so that it cannot look whole. */
    public void send(Problem problem) {
        if (streaming) {
            answered = true;
            channel.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(flushed -> drop());
        } else {
            problem.headers().forEach(headers::set);
            send(problem.status(), Problem.MEDIA_TYPE, JsonStreams.object(problem.fields()));
        }
    }

    void send(HttpResponseStatus status, String mediaType, ByteBuf content) {
        describe(mediaType).setInt(HttpHeaderNames.CONTENT_LENGTH, content.readableBytes());
        end(new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, status, content, headers, EmptyHttpHeaders.INSTANCE));
    }

    private HttpHeaders describe(String mediaType) {
        if (!keepAlive || !request.protocolVersion().isKeepAliveDefault()) {
            headers.set(HttpHeaderNames.CONNECTION, keepAlive ? HttpHeaderValues.KEEP_ALIVE : HttpHeaderValues.CLOSE);
        }
        return headers.set(HttpHeaderNames.CONTENT_TYPE, mediaType);
    }

    /** Whether part of a response has gone out. */
    public boolean streaming() {
        return streaming;
    }

    /** Sends part of a successful response, without waiting for the client. */
    public void sendPart(String mediaType, ByteBuf content) {
        if (!streaming) {
            streaming = true;
            if (chunked()) {
                headers.set(HttpHeaderNames.TRANSFER_ENCODING, HttpHeaderValues.CHUNKED);
            } else {
                keepAlive = false;
            }
            channel.write(new DefaultHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.OK, describe(mediaType)));
        }
        channel.writeAndFlush(new DefaultHttpContent(content));
    }

    private boolean chunked() {
        return request.protocolVersion().equals(HttpVersion.HTTP_1_1);
    }

    void sendLastPart(ByteBuf content) {
        end(new DefaultLastHttpContent(content));
    }

    private void end(Object last) {
        answered = true;
        channel.writeAndFlush(last).addListener(written -> {
            if (written.isSuccess() && keepAlive) {
                onDone.run();
            } else {
                channel.close();
            }
        });
    }

    /** Ends the connection without the last chunk. HTTP/1.0 has no chunks, so there only a reset tells the client. */
    public void drop() {
        channel.eventLoop().execute(() -> {
            if (!chunked() && channel.isOpen()) {
                channel.config().setOption(ChannelOption.SO_LINGER, 0);
            }
            channel.close();
        });
    }

    /** Blocks while the client is behind. Throws if it has left, or reads nothing for too long. */
    synchronized void awaitClient() throws IOException {
        long deadline = System.nanoTime() + patience.toNanos();
        try {
            while (channel.isActive() && !channel.isWritable() && deadline - System.nanoTime() > 0) {
                TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
        if (!channel.isWritable()) {
            throw new IOException("The client left, or stopped reading");
        }
    }

    synchronized void wake() {
        notifyAll();
    }

    boolean answered() {
        return answered;
    }

    void left() {
        wake();
        onLeave.run();
    }
}
