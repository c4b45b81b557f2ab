package dev.sideduck.replicator.source;

import com.mysql.cj.conf.HostInfo;
import com.mysql.cj.conf.PropertySet;
import com.mysql.cj.jdbc.ConnectionImpl;
import com.mysql.cj.log.Log;
import com.mysql.cj.protocol.ServerSession;
import com.mysql.cj.protocol.SocketConnection;
import com.mysql.cj.protocol.StandardSocketFactory;
import dev.sideduck.replicator.SetupException;
import java.io.Closeable;
import java.io.IOException;
import java.net.Socket;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.function.Supplier;
import javax.net.ssl.SSLSocket;

/** Puts a {@link SourceSocket} under a connection of Connector/J, which creates this class by its name. */
public final class DriverSocketFactory extends StandardSocketFactory {
    // The driver can pass nothing but text to its factory.
    private static final ThreadLocal<Supplier<SourceSocket>> SOCKETS = new ThreadLocal<>();

    static Connection connect(HostInfo host, Supplier<SourceSocket> sockets) throws SQLException {
        SOCKETS.set(sockets);
        try {
            return ConnectionImpl.getInstance(host);
        } catch (SQLException e) {
            if (e.getCause() instanceof SetupException setup) {
                throw setup;
            }
            throw e;
        } finally {
            SOCKETS.remove();
        }
    }

    @Override
    protected Socket createSocket(PropertySet properties) {
        return SOCKETS.get().get();
    }

    @Override
    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // The driver's signature.
    public <T extends Closeable> T performTlsHandshake(SocketConnection connection, ServerSession session, Log log)
            throws IOException {
        SSLSocket secure = ((SourceSocket) rawSocket).withTls();
        secure.startHandshake();
        sslSocket = secure;
        return (T) secure;
    }
}
