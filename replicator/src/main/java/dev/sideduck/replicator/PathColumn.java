package dev.sideduck.replicator;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A hidden VARCHAR that holds one member of each document in a JSON column, as MySQL writes it, or NULL where there is
 * none. Its name says which, so that the table alone tells a writer what to fill in.
 *
 * @param path has no wildcard and no white space
 */
public record PathColumn(String column, String path) {
    // MySQL allows no name to end in a space. The hash tells apart the paths that differ only in letter case.
    private static final Pattern NAME = Pattern.compile("(.+) (\\$\\S+) \\p{XDigit}+ ", Pattern.DOTALL);

    /** Empty for any other column. */
    public static Optional<PathColumn> named(String name) {
        Matcher parts = NAME.matcher(name);
        return parts.matches() ? Optional.of(new PathColumn(parts.group(1), parts.group(2))) : Optional.empty();
    }

    public String sqlName() {
        return DuckSql.identifier(column + " " + path + " " + Integer.toHexString(path.hashCode()) + " ");
    }
}
