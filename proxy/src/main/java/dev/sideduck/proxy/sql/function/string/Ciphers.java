package dev.sideduck.proxy.sql.function.string;

import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.BIGINT;
import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.BOOLEAN;
import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.VARCHAR;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.proxy.sql.expr.Arguments;
import dev.sideduck.proxy.sql.expr.ByteTexts;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.JavaFunction;
import dev.sideduck.proxy.sql.expr.Sql;
import dev.sideduck.proxy.sql.expr.Strings;
import dev.sideduck.proxy.sql.expr.Types;
import dev.sideduck.proxy.sql.function.Call;
import dev.sideduck.proxy.sql.function.Family;
import dev.sideduck.proxy.sql.function.SqlFunction;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;
import javax.crypto.Cipher;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/** Reading and making what applications store encrypted or compressed. */
public final class Ciphers {
    private static final int BLOCK = 16;
    private static final int LENGTH_BYTES = 4;
    private static final int LONGEST_UNCOMPRESSED = 1 << 20;
    private static final Pattern MODE = Pattern.compile("aes-(128|192|256)-(ecb|cbc)");

    private static final JavaFunction AES =
            JavaFunction.of("aes", VARCHAR, List.of(VARCHAR, BOOLEAN, VARCHAR, VARCHAR, BIGINT, BOOLEAN), in -> {
                byte[] input = ByteTexts.read(in);
                boolean encrypts = in.bool(5);
                if (!encrypts && (input.length == 0 || input.length % BLOCK != 0)) {
                    return null;
                }
                try {
                    byte[] output =
                            in.parsed(2, Cipher.class, key -> cipher(in)).doFinal(encrypts ? padded(input) : input);
                    int length = encrypts ? output.length : unpaddedLength(output);
                    return length < 0 ? null : ByteTexts.toHex(Arrays.copyOf(output, length));
                } catch (GeneralSecurityException e) {
                    throw new IllegalStateException(e);
                }
            });

    private static final JavaFunction UNCOMPRESS =
            JavaFunction.of("uncompress", VARCHAR, List.of(VARCHAR, BOOLEAN), in -> uncompressed(ByteTexts.read(in)));

    private static final JavaFunction UNCOMPRESSED_LENGTH = JavaFunction.of(
            "uncompressed_length", BIGINT, List.of(VARCHAR, BOOLEAN), in -> declaredLength(ByteTexts.read(in)));

    public static final Family FAMILY = new Family(
            "Encryption and compression",
            List.of(
                    SqlFunction.of("AES_ENCRYPT, AES_DECRYPT", 2, 3, Ciphers::aes)
                            .unreserved()
                            .limitedBy(
                                    "With the source's `block_encryption_mode`, if that is ECB or CBC. An initialization vector is a constant."),
                    SqlFunction.of(
                                    "UNCOMPRESS",
                                    1,
                                    1,
                                    call -> Encodings.binary(
                                            Sql.call("unhex", UNCOMPRESS.call(ByteTexts.arguments(call.string(0)))),
                                            1 << 24))
                            .unreserved()
                            .limitedBy("Up to 1 MiB."),
                    SqlFunction.of(
                            "UNCOMPRESSED_LENGTH",
                            1,
                            1,
                            call -> Expr.of(
                                    UNCOMPRESSED_LENGTH.call(ByteTexts.arguments(
                                            call.onMySqlOnly().string(0))),
                                    Types.bigint(10),
                                    true))),
            List.of(AES, UNCOMPRESS, UNCOMPRESSED_LENGTH));

    private Ciphers() {}

    private static Expr aes(Call call) {
        Matcher mode = MODE.matcher(call.settings().blockEncryptionMode());
        boolean known = mode.matches();
        Expr vector = call.size() > 2 ? Strings.toBytes(call.string(2)) : Expr.NULL;
        if (!known
                || (mode.group(2).equals("cbc")
                        && !(vector.constant() instanceof Value.Bytes bytes
                                && bytes.hex().length() >= 2 * BLOCK))) {
            throw call.refusal("under " + call.settings().blockEncryptionMode() + " with these arguments");
        }
        String sql = AES.call(
                ByteTexts.arguments(call.string(0)),
                Strings.hex(Strings.toBytes(call.string(1))),
                mode.group(2).equals("cbc") ? Strings.hex(vector) : "''",
                Integer.parseInt(mode.group(1)),
                call.name().equals("AES_ENCRYPT"));
        return Encodings.binary(
                Sql.call("unhex", sql), Strings.toBytes(call.string(0)).length() + BLOCK);
    }

    /** A key of any length is folded onto itself. */
    @SuppressWarnings("InsecureCryptoUsage") // The mode is the one that the data was written with.
    private static Cipher cipher(Arguments in) {
        byte[] written = ByteTexts.fromHex(in.bytes(2));
        byte[] vector = ByteTexts.fromHex(in.bytes(3));
        byte[] key = new byte[(int) in.integer(4) / Byte.SIZE];
        for (int i = 0; i < written.length; i++) {
            key[i % key.length] ^= written[i];
        }
        try {
            Cipher cipher = Cipher.getInstance(vector.length == 0 ? "AES/ECB/NoPadding" : "AES/CBC/NoPadding");
            cipher.init(
                    in.bool(5) ? Cipher.ENCRYPT_MODE : Cipher.DECRYPT_MODE,
                    new SecretKeySpec(key, "AES"),
                    vector.length == 0 ? null : new IvParameterSpec(vector, 0, BLOCK));
            return cipher;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Padding is done here, as Java's throws for each row that has another key, and then needs setting up again. */
    private static byte[] padded(byte[] plain) {
        byte[] padded = Arrays.copyOf(plain, (plain.length / BLOCK + 1) * BLOCK);
        Arrays.fill(padded, plain.length, padded.length, (byte) (padded.length - plain.length));
        return padded;
    }

    private static int unpaddedLength(byte[] padded) {
        int count = padded[padded.length - 1];
        boolean valid = count > 0 && count <= BLOCK;
        for (int i = 1; valid && i <= count; i++) {
            valid = padded[padded.length - i] == count;
        }
        return valid ? padded.length - count : -1;
    }

    private static int declaredLength(byte[] packed) {
        return packed.length <= LENGTH_BYTES
                ? 0
                : ByteBuffer.wrap(packed).order(ByteOrder.LITTLE_ENDIAN).getInt() & 0x3FFFFFFF;
    }

    private static byte @Nullable [] uncompressed(byte[] packed) {
        if (packed.length <= LENGTH_BYTES) {
            return packed.length == 0 ? packed : null;
        }
        Inflater inflater = new Inflater();
        try {
            inflater.setInput(packed, LENGTH_BYTES, packed.length - LENGTH_BYTES);
            byte[] plain = new byte[Math.min(declaredLength(packed), LONGEST_UNCOMPRESSED) + 1];
            int length = inflater.inflate(plain);
            if (length > LONGEST_UNCOMPRESSED) {
                throw QueryException.notSupported("UNCOMPRESS to more than 1 MiB");
            }
            return inflater.finished() && length <= declaredLength(packed)
                    ? ByteTexts.toHex(Arrays.copyOf(plain, length))
                    : null;
        } catch (DataFormatException notCompressed) {
            return null;
        } finally {
            inflater.end();
        }
    }
}
