package dev.sideduck.proxy.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sideduck.protocol.http.Credentials;
import dev.sideduck.proxy.auth.User;
import dev.sideduck.proxy.auth.Users;
import dev.sideduck.proxy.config.Listeners;
import dev.sideduck.proxy.config.SeedLocation;
import dev.sideduck.proxy.http.BackupEndpoint;
import dev.sideduck.replicator.backup.BackupException;
import dev.sideduck.replicator.backup.Seed;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLDecoder;
import java.net.UnknownHostException;
import java.util.Optional;
import javax.net.ssl.HttpsURLConnection;
import org.jspecify.annotations.Nullable;

/** Downloads a backup. The sidecar's own log-in goes only to a peer's address, and no log-in follows a redirect. */
record WebSeed(SeedLocation.Web location, Users users, Listeners.@Nullable Certificate certificate) implements Seed {
    private static final int CONNECT_MILLIS = 5000;
    // A peer shows life every second while it makes the backup.
    private static final int SILENCE_MILLIS = 30_000;
    private static final int MOST_REDIRECTS = 5;

    @Override
    public String name() {
        return location.toString();
    }

    @Override
    public InputStream open() throws IOException {
        URL url = location.url();
        if (url.getPath().matches("/?")) {
            url = resolve(url, BackupEndpoint.PATH);
        }
        Credentials credentials = credentials(url).orElse(null);
        for (int redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
            HttpURLConnection call = call(url, redirects == 0 ? credentials : null);
            int status = call.getResponseCode();
            String next = call.getHeaderField("Location");
            if (status == HttpURLConnection.HTTP_OK) {
                return call.getInputStream();
            } else if (status / 100 != 3 || next == null) {
                throw new BackupException(("it answered " + status + (redirects == 0 ? "" : " after a redirect") + ". "
                                + SidecarClient.problemDetail(call))
                        .strip());
            }
            call.disconnect();
            url = resolve(url, next);
        }
        throw new BackupException("it redirects more than " + MOST_REDIRECTS + " times");
    }

    private Optional<Credentials> credentials(URL url) {
        String given = location.url().getUserInfo();
        if (given != null) {
            String[] parts = given.split(":", 2);
            return Optional.of(new Credentials(decode(parts[0]), parts.length == 2 ? decode(parts[1]) : ""));
        }
        return users.all().stream()
                .filter(User::administrator)
                .filter(user -> url.getPath().endsWith(BackupEndpoint.PATH))
                .findFirst()
                .map(user -> new Credentials(user.name(), user.password()));
    }

    private static String decode(String text) {
        return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
    }

    private static URL resolve(URL base, String reference) throws IOException {
        try {
            URI target = base.toURI().resolve(new URI(reference));
            if ("https".equalsIgnoreCase(target.getScheme())
                    || base.getProtocol().equalsIgnoreCase(target.getScheme())) {
                return target.toURL();
            }
        } catch (URISyntaxException | IOException e) {
            // Refused below, without the address, which may hold a secret.
        }
        throw new BackupException("it redirects to an address that is malformed, or less secure");
    }

    private HttpURLConnection call(URL url, @Nullable Credentials credentials) throws IOException {
        HttpURLConnection call = (HttpURLConnection) url.openConnection(Proxy.NO_PROXY);
        if (call instanceof HttpsURLConnection secure && certificate != null) {
            Certificates.trustPeers(secure, certificate);
        }
        call.setInstanceFollowRedirects(false);
        call.setConnectTimeout(CONNECT_MILLIS);
        call.setReadTimeout(SILENCE_MILLIS);
        call.setRequestProperty("Accept", "*/*");
        if (credentials != null) {
            call.setRequestProperty("Authorization", credentials.header());
        }
        try {
            call.getResponseCode();
            return call;
        } catch (UnknownHostException e) {
            throw new BackupException("the name " + url.getHost() + " is not known", e);
        } catch (IOException e) {
            throw new BackupException("it does not answer (" + e.getMessage() + ")", e);
        }
    }
}
