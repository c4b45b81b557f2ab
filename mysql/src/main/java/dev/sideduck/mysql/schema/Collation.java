package dev.sideduck.mysql.schema;

/** A collation by its MySQL name, with {@code utf8} spelt {@code utf8mb3}. */
public record Collation(String name) {
    public static final Collation BINARY = new Collation("binary");

    public Collation {
        name = name.startsWith("utf8_") ? "utf8mb3" + name.substring("utf8".length()) : name;
    }

    public String charset() {
        int end = name.indexOf('_');
        return end < 0 ? name : name.substring(0, end);
    }

    /** Whether comparisons ignore trailing spaces. */
    public boolean padsSpaces() {
        return !name.contains("_0900_") && !name.contains("_nopad_") && !equals(BINARY);
    }
}
