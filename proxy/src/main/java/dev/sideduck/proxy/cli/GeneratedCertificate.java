package dev.sideduck.proxy.cli;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.SecureRandom;
import java.security.Signature;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.HexFormat;
import javax.security.auth.x500.X500Principal;

/**
 * A self-signed <a href="https://www.rfc-editor.org/rfc/rfc5280#section-4.1">certificate</a>, for clients that insist on
 * TLS. Its key lives in memory only. Java has no public way to write one, and the libraries that do take megabytes.
 */
final class GeneratedCertificate {
    private static final byte[] VERSION_3 = HexFormat.of().parseHex("a003020102");
    private static final byte[] ECDSA_WITH_SHA256 = HexFormat.of().parseHex("300a06082a8648ce3d040302");
    private static final int KEY_BITS = 256;
    private static final int SERIAL_BITS = 127;

    private GeneratedCertificate() {}

    static SslContext serverContext() {
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
            generator.initialize(KEY_BITS);
            KeyPair keys = generator.generateKeyPair();
            return SslContextBuilder.forServer(keys.getPrivate(), signed(keys)).build();
        } catch (GeneralSecurityException | IOException e) {
            throw new IllegalStateException("This Java cannot make a certificate; set tls_cert and tls_key", e);
        }
    }

    private static X509Certificate signed(KeyPair keys) throws GeneralSecurityException {
        byte[] name = new X500Principal("CN=Sideduck generated certificate").getEncoded();
        byte[] content = Der.sequence(
                VERSION_3,
                Der.element(Der.INTEGER, new BigInteger(SERIAL_BITS, new SecureRandom()).toByteArray()),
                ECDSA_WITH_SHA256,
                name,
                Der.sequence(
                        Der.element(Der.UTC_TIME, "200101000000Z".getBytes(US_ASCII)),
                        Der.element(Der.GENERALIZED_TIME, "99991231235959Z".getBytes(US_ASCII))),
                name,
                keys.getPublic().getEncoded());
        Signature signature = Signature.getInstance("SHA256withECDSA");
        signature.initSign(keys.getPrivate());
        signature.update(content);
        byte[] noUnusedBits = {0};
        byte[] certificate =
                Der.sequence(content, ECDSA_WITH_SHA256, Der.element(Der.BIT_STRING, noUnusedBits, signature.sign()));
        return (X509Certificate)
                CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(certificate));
    }
}
