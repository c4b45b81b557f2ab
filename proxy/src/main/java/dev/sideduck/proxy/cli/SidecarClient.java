package dev.sideduck.proxy.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sideduck.protocol.http.Credentials;
import dev.sideduck.proxy.auth.User;
import dev.sideduck.proxy.config.Config;
import dev.sideduck.proxy.config.Layers;
import dev.sideduck.proxy.config.Listeners;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;
import java.util.Comparator;
import javax.net.ssl.HttpsURLConnection;

/** Calls the sidecar that runs with the same settings, as their first administrator. */
final class SidecarClient {
    static final ObjectMapper JSON = new ObjectMapper();
    private static final int CONNECT_MILLIS = 5000;
    private static final int ANSWER_MILLIS = 30_000;

    private final Listeners listeners;
    private final Credentials credentials;
    private final String address;

    SidecarClient(Layers settings) {
        listeners = Listeners.of(settings);
        User user = Config.users(settings).all().stream()
                .min(Comparator.comparing(account -> !account.administrator()))
                .orElseThrow();
        credentials = new Credentials(user.name(), user.password());
        InetAddress host = listeners.http().getAddress();
        address = (listeners.certificate() == null ? "http://" : "https://")
                + NetUtil.toSocketAddressString(new InetSocketAddress(
                        host.isAnyLocalAddress() ? InetAddress.getLoopbackAddress() : host,
                        listeners.http().getPort()));
    }

    /** The body of a successful answer. The exception's message is fit to print. */
    String get(String path) throws IOException {
        HttpURLConnection call =
                (HttpURLConnection) URI.create(address + path).toURL().openConnection(Proxy.NO_PROXY);
        if (call instanceof HttpsURLConnection secure && listeners.certificate() != null) {
            secure.setSSLSocketFactory(
                    Certificates.clientContext(listeners.certificate()).getSocketFactory());
            // Only the sidecar's own certificate is trusted, whatever names it has.
            secure.setHostnameVerifier((name, session) -> true);
        }
        call.setConnectTimeout(CONNECT_MILLIS);
        call.setReadTimeout(ANSWER_MILLIS);
        call.setRequestProperty("Authorization", credentials.header());
        int status;
        try {
            status = call.getResponseCode();
        } catch (IOException e) {
            throw new IOException(
                    "No sidecar answers at " + address + " (" + e.getMessage()
                            + "). Start one with 'sideduck run', or give the flags that it runs with.",
                    e);
        }
        try (InputStream body = status == HttpURLConnection.HTTP_OK ? call.getInputStream() : call.getErrorStream()) {
            String text = body == null ? "" : new String(body.readAllBytes(), UTF_8);
            if (status != HttpURLConnection.HTTP_OK) {
                JsonNode problem = JSON.readTree(text.startsWith("{") ? text : "{}");
                throw new IOException(address + " answered " + status + " to the user '" + credentials + "'. "
                        + problem.path("detail").asText());
            }
            return text;
        }
    }
}
