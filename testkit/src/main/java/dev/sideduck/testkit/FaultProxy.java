package dev.sideduck.testkit;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** A TCP relay between two loopback ports that fails on demand, as networks do. */
public final class FaultProxy implements AutoCloseable {
    private static final long UNLIMITED = Long.MAX_VALUE;

    private final ServerSocket listener;
    private final Set<Link> links = ConcurrentHashMap.newKeySet();
    private final AtomicInteger connections = new AtomicInteger();
    private final AtomicLong bytesToClients = new AtomicLong();
    private final AtomicLong cutAt = new AtomicLong(UNLIMITED);
    private volatile int target;
    private volatile boolean refusing;
    private volatile boolean swallowing;

    public FaultProxy(int targetPort) {
        target = targetPort;
        try {
            listener = new ServerSocket(FreePorts.free(), 128, InetAddress.getLoopbackAddress());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        background(this::accept);
    }

    public int port() {
        return listener.getLocalPort();
    }

    /** How many connections clients have made, refused ones included. */
    public int connections() {
        return connections.get();
    }

    public long bytesToClients() {
        return bytesToClients.get();
    }

    /** Closes every open connection. New ones work. */
    public void cut() {
        links.forEach(Link::close);
    }

    /** Cuts once, when exactly this many more bytes have gone from the server to clients. */
    public void cutAfter(long bytes) {
        cutAt.set(bytesToClients.get() + bytes);
    }

    /** Drops all traffic without a word. A connection that has lost any stays open and silent for good. */
    public void swallow() {
        swallowing = true;
    }

    /** Cuts, and closes each new connection at once. */
    public void refuse() {
        refusing = true;
        cut();
    }

    /** Ends {@link #swallow}, {@link #refuse} and a pending {@link #cutAfter}. */
    public void heal() {
        swallowing = false;
        refusing = false;
        cutAt.set(UNLIMITED);
    }

    /** Cuts, and sends new connections to another loopback port, as a failover does. */
    public void retarget(int targetPort) {
        target = targetPort;
        cut();
    }

    @Override
    public void close() {
        closeQuietly(listener);
        refuse();
    }

    private void accept() {
        try {
            while (true) {
                Link link = new Link(listener.accept());
                connections.incrementAndGet();
                links.add(link);
                background(link::open);
            }
        } catch (IOException closed) {
            cut();
        }
    }

    private static void background(Runnable work) {
        Thread thread = new Thread(work, "fault-proxy");
        thread.setDaemon(true);
        thread.start();
    }

    private static void closeQuietly(Closeable socket) {
        try {
            socket.close();
        } catch (IOException ignored) {
            // It is unusable either way.
        }
    }

    /** One client's connection and its twin to the server. */
    private final class Link {
        private final Socket client;
        private final Socket server = new Socket();
        private volatile boolean silent;

        Link(Socket client) {
            this.client = client;
        }

        void open() {
            if (refusing) {
                close();
                return;
            }
            try {
                server.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), target));
                server.setTcpNoDelay(true);
                client.setTcpNoDelay(true);
            } catch (IOException down) {
                close();
                return;
            }
            background(() -> relay(client, server, false));
            relay(server, client, true);
        }

        private void relay(Socket from, Socket to, boolean toClient) {
            byte[] buffer = new byte[1 << 16];
            try {
                InputStream input = from.getInputStream();
                for (int length = input.read(buffer); length >= 0; length = input.read(buffer)) {
                    if (!isSilent()) {
                        int passed = toClient ? withinBudget(length) : length;
                        to.getOutputStream().write(buffer, 0, passed);
                        if (toClient && isBudgetSpent()) {
                            cut();
                        }
                    }
                }
            } catch (IOException ignored) {
                // One side is gone, which ends the link just as its end of input does.
            }
            // A silent network does not tell the client that the server has left.
            if (!toClient || !isSilent()) {
                close();
            }
        }

        private boolean isSilent() {
            if (swallowing) {
                silent = true;
            }
            return silent;
        }

        private int withinBudget(int length) {
            long limit = cutAt.get();
            long before = bytesToClients.getAndUpdate(sent -> Math.max(sent, Math.min(limit, sent + length)));
            return (int) Math.max(0, Math.min(length, limit - before));
        }

        private boolean isBudgetSpent() {
            long limit = cutAt.get();
            return bytesToClients.get() >= limit && cutAt.compareAndSet(limit, UNLIMITED);
        }

        void close() {
            closeQuietly(client);
            closeQuietly(server);
            links.remove(this);
        }
    }
}
