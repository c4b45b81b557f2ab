package dev.sideduck.protocol.http;

import io.netty.buffer.ByteBuf;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.io.IOException;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/**
 * The body of a successful response. A short one goes out in one piece, and until then the response can still become an
 * error. A long one is chunked, and off the event loop a write blocks while the client is behind.
 */
public final class ResponseStream extends OutputStream {
    private static final int CHUNK_BYTES = 64 << 10;

    private final Exchange exchange;
    private final String mediaType;
    private final Runnable onProgress;
    private @Nullable ByteBuf chunk;

    /** {@code onProgress} runs each time that the client has taken a chunk. */
    public ResponseStream(Exchange exchange, String mediaType, Runnable onProgress) {
        this.exchange = exchange;
        this.mediaType = mediaType;
        this.onProgress = onProgress;
    }

    private ByteBuf chunk() {
        if (chunk == null) {
            chunk = exchange.channel().alloc().ioBuffer(exchange.streaming() ? CHUNK_BYTES : 1024);
        }
        return chunk;
    }

    private ByteBuf take() {
        ByteBuf taken = chunk();
        chunk = null;
        return taken;
    }

    @Override
    public void write(int oneByte) throws IOException {
        chunk().writeByte(oneByte);
        sendIfFull();
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        for (int done = 0; done < length; ) {
            int part = Math.min(length - done, CHUNK_BYTES - chunk().readableBytes());
            chunk().writeBytes(bytes, offset + done, part);
            done += part;
            sendIfFull();
        }
    }

    private void sendIfFull() throws IOException {
        if (chunk().readableBytes() >= CHUNK_BYTES) {
            push();
        }
    }

    /** Sends what was written so far. {@code flush} does not, as libraries call it when they please. */
    public void push() throws IOException {
        exchange.sendPart(mediaType, take());
        if (!exchange.channel().eventLoop().inEventLoop()) {
            exchange.awaitClient();
        }
        onProgress.run();
    }

    /** Says that the body is whole. */
    public void finish() {
        if (exchange.streaming()) {
            exchange.sendLastPart(take());
        } else {
            exchange.send(HttpResponseStatus.OK, mediaType, take());
        }
    }

    /** Without {@link #finish}, the caller must still send a problem or drop the connection. */
    @Override
    public void close() {
        if (chunk != null && exchange.streaming()) {
            exchange.sendPart(mediaType, take());
        } else if (chunk != null) {
            take().release();
        }
    }
}
