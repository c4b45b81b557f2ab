package dev.sideduck.replicator.types;

import dev.sideduck.mysql.schema.SourceServer;
import dev.sideduck.replicator.bytes.ByteReader;
import dev.sideduck.replicator.bytes.ByteSink;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Converts MySQL's character sets to UTF-8. Java's tables differ from MySQL's in details (latin1, sjis, big5, gb18030),
 * so all but the Unicode ones are learnt from the source, 256 characters at a time.
 */
public final class Charsets {
    private final Teacher teacher;
    private final SourceServer server;
    private final Map<String, Transcoder> transcoders = new ConcurrentHashMap<>();

    /** Appends {@code length} bytes of text as UTF-8. */
    interface Transcoder {
        void toUtf8(ByteReader in, int length, ByteSink out);
    }

    /** The source's own conversion. */
    public interface Teacher {
        /** The UTF-8 for {@code prefix} followed by each of the 256 byte values. */
        List<byte[]> convertPage(String charset, byte[] prefix);
    }

    public Charsets(Teacher teacher, SourceServer server) {
        this.teacher = teacher;
        this.server = server;
    }

    /** The server whose text this reproduces. */
    SourceServer server() {
        return server;
    }

    /** Appends all the text that is left in the reader. */
    public void toUtf8(String charset, ByteReader in, ByteSink out) {
        transcoder(charset).toUtf8(in, in.remaining(), out);
    }

    Transcoder transcoder(String charset) {
        return transcoders.computeIfAbsent(charset, name -> switch (name) {
            case "utf8mb4", "utf8mb3", "binary" -> (in, length, out) -> out.put(in, length);
            case "ucs2", "utf16" -> unicode("UTF-16BE");
            case "utf16le" -> unicode("UTF-16LE");
            case "utf32" -> Charsets::utf32;
            default -> new LearntCharset(name, teacher);
        });
    }

    private static Transcoder unicode(String javaName) {
        Charset charset = Charset.forName(javaName);
        return (in, length, out) -> {
            try {
                out.put(charset.newDecoder()
                        .decode(ByteBuffer.wrap(in.array(), in.skip(length), length))
                        .toString());
            } catch (CharacterCodingException e) {
                throw new UndecodableException("a text value is not valid Unicode", e);
            }
        };
    }

    // Java's UTF-32 decoder would drop a leading U+FEFF.
    private static void utf32(ByteReader in, int length, ByteSink out) {
        for (int i = 0; i < length; i += Integer.BYTES) {
            int codePoint = (int) in.bigEndian(Integer.BYTES);
            if (!Character.isValidCodePoint(codePoint) || Character.getType(codePoint) == Character.SURROGATE) {
                throw new UndecodableException("a text value is not valid Unicode");
            }
            out.put(Character.toString(codePoint));
        }
    }
}
