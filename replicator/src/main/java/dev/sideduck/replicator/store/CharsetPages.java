package dev.sideduck.replicator.store;

import dev.sideduck.replicator.tables.Pending;
import dev.sideduck.replicator.types.Charsets;
import dev.sideduck.replicator.types.UndecodableException;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Remembers what the source says about legacy character sets, so that pending changes can be decoded while it is down. */
public final class CharsetPages implements Charsets.Teacher {
    private final Charsets.Teacher source;
    private final Map<String, List<byte[]>> learnt = new ConcurrentHashMap<>();

    public CharsetPages(Charsets.Teacher source) {
        this.source = source;
    }

    /** Knows only the pages that were saved with the log, among which are all that its events need. */
    public static Charsets.Teacher savedWith(Pending pending) {
        return (charset, prefix) -> Optional.ofNullable(pending.charsetPages().get(name(charset, prefix)))
                .orElseThrow(() ->
                        new UndecodableException("its pending changes have text that only the source can convert"));
    }

    private static String name(String charset, byte[] prefix) {
        return charset + " " + HexFormat.of().formatHex(prefix);
    }

    @Override
    public List<byte[]> convertPage(String charset, byte[] prefix) {
        List<byte[]> page = source.convertPage(charset, prefix);
        learnt.put(name(charset, prefix), page);
        return page;
    }

    /** A live view, as copies learn pages on their own threads. */
    public Map<String, List<byte[]>> learnt() {
        return Collections.unmodifiableMap(learnt);
    }
}
