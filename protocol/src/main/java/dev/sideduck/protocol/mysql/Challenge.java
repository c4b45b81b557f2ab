package dev.sideduck.protocol.mysql;

import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Optional;

/**
 * A random nonce, from which a client proves that it knows a password without sending it.
 *
 * @see <a href="https://dev.mysql.com/doc/dev/mysql-server/latest/page_protocol_connection_phase_authentication_methods.html">Authentication methods</a>
 */
public final class Challenge {
    /** Tells a caching_sha2_password client that its proof sufficed. */
    public static final Message FAST_AUTH_SUCCESS = out -> out.writeByte(1).writeByte(3);

    private static final SecureRandom RANDOM = new SecureRandom();
    private static final int NONCE_BYTES = 20;

    /** The authentication plugins that are understood. */
    public enum Method {
        CACHING_SHA2("caching_sha2_password", "SHA-256"),
        NATIVE("mysql_native_password", "SHA-1");

        private final String plugin;
        private final String digest;

        Method(String plugin, String digest) {
            this.plugin = plugin;
            this.digest = digest;
        }

        public static Optional<Method> of(String plugin) {
            return Arrays.stream(values()).filter(m -> m.plugin.equals(plugin)).findFirst();
        }

        public String plugin() {
            return plugin;
        }
    }

    private final byte[] nonce = new byte[NONCE_BYTES];

    public Challenge() {
        RANDOM.nextBytes(nonce);
        for (int i = 0; i < nonce.length; i++) {
            // Some clients read the nonce as text.
            nonce[i] = (byte) ('%' + (nonce[i] & 0xFF) % ('~' - '%'));
        }
    }

    byte[] nonce() {
        return nonce;
    }

    /** Asks the client to answer with this method in place of the one that it chose. */
    public Message switchTo(Method method) {
        return out -> {
            out.writeByte(0xFE);
            Wire.writeTerminated(out, method.plugin);
            out.writeBytes(nonce).writeByte(0);
        };
    }

    public boolean accepts(Method method, byte[] proof, String password) {
        if (password.isEmpty()) {
            return isEmpty(proof);
        }
        byte[] once = hash(method, password.getBytes(StandardCharsets.UTF_8));
        byte[] twice = hash(method, once);
        byte[] expected = method == Method.NATIVE ? hash(method, nonce, twice) : hash(method, twice, nonce);
        for (int i = 0; i < expected.length; i++) {
            expected[i] ^= once[i];
        }
        return MessageDigest.isEqual(expected, proof);
    }

    /** Whether a proof says that the client has no password. */
    public static boolean isEmpty(byte[] proof) {
        return proof.length == 0 || (proof.length == 1 && proof[0] == 0);
    }

    private static byte[] hash(Method method, byte[]... parts) {
        try {
            MessageDigest digest = MessageDigest.getInstance(method.digest);
            for (byte[] part : parts) {
                digest.update(part);
            }
            return digest.digest();
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
