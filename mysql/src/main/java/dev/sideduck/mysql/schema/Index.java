package dev.sideduck.mysql.schema;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** An index of a source table. The copy has no indexes; they identify rows and are shown to clients. */
public record Index(String name, Kind kind, List<Part> parts) {
    public boolean isUnique() {
        return kind == Kind.PRIMARY || kind == Kind.UNIQUE;
    }

    /** What the index enforces or serves. */
    public enum Kind {
        PRIMARY,
        UNIQUE,
        PLAIN,
        FULLTEXT,
        SPATIAL
    }

    /** A column, or null for an expression; a prefix length of 0 means the whole value. */
    public record Part(@Nullable String column, int prefixLength, boolean descending) {}
}
