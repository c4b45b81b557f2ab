package dev.sideduck.replicator;

import java.util.Arrays;
import java.util.stream.Stream;

/** What holds for all the text in a column, and lets queries do without its collation. Once lost, it stays so until a new copy. */
public record TextFact(String column, Kind kind) {
    /** Each rules out some characters. */
    public enum Kind {
        /** Every character is between space and tilde. */
        PLAIN_ASCII("[ -~]*"),
        /** Plain ASCII without A to Z. */
        NO_UPPER_CASE("[ -@\\[-~]*"),
        /** Plain ASCII without a to z. */
        NO_LOWER_CASE("[ -`{-~]*");

        private final String pattern;

        Kind(String pattern) {
            this.pattern = pattern;
        }

        /** The DuckDB condition that a text goes against it. */
        public String isBrokenBy(String text) {
            return "NOT regexp_full_match(" + text + ", " + DuckSql.string(pattern) + ")";
        }
    }

    /** Those of an empty column. */
    public static Stream<TextFact> all(String column) {
        return Arrays.stream(Kind.values()).map(kind -> new TextFact(column, kind));
    }

    public static TextFact plainAscii(String column) {
        return new TextFact(column, Kind.PLAIN_ASCII);
    }
}
