package dev.sideduck.proxy.cli;

import dev.sideduck.proxy.config.Listeners;
import dev.sideduck.replicator.SetupException;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSession;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;

/** TLS from the one certificate setting. */
final class Certificates {
    private Certificates() {}

    static SslContext serverContext(Listeners.Certificate files) {
        try {
            List<X509Certificate> chain = chain(files.chain());
            return SslContextBuilder.forServer(
                            PrivateKeys.read(files.key(), chain.get(0).getPublicKey()), chain)
                    .build();
        } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
            throw unusable(e);
        }
    }

    /** Trusts the sidecar's own certificate and nothing else. */
    static SSLContext clientContext(Listeners.Certificate files) {
        try {
            return trusting(chain(files.chain()).subList(0, 1));
        } catch (IOException | GeneralSecurityException e) {
            throw unusable(e);
        }
    }

    /** Trusts the sidecar's own certificate under any name, and its authorities and the JVM's for the right name. */
    static void trustPeers(HttpsURLConnection call, Listeners.Certificate files) {
        try {
            List<X509Certificate> trusted = new ArrayList<>(chain(files.chain()));
            TrustManagerFactory jvm = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            jvm.init((KeyStore) null);
            trusted.addAll(List.of(((X509TrustManager) jvm.getTrustManagers()[0]).getAcceptedIssuers()));
            call.setSSLSocketFactory(trusting(trusted).getSocketFactory());
            call.setHostnameVerifier((otherName, session) -> presents(session, trusted.get(0)));
        } catch (IOException | GeneralSecurityException e) {
            throw unusable(e);
        }
    }

    private static boolean presents(SSLSession session, X509Certificate certificate) {
        try {
            return session.getPeerCertificates()[0].equals(certificate);
        } catch (SSLPeerUnverifiedException e) {
            return false;
        }
    }

    private static SSLContext trusting(List<X509Certificate> certificates)
            throws IOException, GeneralSecurityException {
        KeyStore trusted = KeyStore.getInstance(KeyStore.getDefaultType());
        trusted.load(null, null);
        for (X509Certificate certificate : certificates) {
            trusted.setCertificateEntry("trusted" + trusted.size(), certificate);
        }
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(trusted);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, trust.getTrustManagers(), null);
        return context;
    }

    private static List<X509Certificate> chain(Path file) throws IOException, CertificateException {
        String wrong = file + " must hold PEM certificates and nothing else";
        List<X509Certificate> chain;
        try (InputStream pem = Files.newInputStream(file)) {
            chain = CertificateFactory.getInstance("X.509").generateCertificates(pem).stream()
                    .map(X509Certificate.class::cast)
                    .toList();
        } catch (CertificateException e) {
            throw new CertificateException(wrong, e);
        }
        if (chain.isEmpty()) {
            throw new CertificateException(wrong);
        }
        return chain;
    }

    private static SetupException unusable(Exception cause) {
        return new SetupException(
                "TLS cannot be set up: " + cause.getMessage() + ". Check tls_cert and tls_key.", cause);
    }
}
