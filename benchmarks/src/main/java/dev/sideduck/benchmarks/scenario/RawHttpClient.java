package dev.sideduck.benchmarks.scenario;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sideduck.testkit.FreePorts;
import dev.sideduck.testkit.Http;
import dev.sideduck.testkit.MySqlServer;
import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;

/** Repeats one query on a kept-alive socket. The JDK's client would use more CPU than the server that it measures. */
final class RawHttpClient implements Crowd.Client {
    private static final String LENGTH = "content-length:";

    private final Socket socket;
    private final BufferedReader input;
    private final byte[] request;
    private final String expected;

    /**
     * @param body ASCII
     * @param expected a part of the right answer
     */
    RawHttpClient(int port, String body, String expected) throws IOException {
        this.expected = expected;
        socket = new Socket(InetAddress.getLoopbackAddress(), port);
        socket.setTcpNoDelay(true);
        input = new BufferedReader(new InputStreamReader(socket.getInputStream(), US_ASCII));
        request = String.join(
                        "\r\n",
                        "POST /v1/query HTTP/1.1",
                        "Host: " + FreePorts.LOOPBACK + ":" + port,
                        "Authorization: " + Http.basic(MySqlServer.USER, MySqlServer.PASSWORD),
                        "Content-Type: application/json",
                        "Content-Length: " + body.length(),
                        "",
                        body)
                .getBytes(UTF_8);
    }

    @Override
    public void ask() throws IOException {
        socket.getOutputStream().write(request);
        int length = -1;
        for (String header = line(); !header.isEmpty(); header = line()) {
            if (header.regionMatches(true, 0, LENGTH, 0, LENGTH.length())) {
                length = Integer.parseInt(header.substring(LENGTH.length()).strip());
            }
        }
        String body = length >= 0 ? text(length) : chunks();
        if (!body.contains(expected)) {
            throw new AssertionError("Wrong answer: " + body);
        }
    }

    private String chunks() throws IOException {
        StringBuilder body = new StringBuilder();
        int length;
        do {
            length = Integer.parseInt(line(), 16);
            body.append(text(length));
            line();
        } while (length > 0);
        return body.toString();
    }

    private String line() throws IOException {
        String line = input.readLine();
        if (line == null) {
            throw new EOFException();
        }
        return line;
    }

    private String text(int length) throws IOException {
        char[] text = new char[length];
        for (int done = 0; done < length; ) {
            int read = input.read(text, done, length - done);
            if (read < 0) {
                throw new EOFException();
            }
            done += read;
        }
        return new String(text);
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
