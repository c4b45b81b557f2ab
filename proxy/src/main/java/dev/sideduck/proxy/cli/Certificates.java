package dev.sideduck.proxy.cli;

import dev.sideduck.proxy.config.Listeners;
import dev.sideduck.replicator.SetupException;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.TrustManagerFactory;

/** TLS from the one certificate setting. */
final class Certificates {
    private Certificates() {}

    static SslContext serverContext(Listeners.Certificate files) {
        try {
            return SslContextBuilder.forServer(
                            files.chain().toFile(), files.key().toFile())
                    .build();
        } catch (IllegalArgumentException | SSLException e) {
            throw new SetupException(
                    "TLS cannot be set up: " + e.getMessage() + ". Both files must be PEM, and the key unencrypted"
                            + " PKCS#8; convert one with: openssl pkcs8 -topk8 -nocrypt -in old.key -out new.key",
                    e);
        }
    }

    /** Trusts the sidecar's own certificate and nothing else. */
    static SSLContext clientContext(Listeners.Certificate files) {
        try (InputStream pem = Files.newInputStream(files.chain())) {
            Certificate own = CertificateFactory.getInstance("X.509").generateCertificate(pem);
            KeyStore trusted = KeyStore.getInstance(KeyStore.getDefaultType());
            trusted.load(null, null);
            trusted.setCertificateEntry("sideduck", own);
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(trusted);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, trust.getTrustManagers(), null);
            return context;
        } catch (IOException | GeneralSecurityException e) {
            throw new SetupException(files.chain() + " is not a PEM certificate: " + e.getMessage(), e);
        }
    }
}
