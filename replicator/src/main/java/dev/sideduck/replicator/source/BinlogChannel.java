package dev.sideduck.replicator.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.shyiko.mysql.binlog.io.BufferedSocketInputStream;
import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import com.github.shyiko.mysql.binlog.network.AuthenticationException;
import com.github.shyiko.mysql.binlog.network.SSLSocketFactory;
import com.github.shyiko.mysql.binlog.network.protocol.PacketChannel;
import com.github.shyiko.mysql.binlog.network.protocol.command.AuthenticateClearPasswordCommand;
import com.github.shyiko.mysql.binlog.network.protocol.command.AuthenticateSHA2RSAPasswordCommand;
import com.github.shyiko.mysql.binlog.network.protocol.command.AuthenticateSecurityPasswordCommand;
import com.github.shyiko.mysql.binlog.network.protocol.command.ByteArrayCommand;
import com.github.shyiko.mysql.binlog.network.protocol.command.Command;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import javax.net.ssl.HostnameVerifier;
import org.jspecify.annotations.Nullable;

/**
 * Wraps the binlog library's channel where it falls short. The library would send a clear password to whoever asks,
 * lacks {@code sha256_password}, reads TLS unbuffered, and joins the packets of an event in memory however large it is.
 *
 * @see <a href="https://dev.mysql.com/doc/dev/mysql-server/latest/page_protocol_basic_packets.html">Packets</a>
 * @see <a href="https://dev.mysql.com/doc/dev/mysql-server/latest/page_protocol_connection_phase.html">Log-in</a>
 */
final class BinlogChannel extends PacketChannel {
    private static final byte AUTH_SWITCH = (byte) 0xfe;
    private static final byte MORE_DATA = 1;
    private static final byte[] PUBLIC_KEY_REQUEST = {1};
    private static final int UTF8MB4 = 45;

    private final PacketChannel channel;
    private final String password;
    private final boolean verified;
    private boolean loggedIn;

    /** Closing this channel closes the socket, beneath any TLS. */
    BinlogChannel(PacketChannel channel, SourceSocket socket, String password, boolean verified) throws IOException {
        super(socket);
        this.channel = channel;
        this.password = password;
        this.verified = verified;
    }

    @Override
    public byte[] read() throws IOException {
        byte[] packet = channel.read();
        if (loggedIn || packet[0] != AUTH_SWITCH) {
            return packet;
        }
        String[] request = new String(packet, 1, packet.length - 1, UTF_8).split("\0", -1);
        if (request[0].equals("mysql_clear_password") && !verified) {
            throw new AuthenticationException("the source asks for mysql_clear_password without verified TLS");
        }
        return request[0].equals("sha256_password") ? answerSha256(request[1]) : packet;
    }

    private byte[] answerSha256(String scramble) throws IOException {
        if (isSSL() || password.isEmpty()) {
            write(new AuthenticateClearPasswordCommand(password));
            return channel.read();
        }
        write(new ByteArrayCommand(PUBLIC_KEY_REQUEST));
        byte[] key = channel.read();
        if (key[0] != MORE_DATA) {
            return key;
        }
        write(new AuthenticateSHA2RSAPasswordCommand(new String(key, 1, key.length - 1, UTF_8), password, scramble));
        return channel.read();
    }

    @Override
    public void write(Command command) throws IOException {
        if (command instanceof AuthenticateSecurityPasswordCommand logIn) {
            // The library declares the user's name to be in the server's character set, which may be latin1.
            logIn.setCollation(UTF8MB4);
        }
        channel.write(command);
    }

    @Override
    public void upgradeToSSL(SSLSocketFactory factory, @Nullable HostnameVerifier verifier) throws IOException {
        channel.upgradeToSSL(factory, verifier);
    }

    @Override
    public boolean isSSL() {
        return channel.isSSL();
    }

    @Override
    public void authenticationComplete() {
        loggedIn = true;
        channel.authenticationComplete();
    }

    /** The library asks once, when the dump begins. */
    @Override
    public ByteArrayInputStream getInputStream() {
        InputStream in = channel.getInputStream();
        return new Packets(isSSL() ? new BufferedSocketInputStream(in) : in);
    }

    /** Tells the library that no event is split, and joins the packets of one that is while it is being read. */
    static final class Packets extends ByteArrayInputStream {
        private static final int MAX_PAYLOAD = 0xffffff;

        private final InputStream event = new EventBytes();
        private int left;
        private boolean continued;

        Packets(InputStream in) {
            super(in);
        }

        /** The library calls this only for the length of a packet. */
        @Override
        public int readInteger(int length) throws IOException {
            left = super.readInteger(length);
            continued = left == MAX_PAYLOAD;
            return Math.min(left, MAX_PAYLOAD - 1);
        }

        /** The inherited method allocates, and this one runs for the sequence number of each packet. */
        @Override
        public long skip(long count) throws IOException {
            read();
            return 1;
        }

        /** The rest of the payload, once the library has taken the status byte before it. */
        InputStream event() {
            left--;
            return event;
        }

        private final class EventBytes extends InputStream {
            private boolean hasMore() throws IOException {
                if (left == 0 && continued) {
                    readInteger(3);
                    Packets.this.read();
                }
                return left > 0;
            }

            @Override
            public int read() throws IOException {
                if (!hasMore()) {
                    return -1;
                }
                left--;
                return Packets.this.read();
            }

            @Override
            public int read(byte[] bytes, int offset, int length) throws IOException {
                if (!hasMore()) {
                    return -1;
                }
                int count = Packets.this.read(bytes, offset, Math.min(length, left));
                if (count < 0) {
                    throw new EOFException("the server closed the connection");
                }
                left -= count;
                return count;
            }
        }
    }
}
