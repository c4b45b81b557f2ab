package dev.sideduck.proxy.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.spec.InvalidKeySpecException;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Arrays;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a PEM key. Java knows only PKCS#8, while MySQL and cert-manager write the older RSA and EC forms. */
final class PrivateKeys {
    private static final Pattern PEM =
            Pattern.compile("-----BEGIN (RSA |EC )?PRIVATE KEY-----([A-Za-z0-9+/=\\s]++)-----END");

    private static final byte[] VERSION_ZERO = {0x02, 0x01, 0x00};

    private PrivateKeys() {}

    /** The key in the file, which must be the twin of {@code owner}. */
    static PrivateKey read(Path file, PublicKey owner) throws IOException, GeneralSecurityException {
        Matcher pem = PEM.matcher(Files.readString(file, ISO_8859_1));
        if (!pem.find()) {
            throw new KeyException(file + " holds no unencrypted PEM private key");
        }
        byte[] key = Base64.getMimeDecoder().decode(pem.group(2));
        byte[] pkcs8 = pem.group(1) == null
                ? key
                : Der.sequence(VERSION_ZERO, algorithmOf(owner), Der.element(Der.OCTET_STRING, key));
        KeyException mismatch = new KeyException(file + " is not the key of the first certificate");
        try {
            PrivateKey parsed =
                    KeyFactory.getInstance(owner.getAlgorithm()).generatePrivate(new PKCS8EncodedKeySpec(pkcs8));
            if (!areTwins(parsed, owner)) {
                throw mismatch;
            }
            return parsed;
        } catch (InvalidKeySpecException e) {
            throw mismatch;
        }
    }

    private static boolean areTwins(PrivateKey key, PublicKey owner) throws GeneralSecurityException {
        Signature signature = Signature.getInstance(
                switch (owner.getAlgorithm()) {
                    case "EC" -> "SHA256withECDSA";
                    case "EdDSA" -> "EdDSA";
                    default -> "SHA256withRSA";
                });
        signature.initSign(key);
        byte[] signed = signature.sign();
        signature.initVerify(owner);
        return signature.verify(signed);
    }

    /** The first element of an encoded public key. */
    private static byte[] algorithmOf(PublicKey key) {
        byte[] encoded = key.getEncoded();
        int start = 2 + (encoded[1] < 0 ? encoded[1] & 0x7F : 0);
        return Arrays.copyOfRange(encoded, start, start + 2 + encoded[start + 1]);
    }
}
