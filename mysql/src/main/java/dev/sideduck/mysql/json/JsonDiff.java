package dev.sideduck.mysql.json;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The operations of a partial JSON update, in the order of their numbers in the binlog. */
public enum JsonDiff {
    REPLACE,
    INSERT,
    REMOVE;

    /**
     * The document after the change, or null if the path does not fit it. All is in MySQL's own text, and only the
     * container that gains or loses a value is taken apart.
     */
    public byte @Nullable [] apply(byte[] document, String path, String value) {
        JsonPath whole = JsonPath.of(path);
        JsonPath target = this == REPLACE || whole.steps().isEmpty() ? whole : whole.parent();
        int start = new JsonScan(target).find(document);
        if (start == JsonScan.NOT_FOUND || (this != REPLACE && whole.steps().isEmpty())) {
            return null;
        }
        int end = JsonScan.end(document, start);
        String replacement = value;
        if (this != REPLACE) {
            Json container = JsonText.read(new String(document, start, end - start, StandardCharsets.UTF_8));
            JsonPath last = new JsonPath(List.of(whole.last()));
            Json changed = this == INSERT
                    ? JsonEdits.insert(container, last, new Json.Literal(value))
                    : JsonEdits.remove(container, last);
            if (changed == null) {
                return null;
            }
            replacement = JsonText.write(changed);
        }
        byte[] middle = replacement.getBytes(StandardCharsets.UTF_8);
        return ByteBuffer.allocate(document.length - (end - start) + middle.length)
                .put(document, 0, start)
                .put(middle)
                .put(document, end, document.length - end)
                .array();
    }
}
