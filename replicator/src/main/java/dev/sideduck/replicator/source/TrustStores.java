package dev.sideduck.replicator.source;

import dev.sideduck.replicator.SetupException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLConnection;
import java.net.URLStreamHandler;
import java.net.spi.URLStreamHandlerProvider;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.Base64;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Hands a PEM file to Connector/J, which takes only the URL of a key store. The URL holds the store itself, so no file
 * is written.
 */
public final class TrustStores extends URLStreamHandlerProvider {
    private static final String SCHEME = "sideduck-trust";
    private static final String TYPE = "JKS";

    static Map<String, String> driverProperties(Path pem) {
        try (InputStream in = Files.newInputStream(pem)) {
            KeyStore store = KeyStore.getInstance(TYPE);
            store.load(null, null);
            for (Certificate certificate :
                    CertificateFactory.getInstance("X.509").generateCertificates(in)) {
                store.setCertificateEntry("ca" + store.size(), certificate);
            }
            if (store.size() == 0) {
                throw new CertificateException("it holds no certificate");
            }
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            store.store(bytes, new char[0]);
            return Map.of(
                    "trustCertificateKeyStoreType",
                    TYPE,
                    "trustCertificateKeyStoreUrl",
                    SCHEME + ":" + Base64.getUrlEncoder().encodeToString(bytes.toByteArray()));
        } catch (IOException | GeneralSecurityException e) {
            throw new SetupException(
                    "Cannot read the certificate authority " + pem + " (" + e + "). Give a readable PEM file.", e);
        }
    }

    @Override
    public @Nullable URLStreamHandler createURLStreamHandler(String protocol) {
        return protocol.equals(SCHEME) ? new Handler() : null;
    }

    private static final class Handler extends URLStreamHandler {
        @Override
        protected URLConnection openConnection(URL location) {
            return new URLConnection(location) {
                @Override
                public void connect() {}

                @Override
                public InputStream getInputStream() {
                    return new ByteArrayInputStream(Base64.getUrlDecoder().decode(location.getPath()));
                }
            };
        }
    }
}
