package dev.sideduck.protocol.http;

import io.netty.buffer.ByteBufUtil;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One client's requests, answered in order. It keeps reading meanwhile, which is how it sees the client leave. */
@SuppressWarnings("FutureReturnValueIgnored")
final class HttpConnection extends SimpleChannelInboundHandler<HttpObject> {
    static final int BODY_BYTES = 8 << 20;
    private static final int MOST_PIPELINED = 128;

    private final HttpService service;
    private final Duration patience;
    private final Deque<Pending> waiting = new ArrayDeque<>();
    private @Nullable Pending reading;
    private @Nullable Exchange active;
    private long idleSince = System.nanoTime();

    private record Pending(HttpRequest head, Consumer<Exchange> action, ByteArrayOutputStream body) {
        Pending(HttpRequest head, Consumer<Exchange> action) {
            this(head, action, new ByteArrayOutputStream());
        }
    }

    HttpConnection(HttpService service, Duration patience) {
        this.service = service;
        this.patience = patience;
    }

    @Override
    public void handlerAdded(ChannelHandlerContext context) {
        long period = patience.toNanos() / 4;
        Future<?> timer = context.executor()
                .scheduleWithFixedDelay(() -> closeIfIdle(context), period, period, TimeUnit.NANOSECONDS);
        context.channel().closeFuture().addListener(closed -> timer.cancel(false));
    }

    private void closeIfIdle(ChannelHandlerContext context) {
        if (active != null && !active.answered()) {
            idleSince = System.nanoTime();
        } else if (System.nanoTime() - idleSince > patience.toNanos()) {
            context.close();
        }
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, HttpObject message) {
        if (message instanceof HttpRequest head) {
            begin(context, head);
        }
        if (message instanceof HttpContent content && reading != null) {
            append(reading, content);
        }
        if (waiting.size() > MOST_PIPELINED
                || waiting.stream().mapToLong(next -> next.body().size()).sum() > 2L * BODY_BYTES) {
            context.close();
        } else {
            answerNext(context);
        }
    }

    private void begin(ChannelHandlerContext context, HttpRequest head) {
        boolean asksFirst = HttpUtil.is100ContinueExpected(head);
        try {
            if (head.decoderResult().isFailure()) {
                throw malformed(head);
            }
            Consumer<Exchange> action = service.accept(head);
            if (HttpUtil.getContentLength(head, 0L) > BODY_BYTES) {
                throw tooLarge();
            }
            reading = new Pending(head, action);
            if (asksFirst && active == null) {
                context.writeAndFlush(new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.CONTINUE));
            }
        } catch (Problem problem) {
            if (asksFirst) {
                // There is no telling whether the body will follow.
                HttpUtil.setKeepAlive(head, false);
            }
            refuse(head, problem);
        }
    }

    private void append(Pending request, HttpContent content) {
        if (content.decoderResult().isFailure()) {
            refuse(request.head(), malformed(request.head()));
        } else if (request.body().size() + content.content().readableBytes() > BODY_BYTES) {
            refuse(request.head(), tooLarge());
        } else {
            request.body().writeBytes(ByteBufUtil.getBytes(content.content()));
            if (content instanceof LastHttpContent) {
                waiting.add(request);
                reading = null;
            }
        }
    }

    /** The rest of the body is read and dropped, so that the client gets to see the answer. */
    private void refuse(HttpRequest head, Problem problem) {
        reading = null;
        waiting.add(new Pending(head, exchange -> exchange.send(problem)));
    }

    private static Problem malformed(HttpRequest head) {
        HttpUtil.setKeepAlive(head, false);
        return Problem.badRequest("This is not a valid HTTP/1.1 request, or its headers are over 32 KiB");
    }

    private static Problem tooLarge() {
        return new Problem(
                HttpResponseStatus.REQUEST_ENTITY_TOO_LARGE,
                "A request's body may be at most " + (BODY_BYTES >> 20) + " MiB");
    }

    private void answerNext(ChannelHandlerContext context) {
        if (active != null || waiting.isEmpty() || !context.channel().isActive()) {
            return;
        }
        Pending request = waiting.remove();
        Exchange exchange = new Exchange(context.channel(), request.head(), request.body(), patience, () -> {
            active = null;
            idleSince = System.nanoTime();
            answerNext(context);
        });
        active = exchange;
        try {
            request.action().accept(exchange);
        } catch (Problem problem) {
            exchange.send(problem);
        }
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
        if (active != null) {
            active.wake();
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        if (active != null) {
            active.left();
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        boolean clientsFault = cause instanceof IOException || cause instanceof DecoderException;
        if (!clientsFault) {
            context.fireExceptionCaught(cause);
        }
        context.close();
    }
}
