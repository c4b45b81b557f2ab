package dev.sideduck.proxy.query.execution;

import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The bytes in which a cached result was last sent. Safe for use by many threads. */
public final class Rendering {
    private static final int BYTES_PER_ARRAY = 24;

    private final long mostBytes;
    private final int rows;
    private volatile @Nullable Rendered last;

    private record Rendered(Object style, List<byte[]> parts) {}

    public Rendering(long mostBytes, int rows) {
        this.mostBytes = mostBytes;
        this.rows = rows;
    }

    public int rows() {
        return rows;
    }

    /** {@code style} is all that the bytes depend on besides the result. */
    public List<byte[]> get(Object style, Supplier<List<byte[]>> render) {
        Rendered known = last;
        if (known != null && known.style().equals(style)) {
            return known.parts();
        }
        List<byte[]> parts = render.get();
        if (parts.stream().mapToLong(part -> part.length + BYTES_PER_ARRAY).sum() <= mostBytes) {
            last = new Rendered(style, parts);
        }
        return parts;
    }
}
