package dev.sideduck.proxy.result;

import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.mysql.schema.ColumnType;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * The connection's settings that decide how values are shown.
 *
 * @param charset {@code character_set_results}; null for each column's own
 */
public record DisplaySettings(ZoneId zone, @Nullable ClientCharset charset) {
    /** The character set of names and messages. */
    public ClientCharset metadataCharset() {
        return charset == null ? ClientCharset.UTF8MB4 : charset;
    }

    /** A column whose own character set cannot be written exactly is sent, and declared, as utf8mb4. */
    ClientCharset charsetOf(@Nullable ColumnType type) {
        Collation own = collationOf(type);
        return charset != null || own == null
                ? metadataCharset()
                : ClientCharset.named(own.charset()).orElse(ClientCharset.UTF8MB4);
    }

    static @Nullable Collation collationOf(@Nullable ColumnType type) {
        if (type instanceof ColumnType.Text text) {
            return text.collation();
        }
        return type instanceof ColumnType.Labelled labelled ? labelled.collation() : null;
    }
}
