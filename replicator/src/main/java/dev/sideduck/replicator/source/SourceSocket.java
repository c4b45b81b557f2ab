package dev.sideduck.replicator.source;

import dev.sideduck.replicator.SetupException;
import dev.sideduck.replicator.SourceConfig;
import dev.sideduck.replicator.SourceConfig.TlsMode;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The TCP socket under every connection to the source, so that both drivers verify and close in the same way. */
final class SourceSocket extends Socket {
    private static final Logger log = LoggerFactory.getLogger(SourceSocket.class);

    private final SourceConfig config;
    private final SSLContext tls;

    SourceSocket(SourceConfig config) {
        this.config = config;
        try {
            tls = SSLContext.getInstance("TLS");
            tls.init(null, trust(config), null);
        } catch (IOException | GeneralSecurityException e) {
            throw new SetupException(
                    "Cannot read the certificate authority " + config.certificateAuthority() + " (" + e
                            + "). Give a readable PEM file.",
                    e);
        }
    }

    /** Puts TLS on top. The caller starts the handshake. */
    SSLSocket withTls() throws IOException {
        SSLSocket socket = (SSLSocket) tls.getSocketFactory().createSocket(this, config.host(), getPort(), true);
        if (config.tlsMode() == TlsMode.VERIFY_IDENTITY) {
            SSLParameters parameters = socket.getSSLParameters();
            parameters.setEndpointIdentificationAlgorithm("HTTPS");
            socket.setSSLParameters(parameters);
        }
        return socket;
    }

    /** Java's TLS calls this while closing, and would then wait a whole read timeout for a silent peer to answer. */
    @Override
    public void shutdownOutput() {
        close();
    }

    /** Never blocks, and makes reads and writes on other threads fail. */
    @Override
    public synchronized void close() {
        try {
            super.close();
        } catch (IOException e) {
            log.debug("Closing a source connection failed", e);
        }
    }

    private static TrustManager[] trust(SourceConfig config) throws IOException, GeneralSecurityException {
        if (!config.tlsMode().verifies()) {
            return new TrustManager[] {new AnyCertificate()};
        }
        TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        factory.init(authorities(config.certificateAuthority()));
        return factory.getTrustManagers();
    }

    /** Null stands for the JVM's trust store. */
    private static @Nullable KeyStore authorities(@Nullable Path pem) throws IOException, GeneralSecurityException {
        if (pem == null) {
            return null;
        }
        KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
        store.load(null, null);
        try (InputStream in = Files.newInputStream(pem)) {
            for (Certificate certificate :
                    CertificateFactory.getInstance("X.509").generateCertificates(in)) {
                store.setCertificateEntry("ca" + store.size(), certificate);
            }
        }
        if (store.size() == 0) {
            throw new CertificateException("it holds no certificate");
        }
        return store;
    }

    /** MySQL's modes PREFERRED and REQUIRED encrypt without verifying. */
    private static final class AnyCertificate implements X509TrustManager {
        @Override
        public void checkClientTrusted(X509Certificate[] chain, String keyType) {}

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String keyType) {}

        @Override
        public X509Certificate[] getAcceptedIssuers() {
            return new X509Certificate[0];
        }
    }
}
