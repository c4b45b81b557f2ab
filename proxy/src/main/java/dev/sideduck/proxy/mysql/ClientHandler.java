package dev.sideduck.proxy.mysql;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.protocol.mysql.Command;
import dev.sideduck.protocol.mysql.Failure;
import dev.sideduck.protocol.mysql.MalformedPacketException;
import dev.sideduck.protocol.mysql.Packet;
import dev.sideduck.proxy.query.execution.Failures;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.codec.TooLongFrameException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Takes one client's packets in order. What can be answered at once is answered on the event loop, and the rest on a
 * worker, which then has the conversation and the writer to itself. This class's own state stays on the event loop.
 */
final class ClientHandler extends SimpleChannelInboundHandler<Packet> {
    private static final int READ_AHEAD_PACKETS = 16;
    private static final int READ_AHEAD_BYTES = 4096;

    private final ClientChannel link;
    private final Handshake handshake;
    private final Conversations conversations;
    private final Queue<Packet> waiting = new ArrayDeque<>();
    private @Nullable Conversation conversation;
    private @Nullable Future<?> timer;
    private long idleSince = System.nanoTime();
    /** The length of the packet that was taken last. */
    private int taken;

    private boolean busy;
    private boolean ended;

    ClientHandler(ClientChannel link, Handshake handshake, Conversations conversations) {
        this.link = link;
        this.handshake = handshake;
        this.conversations = conversations;
    }

    @Override
    public void channelActive(ChannelHandlerContext context) {
        timer = context.executor().scheduleWithFixedDelay(this::closeIfIdle, 1, 1, TimeUnit.SECONDS);
        handshake.greet(conversations.globals());
        link.writer().flush();
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, Packet packet) {
        if (!ended) {
            link.received(packet);
            waiting.add(packet);
            advance();
        }
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
        link.wake();
        context.executor().execute(this::advance);
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        ended = true;
        if (timer != null) {
            timer.cancel(false);
        }
        link.wake();
        if (conversation != null && busy) {
            conversations.abandon(conversation);
        }
        advance();
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        boolean understood = cause instanceof MalformedPacketException
                || cause instanceof TooLongFrameException
                || cause.getCause() instanceof QueryException;
        if (ended) {
            return;
        }
        ended = true;
        if (busy || cause instanceof IOException || (cause instanceof DecoderException && !understood)) {
            link.abort();
            return;
        }
        QueryException failure = explain(cause);
        byte[] message = String.valueOf(failure.getMessage()).getBytes(StandardCharsets.UTF_8);
        if (cause instanceof TooLongFrameException || failure.code() == ErrorCode.OUT_OF_MEMORY) {
            link.writer().answer(new Packet(0, new byte[0]));
        }
        link.writer().write(new Failure(failure.code().number(), failure.code().sqlState(), message));
        link.writer().flush();
        link.finish();
    }

    private static QueryException explain(Throwable cause) {
        if (cause instanceof TooLongFrameException) {
            return new QueryException(
                    ErrorCode.PACKET_TOO_LARGE, "Got a packet bigger than 'max_allowed_packet' bytes");
        }
        return cause instanceof MalformedPacketException
                ? new QueryException(
                        ErrorCode.MALFORMED_PACKET, "Malformed communication packet: " + cause.getMessage())
                : Failures.of(cause.getCause() instanceof QueryException refusal ? refusal : cause);
    }

    private void advance() {
        try {
            while (!busy && !ended && !waiting.isEmpty() && link.channel().isWritable()) {
                Packet packet = waiting.remove();
                taken = packet.payload().length;
                take(packet);
                if (!busy) {
                    link.answered(taken);
                }
            }
        } catch (RuntimeException e) {
            link.channel().pipeline().fireExceptionCaught(e);
        }
        // Reading goes on while a command runs, to notice a client that leaves, which may first say QUIT.
        link.channel()
                .config()
                .setAutoRead(waiting.size() < READ_AHEAD_PACKETS
                        && waiting.stream().allMatch(packet -> packet.payload().length < READ_AHEAD_BYTES));
        if (ended && !busy) {
            endConversation();
        }
    }

    private void take(Packet packet) {
        link.writer().answer(packet);
        Conversation current = conversation;
        if (current == null) {
            begin(handshake.read(packet));
            return;
        }
        idleSince = System.nanoTime();
        Command command = packet.parse(in -> Command.read(in, current.login()));
        if (command == Command.Simple.QUIT) {
            ended = true;
            link.finish();
        } else if (command instanceof Command.ChangeUser change) {
            endConversation();
            begin(handshake.askAgain(change.login()));
        } else if (command == Command.Simple.RESET_CONNECTION) {
            conversation = conversations.reset(link, current);
            link.writer().flush();
        } else if (current.begin(command)) {
            link.writer().flush();
        } else {
            handOver(current, command);
        }
    }

    private void begin(Handshake.@Nullable Accepted accepted) {
        if (accepted != null) {
            conversation = conversations.begin(link, accepted);
            idleSince = System.nanoTime();
        }
        link.writer().flush();
    }

    private void handOver(Conversation current, Command command) {

        conversations.workers().execute(() -> {
            Throwable failure = null;
            try {
                current.finish(command);
            } catch (RuntimeException | Error e) {
                failure = e;
            }
            Throwable fatal = failure;
            link.channel().eventLoop().execute(() -> takeBack(fatal));
        });
        busy = true;
    }

    private void takeBack(@Nullable Throwable fatal) {
        busy = false;
        if (!ended) {
            link.answered(taken);
        }
        idleSince = System.nanoTime();
        // A closed channel has no handlers left, and nobody to tell.
        if (fatal != null && link.channel().isOpen()) {
            link.channel().pipeline().fireExceptionCaught(fatal);
        }
        advance();
    }

    private void endConversation() {
        if (conversation != null) {
            conversations.end(conversation);
            conversation = null;
        }
    }

    private void closeIfIdle() {
        if (busy) {
            return;
        }
        Duration limit = conversation == null || ended ? conversations.limits().loginTime() : conversation.idleLimit();
        if (System.nanoTime() - idleSince > limit.toNanos()) {
            link.abort();
        }
    }
}
