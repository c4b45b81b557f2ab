package dev.sideduck.proxy.config;

import dev.sideduck.proxy.auth.User;
import dev.sideduck.proxy.auth.Users;
import dev.sideduck.replicator.SetupException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Where Sideduck listens. The certificate, if any, serves both query ports. */
public record Listeners(
        InetSocketAddress mysql,
        InetSocketAddress http,
        InetSocketAddress metrics,
        @Nullable Certificate certificate) {

    /** PEM files. */
    public record Certificate(Path chain, Path key) {}

    public static Listeners of(Layers layers) {
        InetAddress address = address(layers.get(Key.BIND));
        Optional<Item> chain = layers.find(Key.TLS_CERT);
        Optional<Item> key = layers.find(Key.TLS_KEY);
        if (chain.isPresent() != key.isPresent()) {
            throw chain.or(() -> key).orElseThrow().mistake("TLS needs both tls_cert and tls_key");
        }
        return new Listeners(
                new InetSocketAddress(address, port(layers, Key.MYSQL_PORT)),
                new InetSocketAddress(address, port(layers, Key.HTTP_PORT)),
                new InetSocketAddress(address(layers.get(Key.METRICS_BIND)), port(layers, Key.METRICS_PORT)),
                chain.map(item -> new Certificate(
                                SourceUrl.readableFile(item), SourceUrl.readableFile(key.orElseThrow())))
                        .orElse(null));
    }

    private static int port(Layers layers, Key key) {
        return layers.get(key).integer(0, 65535);
    }

    private static InetAddress address(Item setting) {
        try {
            return InetAddress.getAllByName(setting.text())[0];
        } catch (UnknownHostException e) {
            throw setting.expected("an address of this machine without a port, such as 127.0.0.1 or 0.0.0.0");
        }
    }

    void requirePasswords(Users users) {
        for (User user : users.all()) {
            if (user.password().isEmpty() && !http.getAddress().isLoopbackAddress()) {
                throw new SetupException("The user '" + user + "' has no password, so Sideduck will not listen on "
                        + http.getAddress().getHostAddress() + ". Give it one, or bind to 127.0.0.1.");
            }
        }
    }
}
