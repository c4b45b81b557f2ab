package dev.sideduck.replicator.check;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sideduck.replicator.bytes.ByteSink;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.net.ssl.SSLContext;

/** Asks each client for a clear password over TLS, as cloud services do for a token. It notes the answer and refuses it. */
final class TokenServer implements AutoCloseable {
    private static final int CAPABILITIES = 0x0008_8a05;

    final List<String> tokens = new CopyOnWriteArrayList<>();
    private final ServerSocket listener = new ServerSocket(0, 8, InetAddress.getLoopbackAddress());

    TokenServer(SSLContext tls) throws IOException {
        Thread thread = new Thread(() -> {
            while (!listener.isClosed()) {
                try (Socket client = listener.accept()) {
                    serve(client, tls);
                } catch (IOException ignored) {
                    // The client has hung up, which is what some tests expect.
                }
            }
        });
        thread.setDaemon(true);
        thread.start();
    }

    int port() {
        return listener.getLocalPort();
    }

    private void serve(Socket plain, SSLContext tls) throws IOException {
        ByteSink greeting = new ByteSink();
        greeting.put("\n8.0.40\0");
        greeting.putInteger(1, 4);
        greeting.put("12345678\0");
        greeting.putInteger(CAPABILITIES, 2);
        greeting.put(new byte[] {45, 2, 0});
        greeting.putInteger(CAPABILITIES >> 16, 2);
        greeting.put(21);
        greeting.putZeros(10);
        greeting.put("abcdefghijkl\0mysql_native_password\0");
        write(plain, 0, greeting);
        read(plain);
        Socket secure = tls.getSocketFactory().createSocket(plain, null, true);
        read(secure);
        write(secure, 3, packet(0xfe, "mysql_clear_password\0"));
        tokens.add(new String(read(secure), UTF_8).replace("\0", ""));
        write(secure, 5, packet(0xff, "\u0015\u0004#28000Access denied"));
    }

    private static ByteSink packet(int type, String text) {
        ByteSink payload = new ByteSink();
        payload.put(type);
        payload.put(text);
        return payload;
    }

    private static void write(Socket socket, int sequence, ByteSink payload) throws IOException {
        ByteSink packet = new ByteSink();
        packet.putInteger(payload.size() | sequence << 24, 4);
        packet.put(payload.toArray());
        socket.getOutputStream().write(packet.toArray());
    }

    private static byte[] read(Socket socket) throws IOException {
        byte[] header = socket.getInputStream().readNBytes(4);
        if (header.length < 4) {
            throw new IOException("closed");
        }
        return socket.getInputStream().readNBytes((header[0] & 0xff) | (header[1] & 0xff) << 8);
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}
