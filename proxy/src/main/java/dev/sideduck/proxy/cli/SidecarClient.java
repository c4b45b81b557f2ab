package dev.sideduck.proxy.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sideduck.protocol.http.Credentials;
import dev.sideduck.protocol.http.JsonStreams;
import dev.sideduck.proxy.auth.User;
import dev.sideduck.proxy.config.Config;
import dev.sideduck.proxy.config.Layers;
import dev.sideduck.proxy.config.Listeners;
import dev.sideduck.replicator.SetupException;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;
import java.time.Duration;
import java.util.Comparator;
import javax.net.ssl.HttpsURLConnection;
import org.jspecify.annotations.Nullable;

/** Calls the sidecar that runs with the same settings, as their first administrator. */
final class SidecarClient {
    static final ObjectMapper JSON = new ObjectMapper();
    private static final int CONNECT_MILLIS = 5000;
    private static final int LONGEST_PROBLEM = 64 << 10;
    private static final Duration ANSWER_TIMEOUT = Duration.ofMinutes(2);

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

    String get(String path) throws IOException {
        return text(open(path, null, ANSWER_TIMEOUT));
    }

    JsonNode post(String path, Object body) throws IOException {
        return JSON.readTree(text(open(path, body, ANSWER_TIMEOUT)));
    }

    private static String text(InputStream body) throws IOException {
        try (body) {
            return new String(body.readAllBytes(), UTF_8);
        }
    }

    /**
     * The body of a successful answer to a GET, or to a POST of {@code body} as JSON. The exception's message is fit to
     * print. A request that the sidecar turns down for what it asks gives a {@link SetupException}.
     *
     * @param silence how long the sidecar may send nothing; zero for no limit
     */
    InputStream open(String path, @Nullable Object body, Duration silence) throws IOException {
        HttpURLConnection call = connection(path);
        call.setReadTimeout(Math.toIntExact(silence.toMillis()));
        int status;
        try {
            if (body != null) {
                call.setDoOutput(true);
                call.setRequestProperty("Content-Type", JsonStreams.MEDIA_TYPE);
                JSON.writeValue(call.getOutputStream(), body);
            }
            status = call.getResponseCode();
        } catch (IOException e) {
            throw new IOException(
                    "No sidecar answers at " + address + " (" + e.getMessage()
                            + "). Start one with 'sideduck run', or give the flags that it runs with.",
                    e);
        }
        if (status == HttpURLConnection.HTTP_OK) {
            return call.getInputStream();
        }
        String detail = problemDetail(call);
        if (status == HttpURLConnection.HTTP_BAD_REQUEST || status == HttpURLConnection.HTTP_CONFLICT) {
            throw new SetupException(detail);
        }
        throw new IOException(address + " answered " + status + " to the user '" + credentials + "'. " + detail);
    }

    /** What a failed answer says is wrong; empty if it is not a sidecar's. */
    static String problemDetail(HttpURLConnection call) {
        try (InputStream problem = call.getErrorStream()) {
            return problem == null
                    ? ""
                    : JSON.readTree(problem.readNBytes(LONGEST_PROBLEM))
                            .path("detail")
                            .asText();
        } catch (IOException notJson) {
            return "";
        }
    }

    private HttpURLConnection connection(String path) throws IOException {
        HttpURLConnection call =
                (HttpURLConnection) URI.create(address + path).toURL().openConnection(Proxy.NO_PROXY);
        if (call instanceof HttpsURLConnection secure && listeners.certificate() != null) {
            secure.setSSLSocketFactory(
                    Certificates.clientContext(listeners.certificate()).getSocketFactory());
            // Only the sidecar's own certificate is trusted, whatever names it has.
            secure.setHostnameVerifier((name, session) -> true);
        }
        call.setInstanceFollowRedirects(false);
        call.setConnectTimeout(CONNECT_MILLIS);
        call.setRequestProperty("Accept", "*/*");
        call.setRequestProperty("Authorization", credentials.header());
        return call;
    }
}
