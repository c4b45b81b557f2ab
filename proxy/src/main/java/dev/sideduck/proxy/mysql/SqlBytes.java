package dev.sideduck.proxy.mysql;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.syntax.Token;
import dev.sideduck.proxy.engine.ClientSession;
import dev.sideduck.proxy.result.ClientCharset;
import dev.sideduck.proxy.session.Preferences;
import dev.sideduck.proxy.sql.Settings;
import dev.sideduck.proxy.sql.parse.Statement;
import dev.sideduck.proxy.statement.ParsedStatement;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Makes text of the bytes of a statement. */
final class SqlBytes {
    private static final int LONGEST_START = 1024;
    private static final Pattern WRITE =
            Pattern.compile("(?is)\\s*+(?:/\\*[^!M][^*]*+\\*/\\s*+)?(INSERT|REPLACE|UPDATE|DELETE)\\s");

    private SqlBytes() {}

    static ParsedStatement parse(byte[] bytes, ClientSession session) {
        try {
            return session.parse(decode(bytes, session.state().preferences()));
        } catch (QueryException unreadable) {
            return ParsedStatement.refused(unreadable, session.state().settings());
        }
    }

    /** Some drivers put binary values between quotes as they are. Those become hex literals, so that no byte is lost. */
    private static String decode(byte[] bytes, Preferences preferences) {
        ClientCharset charset = preferences.clientCharset();
        Settings settings = preferences.settings();
        String sql = charset.decode(bytes);
        if (!charset.isExact(sql, bytes)) {
            byte[] rewritten = withHexLiterals(bytes, charset, settings);
            sql = charset.decode(rewritten);
            if (!charset.isExact(sql, rewritten)) {
                throw new QueryException(
                        ErrorCode.INVALID_CHARACTERS,
                        "The statement is not valid " + charset.sqlName() + "; set the client's character set");
            }
        }
        return sql;
    }

    /** The first word alone of a plain write, whose tokens would take far more memory than its text; else null. */
    static @Nullable String verbOfWrite(byte[] bytes) {
        Matcher write =
                WRITE.matcher(new String(bytes, 0, Math.min(bytes.length, LONGEST_START), StandardCharsets.ISO_8859_1));
        return write.lookingAt() ? write.group(1) : null;
    }

    private static byte[] withHexLiterals(byte[] bytes, ClientCharset charset, Settings settings) {
        String raw = new String(bytes, StandardCharsets.ISO_8859_1);
        StringBuilder rewritten = new StringBuilder();
        int copied = 0;
        boolean binary = false;
        for (Token token : Statement.of(raw, settings).tokens().list()) {
            if (token.type() == Token.Type.STRING) {
                byte[] value = token.text().getBytes(StandardCharsets.ISO_8859_1);
                if (binary || !charset.isExact(charset.decode(value), value)) {
                    rewritten.append(raw, copied, token.start()).append(binary ? " x'" : " _binary x'");
                    HexFormat.of().formatHex(rewritten, value).append('\'');
                    copied = token.end();
                }
            }
            binary = token.is("_binary");
        }
        return rewritten.append(raw, copied, raw.length()).toString().getBytes(StandardCharsets.ISO_8859_1);
    }
}
