package dev.sideduck.proxy.mysql;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.SourceServer;
import dev.sideduck.protocol.mysql.Capability;
import dev.sideduck.protocol.mysql.Challenge;
import dev.sideduck.protocol.mysql.Greeting;
import dev.sideduck.protocol.mysql.Login;
import dev.sideduck.protocol.mysql.MalformedPacketException;
import dev.sideduck.protocol.mysql.Packet;
import dev.sideduck.protocol.mysql.ServerStatus;
import dev.sideduck.proxy.auth.User;
import dev.sideduck.proxy.auth.Users;
import dev.sideduck.proxy.result.ClientCharset;
import dev.sideduck.proxy.result.ColumnDefinitions;
import dev.sideduck.proxy.session.Globals;
import dev.sideduck.proxy.session.SessionState;
import io.netty.handler.ssl.SslContext;
import java.nio.charset.StandardCharsets;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The exchange that tells who a client is, when it connects and when it changes user. */
final class Handshake {
    private final ClientChannel link;
    private final int connectionId;
    private final Users users;
    private final Supplier<SslContext> tls;
    private Challenge challenge = new Challenge();

    /** The log-in whose proof was asked for again. */
    private @Nullable Login pending;

    record Accepted(SessionState.Client client, Login login) {}

    Handshake(ClientChannel link, int connectionId, Users users, Supplier<SslContext> tls) {
        this.link = link;
        this.connectionId = connectionId;
        this.users = users;
        this.tls = tls;
    }

    /** Drivers choose their SQL by the version, so it is the source's. */
    void greet(Globals globals) {
        SourceServer source = globals.source();
        int collation = ColumnDefinitions.collationId(ClientCharset.UTF8MB4, null, source);
        link.writer()
                .write(new Greeting(
                        globals.find("version").orElseThrow(),
                        connectionId,
                        challenge,
                        Capability.SERVED | Capability.SSL,
                        collation,
                        globals.find("autocommit").orElse("").equals("ON") ? ServerStatus.AUTOCOMMIT : 0));
    }

    /** Returns null until the client has proved who it is. Throws if it fails to. */
    @Nullable
    Accepted read(Packet packet) {
        Login login = pending;
        if (login != null) {
            pending = null;
            return check(login, methodOf(login), packet.payload());
        }
        if (Login.requestsTls(packet)) {
            if (link.tlsSession() != null) {
                throw new MalformedPacketException("the client asks for TLS a second time");
            }
            link.startTls(tls.get());
            return null;
        }
        login = packet.parse(Login::read);
        // A client that had its own plugin in mind may have sent no proof yet.
        boolean proofWithheld =
                Challenge.isEmpty(login.proof()) && !passwordOf(login).isEmpty();
        boolean understood = Challenge.Method.of(login.plugin()).isPresent();
        return understood && !proofWithheld ? check(login, methodOf(login), login.proof()) : askAgain(login);
    }

    /** Asks for a proof from a new nonce, so that an overheard one is of no use. */
    @Nullable
    Accepted askAgain(Login login) {
        if (!Capability.has(login.capabilities(), Capability.PLUGIN_AUTH)) {
            return check(login, Challenge.Method.NATIVE, login.proof());
        }
        pending = login;
        challenge = new Challenge();
        link.writer().write(challenge.switchTo(methodOf(login)));
        return null;
    }

    private static Challenge.Method methodOf(Login login) {
        return Challenge.Method.of(login.plugin()).orElse(Challenge.Method.CACHING_SHA2);
    }

    /** A user who does not exist is taken through the same steps as one who does. */
    private String passwordOf(Login login) {
        return users.find(nameOf(login)).map(User::password).orElse("unknown");
    }

    private static String nameOf(Login login) {
        return new String(login.user(), StandardCharsets.UTF_8);
    }

    private Accepted check(Login login, Challenge.Method method, byte[] proof) {
        boolean proved = challenge.accepts(method, proof, passwordOf(login));
        boolean hasPassword = !Challenge.isEmpty(proof);
        User user = users.find(nameOf(login))
                .filter(known -> proved)
                .orElseThrow(() -> new QueryException(
                        ErrorCode.ACCESS_DENIED,
                        "Access denied for user '%s'@'%s' (using password: %s)"
                                .formatted(nameOf(login), link.host(), hasPassword ? "YES" : "NO")));
        if (method == Challenge.Method.CACHING_SHA2 && hasPassword) {
            link.writer().write(Challenge.FAST_AUTH_SUCCESS);
        }
        return new Accepted(new SessionState.Client(connectionId, user, link.host(), link.tlsSession()), login);
    }
}
